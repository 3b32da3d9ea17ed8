#include <chrono>

#include "device/support/text.hpp"
#include "replay/format/rank.hpp"
#include "replay/link/server.hpp"
#include "replay/trace/collector.hpp"
#include "src/cli/commands.hpp"
#include "src/cli/configure.hpp"
#include "src/cli/program.hpp"
#include "src/cli/trace_output.hpp"

namespace hiptape::cli {
namespace {

template <class Clock>
Nanoseconds now() {
  return std::chrono::nanoseconds(Clock::now().time_since_epoch()).count();
}

}  // namespace

int record(const LaunchOptions& options, const std::string& trace_name) {
  const std::string path = expand_trace_name(trace_name);
  if (path == trace_name && job_has_several_ranks()) {
    throw Failure("every rank would write {}; put %r in its name", trace_name);
  }
  const Settings settings = configure(options, Mode::record);
  Program program(options.command);
  const TraceOutput output(path);
  const OwnedArena arena;
  const SessionInfo session{HIPTAPE_VERSION,
                            std::string(name_of(settings.backend)),
                            program.name(),
                            now<std::chrono::steady_clock>(),
                            now<std::chrono::system_clock>(),
                            join(settings.inject, "\n")};
  File file = output.open();
  Ending ending;
  bool has_calls = false;
  try {
    TraceWriter trace(std::move(file), session);
    Collector collector(trace, session.monotonic_start);
    {
      const Server server(*arena, [&](Connection& connection) { collector.serve(connection); });
      ending = program.run(settings, arena);
    }
    has_calls = collector.has_calls();
    if (arena->verdict != Verdict::failure) trace.finish(ending);
  } catch (const std::exception&) {
    output.abandon(has_calls);
    throw;
  }

  if (has_calls) say_summary(*arena);
  if (arena->verdict == Verdict::failure) {
    output.abandon(has_calls);
  } else if (!has_calls && ending.status != 0) {
    say("{} failed before it made a HIP call, so no trace was written", program.name());
    output.abandon(false);
  } else {
    if (!has_calls) say("{} made no HIP call", program.name());
    output.keep(ending.status != 0 || !has_calls);
  }
  return exit_status(*arena, ending);
}

}  // namespace hiptape::cli
