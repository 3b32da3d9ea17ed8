#include "src/cli/sweep/case.hpp"

#include "device/support/format.hpp"

namespace hiptape::cli {

std::string place_of(const debug::Frame& frame) {
  debug::Frame nameless = frame;
  nameless.function.clear();
  return to_string(nameless);
}

std::string_view name_of(Manner manner) {
  constexpr std::string_view kNames[] = {"once", "lasting", "fault"};
  return kNames[static_cast<std::size_t>(manner)];
}

std::string Case::rule() const {
  const std::string_view api = site->api->name;
  if (manner == Manner::fault) return formatted("{}:fault=illegal-address:site={:x}:when=1", api, site->id);
  if (manner == Manner::once) return formatted("{}:error={}:site={:x}:when=1", api, error_name(error), site->id);
  return formatted("{}:error={}:from={:x}", api, error_name(error), site->id);
}

std::string Case::failure() const {
  if (manner == Manner::fault) return formatted("the kernel of {} faults", site->api->name);
  return formatted("{} fails with {}{}", site->api->name, error_name(error),
                   manner == Manner::lasting ? " from here on" : "");
}

}  // namespace hiptape::cli
