#pragma once

#include "device/api/call.hpp"

namespace hiptape {

class Runtime;

// Whatever answers HIP calls: a back end, or a layer in front of one. Calls come from any thread.
class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  // Sets the call's result and outputs. Throws Failure if hiptape cannot go on.
  virtual void call(Call& call) = 0;

  // For a call that a real runtime makes to one of its own exports, which the stand-in has taken over.
  virtual void call_from_runtime(Call& nested) { call(nested); }

  // The model of HIP's state behind these answers. Every back end keeps one.
  virtual Runtime& runtime() = 0;

  // In the parent with the Runtime's lock held, and then in the child before it runs on.
  virtual void before_fork() {}
  virtual void after_fork() = 0;
};

}  // namespace hiptape
