#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "device/code/kernel.hpp"
#include "device/cuda/driver.hpp"

namespace hiptape::cuda {

// The program's kernels as nvcc built them, found by their mangled names. The device's context must be current.
// Loading may wait for the GPU, so the Runtime's lock must not be held. Everything throws Failure.
class Twins {
 public:
  Twins(const Driver& driver, std::vector<std::string> paths) : driver_(driver), paths_(std::move(paths)) {}

  // `shared_limit` is the shared memory that a block may have in all.
  FunctionHandle function(int device, const Kernel& kernel, std::uint64_t shared_limit);
  Address variable(int device, std::string_view name, std::uint64_t size);

 private:
  const std::vector<ModuleHandle>& modules(int device);
  void check_layout(FunctionHandle function, const Kernel& kernel) const;
  [[noreturn]] void throw_missing(std::string_view name) const;

  const Driver& driver_;
  const std::vector<std::string> paths_;
  std::mutex mutex_;
  std::map<int, std::vector<ModuleHandle>> modules_;  // By device.
};

}  // namespace hiptape::cuda
