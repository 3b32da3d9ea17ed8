#include <filesystem>

#include "device/support/text.hpp"
#include "replay/format/ignore.hpp"
#include "replay/format/rank.hpp"
#include "replay/link/server.hpp"
#include "replay/trace/feeder.hpp"
#include "src/cli/commands.hpp"
#include "src/cli/configure.hpp"
#include "src/cli/divergence_report.hpp"
#include "src/cli/investigator.hpp"
#include "src/cli/program.hpp"
#include "src/shim/loader.hpp"

namespace hiptape::cli {
namespace {

void serve(Connection& connection, const Trace& trace, Feeder& feeder, Investigator& investigator) {
  const std::optional<Message> request = connection.receive();
  if (!request) return;
  WordReader message(request->words);
  switch (request->topic) {
    case Topic::claim_process: return feeder.claim_process(connection, read<ProcessIdentity>(message));
    case Topic::read_lane: return feeder.send_lane(connection, message.number<LaneId>());
    case Topic::argument_types:
      return connection.send_now(Topic::reply,
                                 message_of(investigator.argument_layouts(read<KernelQuestion>(message))).span());
    case Topic::divergence: {
      const auto divergence = read<Divergence>(message);
      return say_text(divergence_report(trace, divergence, investigator.call_site(divergence.stack)));
    }
    default: throw_overwritten();
  }
}

// The program has to load HIP as the recorded one did, and follow the same rules unless told otherwise.
void imitate_recording(const Trace& trace, Settings& settings, Program& program) {
  if (trace.processes().empty()) return;
  const ProcessIdentity& first = trace.processes().begin()->second.identity;
  settings.replaces_recorded_rules = settings.rules != 0 && settings.rules != first.rules;
  if (settings.rules == 0 && first.rules != major_of(first.hip_version)) settings.rules = first.rules;
  settings.hip_version = first.hip_version;
  program.set_variable(loader::kHipMajorVariable, std::to_string(major_of(first.hip_version)));
  std::set<std::string> early;
  for (const auto& [id, process] : trace.processes()) {
    if (!process.identity.reads_clock_early) continue;
    early.insert(process.identity.program == trace.session().program ? program.name() : process.identity.program);
  }
  if (!early.empty())
    program.set_variable(loader::kLoadEarlyVariable, '/' + join(std::vector(early.begin(), early.end()), "/") + '/');
}

// The earliest call that the program ended without making.
std::optional<Divergence> find_missing_call(const Trace& trace, const Arena& arena, const Ending& ending) {
  // A signal catches the other threads wherever they happen to be.
  const bool died_alike = ending.signal != 0 && trace.ending() && trace.ending()->signal == ending.signal;
  std::optional<LaneCursor> earliest;
  bool some_lane_is_done = false;
  for (const auto& [id, lane] : trace.lanes()) {
    const Word made = arena.lanes[id].required_end;
    some_lane_is_done |= lane.required_end > 0 && made >= lane.required_end && !lane.ended;
    if (made >= lane.required_end) continue;
    LaneCursor cursor(trace, lane, made);
    while (!cursor.done() && !cursor.record().is_required()) cursor.advance();
    if (cursor.done() || (cursor.record().has(Record::kUnfinished) && lane.thread_key != 0)) continue;
    if (!earliest || cursor.record().start() < earliest->record().start()) earliest = std::move(cursor);
  }
  if (!earliest || (died_alike && some_lane_is_done)) return std::nullopt;
  const std::string end = ending.signal != 0
                              ? formatted("killed by signal {} ({})", ending.signal, strsignal(ending.signal))
                              : formatted("ended with status {}", ending.status);
  return Divergence{earliest->lane().id, earliest->index(), {"a recorded call is missing"}, end};
}

}  // namespace

int replay(const LaunchOptions& options, const std::string& trace_name) {
  Settings settings = configure(options, Mode::replay);
  const Trace trace(expand_trace_name(trace_name));
  settings.trace = std::filesystem::absolute(trace.file().path());
  Program program(options.command);
  imitate_recording(trace, settings, program);

  const OwnedArena arena;
  Feeder feeder(trace);
  Investigator investigator;
  Ending ending;
  {
    const Server server(*arena, [&](Connection& connection) { serve(connection, trace, feeder, investigator); });
    ending = program.run(settings, arena);
  }
  if (arena->verdict != Verdict::none) return exit_status(*arena, ending);

  if (!arena->left_trace && !IgnoreRules(settings.ignore).missing_calls()) {
    if (const std::optional<Divergence> missing = find_missing_call(trace, *arena, ending)) {
      say_text(divergence_report(trace, *missing, ""));
      return static_cast<int>(Verdict::finding);
    }
  }
  if (!trace.damage().empty()) throw Failure("{}", trace.damage());
  if (!trace.ending()) throw Failure("{} has no ending: {}", trace.file().path(), kWhyNoEnding);
  for (const std::string_view rule : split(trace.session().injected, '\n')) {
    say("note: the trace was recorded with --inject {}", printable(rule));
  }
  if (arena->modelled_answers > 0) {
    say("note: the trace lacks {} that the program asked for; it got simulated ones",
        counted(arena->modelled_answers, "measurement"));
  }
  if (arena->left_trace) {
    say_summary(*arena);
  } else if (trace.is_simulated()) {
    say("replayed a recording of the mock GPU; results and times are simulated");
  }
  return exit_status(*arena, ending);
}

}  // namespace hiptape::cli
