// What becomes of the work behind a kernel that has been made to fault. See Doom.
#pragma once

#include "device/runtime/runtime.hpp"

namespace hiptape {

// Keeps work from the engine, and from any runtime that this one follows.
void withhold(Caller& caller, const Doom& doom, bool is_host_call);

// Whether the work is never to run. If so, it has been withheld.
template <class Work>
bool is_doomed(Caller& caller, Stream& stream, const Work& work) {
  if constexpr (std::is_same_v<Work, Launch>) {
    if ((caller.runtime.asks_every_fate || !work.function->patterns.empty()) && !stream.doom) {
      stream.doom = caller.runtime.fate_of_launch(caller, stream, work);
      if (stream.doom) caller.runtime.gpu(stream.device).doom = stream.doom;
    }
  }
  if (!stream.doom) return false;
  withhold(caller, stream.doom, std::is_same_v<Work, HostCall>);
  return true;
}

// For when all work before the kernel has finished. The wait releases the lock.
Error await_doom(Caller& caller, Doom doom);
Error poll_doom(Caller& caller, const Doom& doom);

}  // namespace hiptape
