#include "device/runtime/objects.hpp"

#include "device/host.hpp"

namespace hiptape {

void HostCall::run(Error status) const {
  const ProgramScope program;
  if (stream_callback != nullptr) return stream_callback(stream, status, user_data);
  host_function(user_data);
}

}  // namespace hiptape
