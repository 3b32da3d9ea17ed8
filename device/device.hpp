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

  // The model of HIP's state behind these answers. Every back end keeps one.
  virtual Runtime& runtime() = 0;

  // In the child of a fork, before it runs on.
  virtual void after_fork() = 0;
};

}  // namespace hiptape
