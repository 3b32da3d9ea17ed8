#include "device/runtime/objects.hpp"

#include "device/host.hpp"
#include "device/runtime/thread_state.hpp"

namespace hiptape {

void HostCall::run(Error status) const {
  const bool was_in_callback = std::exchange(this_thread().in_callback, true);
  {
    const ProgramScope program;
    if (stream_callback != nullptr) {
      stream_callback(stream, status, user_data);
    } else {
      host_function(user_data);
    }
  }
  this_thread().in_callback = was_in_callback;
}

}  // namespace hiptape
