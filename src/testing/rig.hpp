#pragma once

#include <deque>

#include "device/runtime/runtime.hpp"
#include "src/testing/injection.hpp"
#include "src/testing/mock_gpu.hpp"

namespace hiptape::mock {

// What outlasts a device: where its addresses and handles had got to. The next goes on from there, so that a pointer
// or handle that a test keeps from an earlier one is invalid, and not somebody else's.
struct Succession {
  Address next_address = kMockRange.begin;
  Handle last_handle = Handle::null;
};

// One mock device, and what a test can see of it.
class Rig final : private Observer {
 public:
  using StandIn = std::function<void(const Launch&)>;

  Rig(const Options& options, Gpu::Reporter report, const Succession& succession);  // Throws Failure.

  void call(Call& call);
  Succession succession();
  void report(const std::string& problem) const { report_(problem); }

  std::vector<Launch> launches();
  std::vector<Resource> leaks();
  void add_stand_in(const std::string& pattern, StandIn body);

  void start_injection(const std::vector<std::string>& rules);  // Throws Failure.
  void end_injection();
  bool is_injecting() const { return injection_ != nullptr; }

 private:
  struct KernelRule {
    KernelPattern kernels;
    StandIn body;
  };

  // A stand-in's run for one launch.
  struct Run {
    Rig& rig;
    const StandIn& body;
    const Launch& launch;
  };

  std::vector<Profile> devices(const Runtime& runtime);
  std::optional<HostCall> host_call_for(const hiptape::Launch& launch);
  static void run_stand_in(void* run);
  void started(std::span<const Profile> devices) override;
  void enqueuing(Caller& caller, const Stream& stream, const hiptape::Launch& launch) override;

  const Options options_;
  const Gpu::Reporter report_;
  std::optional<Profile> profile_;
  // Guarded by the Runtime's mutex. Their elements never move or change, so a stand-in may read them without it.
  std::deque<Launch> launches_;
  std::deque<KernelRule> stand_ins_;
  std::deque<Run> runs_;
  std::set<Handle> own_streams_;  // Those behind hipStreamPerThread, which no program has to destroy.
  Runtime runtime_;               // After those, so that its worker has stopped before they go.
  std::unique_ptr<Injection> injection_;
};

}  // namespace hiptape::mock
