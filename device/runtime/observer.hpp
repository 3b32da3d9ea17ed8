#pragma once

#include <span>

#include "device/profile/profile.hpp"
#include "device/runtime/objects.hpp"

namespace hiptape {

struct Caller;

// Hears what each call comes down to, whichever of HIP's many spellings the program used. It is told on the calling
// thread with the Runtime's lock held, and of work before the engine is.
class Observer {
 public:
  virtual void started(std::span<const Profile> /*devices*/) {}

  virtual void allocated(Caller& /*caller*/, const Allocation& /*allocation*/) {}
  virtual void releasing(Caller& /*caller*/, const Allocation& /*allocation*/) {}
  virtual void closing(Caller& /*caller*/, const Stream& /*stream*/) {}
  virtual void closing(Caller& /*caller*/, const Event& /*event*/) {}

  virtual void enqueuing(Caller& /*caller*/, const Stream& /*stream*/, const Copy& /*copy*/) {}
  virtual void enqueuing(Caller& /*caller*/, const Stream& /*stream*/, const Fill& /*fill*/) {}
  virtual void enqueuing(Caller& /*caller*/, const Stream& /*stream*/, const Launch& /*launch*/) {}
  virtual void enqueuing(Caller& /*caller*/, const Stream& /*stream*/, const HostCall& /*call*/) {}

  // The stream is about to be given work of any kind, so the default stream's rule applies.
  virtual void preparing(Caller& /*caller*/, const Stream& /*stream*/) {}
  // What that rule comes to, if calls take effect in the order in which the Runtime hears of them.
  virtual void ordering(const Stream& /*stream*/, const Stream& /*after*/) {}

  virtual void recording(Caller& /*caller*/, const Event& /*event*/, const Stream& /*stream*/) {}
  virtual void ordering(Caller& /*caller*/, const Stream& /*stream*/, const Event& /*after*/) {}

  // A gate stands for a value in memory: one stream's next work waits for it, and another opens it by writing the
  // value. The two come in either order. Kernels and the host open gates too, unheard.
  virtual void gating(Caller& /*caller*/, const Stream& /*stream*/, const Event& /*gate*/) {}
  virtual void opening(const Event& /*gate*/, const Stream& /*stream*/) {}

  // If the call succeeds, the host knows that the work enqueued here so far has finished.
  virtual void awaiting(Caller& /*caller*/, const Stream& /*stream*/) {}
  virtual void awaiting(Caller& /*caller*/, const Event& /*event*/) {}
  virtual void awaiting(Caller& /*caller*/, int /*device*/) {}

 protected:
  ~Observer() = default;
};

}  // namespace hiptape
