#pragma once

#include <mutex>
#include <optional>

#include "device/hip/real_library.hpp"
#include "device/runtime/runtime.hpp"

namespace hiptape {

// The hip back end. Every call goes to the real ROCm runtime as the program made it, and gets that one's answer. A
// model follows along and does no work: it is how the layers in front learn what a call means.
class HipDevice final : public Device {
 public:
  // An empty path means the libamdhip64 that the program would have loaded. Throws Failure.
  HipDevice(RuntimeOptions options, const std::string& path);

  void call(Call& call) override;
  void call_from_runtime(Call& call) override { hip_.forward(call); }
  Runtime& runtime() override { return model_; }
  void after_fork() override {}

 private:
  void call_with_own_errors(Call& call);
  void forward(Call& call);
  void call_smi(Call& call);
  bool is_faulted();
  bool skip_launch(Call& call);
  bool skip_node(Call& call);
  Error follow(Call& call);

  RealLibrary hip_;
  Runtime model_;
  std::once_flag started_, smi_loaded_;
  std::optional<RealLibrary> smi_;
};

}  // namespace hiptape
