#include <csignal>

#include "src/cli/commands.hpp"
#include "src/cli/configure.hpp"
#include "src/cli/program.hpp"

namespace hiptape::cli {

int run(const LaunchOptions& options) {
  const Settings settings = configure(options, Mode::run);
  Program program(options.command);
  const OwnedArena arena;
  const Ending ending = program.run(settings, arena);
  if (ending.signal == SIGSEGV && ending.simulated && settings.inject.empty()) {
    say("note: if the host touched device memory, which a GPU with a large BAR allows, add --set isLargeBar=1");
  }
  say_summary(*arena);
  return exit_status(*arena, ending);
}

}  // namespace hiptape::cli
