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

  virtual void recording(const Event& /*event*/, const Stream& /*stream*/) {}
  virtual void ordering(const Stream& /*stream*/, const Event& /*after*/) {}
  virtual void ordering(const Stream& /*stream*/, const Stream& /*after*/) {}

  // If the call succeeds, the host knows that the work enqueued here so far has finished.
  virtual void awaiting(Caller& /*caller*/, const Stream& /*stream*/) {}
  virtual void awaiting(Caller& /*caller*/, const Event& /*event*/) {}
  virtual void awaiting(Caller& /*caller*/, int /*device*/) {}

 protected:
  ~Observer() = default;
};

}  // namespace hiptape
