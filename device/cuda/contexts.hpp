#pragma once

#include <atomic>
#include <deque>
#include <functional>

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

  // Makes a driver call in the device's context, and releases the Runtime's lock meanwhile. Any driver call may wait
  // for another thread's, that one for a callback, and the callback for that lock.
  template <class DriverCall>
  Error call(int device, const DriverCall& driver_call) {
    const std::vector<std::function<void()>> due = std::exchange(deferred_, {});
    runtime_->mutex.unlock();
    Result result{};
    {
      const std::unique_ptr<Mutex, void (*)(Mutex*)> relock(&runtime_->mutex, [](Mutex* m) { m->lock(); });
      enter(device);
      for (const auto& deferred : due) deferred();
      result = driver_call();
    }
    return outcome(result);
  }

  // For where the lock cannot be released, as in a destructor: it is made along with the next call.
  void defer(std::function<void()> driver_call) { deferred_.push_back(std::move(driver_call)); }

 private:
  struct VisibleGpu {
    explicit VisibleGpu(int number) : ordinal(number) {}
    int ordinal;
    std::atomic<Context> context = nullptr;  // Its primary one, from its first use.
  };

  void enter(int device);
  Error outcome(Result result) const;

  const Driver& driver_;
  Runtime* runtime_ = nullptr;
  std::deque<VisibleGpu> gpus_;
  std::vector<std::function<void()>> deferred_;  // Guarded by the Runtime's lock.
};

}  // namespace hiptape::cuda
