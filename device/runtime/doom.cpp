#include "device/runtime/doom.hpp"

#include <chrono>
#include <thread>

#include "device/host.hpp"

namespace hiptape {

void withhold(Caller& caller, const Doom& doom, bool is_host_call) {
  caller.call.withheld = true;
  // The program may wait for its callback and make no further call, so an abort cannot be left until then.
  if (is_host_call && caller.runtime.options.rules < 7 && doom.due <= hiptape_real_time()) {
    caller.runtime.fault(doom.error);
  }
}

Error await_doom(Caller& caller, Doom doom) {
  // A watchdog can only see a hang that takes real time.
  caller.lock.unlock();
  std::this_thread::sleep_for(std::chrono::nanoseconds(doom.due - hiptape_real_time()));
  caller.lock.lock();
  return poll_doom(caller, {doom.error});
}

Error poll_doom(Caller& caller, const Doom& doom) {
  caller.call.withheld = true;
  return doom.due > hiptape_real_time() ? Error::NotReady : caller.runtime.fault(doom.error);
}

}  // namespace hiptape
