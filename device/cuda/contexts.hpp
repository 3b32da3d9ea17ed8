#pragma once

#include "device/cuda/driver.hpp"
#include "device/runtime/runtime.hpp"

namespace hiptape::cuda {

// The GPUs that the program sees, and the way to make a driver call on one. A `device` is in the program's numbering.
class Contexts {
 public:
  explicit Contexts(const Driver& driver) : driver_(driver) {}

  // Throws Failure if the machine has no GPU. The program's variables may still hide them all.
  std::vector<Profile> start(Runtime& runtime);

  int ordinal(int device) const { return gpus_[static_cast<std::size_t>(device)].ordinal; }  // The driver's number.
  bool is_in_use(int device) const { return gpus_[static_cast<std::size_t>(device)].context != nullptr; }

  // Makes a driver call in the device's context, with the Runtime's lock held.
  template <class DriverCall>
  Error locked(int device, DriverCall call) {
    enter(device);
    return outcome(call());
  }

  // The same for one that may wait for the GPU, and so for a callback, which may need that lock.
  template <class DriverCall>
  Error unlocked(int device, const DriverCall& call) {
    enter(device);
    runtime_->mutex.unlock();
    Result result{};
    {
      const std::unique_ptr<Mutex, void (*)(Mutex*)> relock(&runtime_->mutex, [](Mutex* m) { m->lock(); });
      result = call();
    }
    return outcome(result);
  }

 private:
  struct VisibleGpu {
    int ordinal;
    Context context = nullptr;  // Its primary one, from its first use.
  };

  void enter(int device);
  Error outcome(Result result) const;

  const Driver& driver_;
  Runtime* runtime_ = nullptr;
  std::vector<VisibleGpu> gpus_;
};

}  // namespace hiptape::cuda
