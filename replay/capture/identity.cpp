#include "replay/capture/identity.hpp"

#include <cerrno>

#include "device/host.hpp"
#include "replay/format/rank.hpp"

namespace hiptape {

ProcessIdentity own_identity(const RuntimeOptions& options) {
  ProcessIdentity identity{.program = program_invocation_short_name, .rank = std::string(own_rank())};
  for (const char* argument : hiptape_process.arguments) {
    identity.arguments_digest = hash64(argument, identity.arguments_digest);
  }
  identity.hip_version = options.version;
  identity.rules = options.rules;
  identity.reads_clock_early = hiptape_process.early_count > 0;
  return identity;
}

}  // namespace hiptape
