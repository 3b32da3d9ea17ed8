// When the program and the trace part: a divergence, or the end of what was recorded.
#include <csignal>

#include "replay/capture/stack.hpp"
#include "replay/play/patience.hpp"
#include "replay/play/player.hpp"

namespace hiptape {
namespace {

constexpr int kSignalStatus = 128;

// The signal that ended the recorded program, perhaps as a shell reported it; 0 if it exited.
int fatal_signal(const Ending& ending) {
  const int signal = ending.signal > 0 ? ending.signal : std::max(ending.status, kSignalStatus) - kSignalStatus;
  // Raising one of these would stop the replay for ever.
  const bool stops = signal == SIGSTOP || signal == SIGTSTP || signal == SIGTTIN || signal == SIGTTOU;
  return signal < NSIG && !stops ? signal : 0;
}

}  // namespace

void Player::find_no_record(Tape& tape, const Attempt& attempt) {
  Process& process = *process_;
  // A thread that has used up the lane that it borrowed from is still due on its own.
  PlayingLane* lane = tape.lane != nullptr && tape.lane->has_required_left() ? tape.lane : tape.own_lane;
  Words expected;
  Word index = lane != nullptr ? lane->info.records : 0;
  if (lane != nullptr) {
    const std::scoped_lock lock(lane->mutex);
    if (const auto entry = lane->next_required()) {
      expected.add(lane->at(*entry).words());
      index = entry->index;
    }
  }
  if (!expected.empty()) {
    Names names;
    {
      const std::scoped_lock lock(process.mutex);
      names = process.names;
    }
    diverge(tape, lane, index, process.matcher->explain(Record(expected.data()), attempt, Printer(names)));
  }
  const std::optional<Ending>& ending = process.directory.ending;
  if (!ending || (fatal_signal(*ending) != 0 && (lane == nullptr || !lane->info.ended))) end_as_recorded(tape);
  const std::string_view maker = process.directory.process == 0 ? "process" : "thread";
  diverge(tape, lane, index,
          {lane != nullptr ? "the recording has no more calls on this thread"
                           : formatted("the recording has no such call, and no such {}", maker)});
}

void Player::diverge(Tape& tape, const PlayingLane* lane, Word index, Matcher::Differences differences) {
  if (!arena_.conclude(Verdict::finding)) {
    // Another thread or process is reporting one, and this is likely to follow from it.
    for (Patience patience; patience.pause();) continue;
    exit_at_once(Verdict::finding);
  }
  Divergence divergence{lane != nullptr ? std::optional(lane->info.id) : std::nullopt, index, std::move(differences)};
  {
    const std::scoped_lock lock(process_->mutex);
    divergence.actual = Printer(process_->names).call(Record(tape.actual.data()));
  }
  divergence.stack = program_stack();
  flush_standard_output();
  ask(arena_, Topic::divergence, message_of(divergence));
  // A debugger stops even for an ignored signal, and so has the program inside the call.
  std::signal(SIGTRAP, SIG_IGN);
  std::raise(SIGTRAP);
  exit_at_once(Verdict::finding);
}

void Player::await_other_lanes(const Tape& tape) {
  const auto is_due = [&](const PlayingLane& lane) { return &lane != tape.lane && lane.has_required_left(); };
  for (Patience patience; std::ranges::any_of(process_->lanes, is_due) && patience.pause();) continue;
}

// For a thread that has waited in vain. If that is for lost records, going on would show the program wrong data.
void Player::end_if_at_the_cut(const Tape& tape) {
  if (process_->has_met_the_cut) end_as_recorded(tape);
}

// The recording stopped here, inside a call or between two.
void Player::end_as_recorded(const Tape& tape) {
  const Directory& directory = process_->directory;
  if (!directory.ending) process_->has_met_the_cut = true;
  await_other_lanes(tape);
  if (!directory.damage.empty()) throw Failure("{}; the replay has reached that point", directory.damage);
  if (!directory.ending) throw Failure("{} ends here: {}", options_.trace_path, kWhyNoEnding);
  int signal = fatal_signal(*directory.ending);
  if (signal == 0) {
    // Another thread or a callback ended the process while this one was in its call, or this process alone was killed.
    const auto has_company = [&] {
      const std::scoped_lock lock(process_->mutex);
      const auto is_busy = [](const auto& entry) { return !entry.second.enqueued.empty(); };
      return hiptape_process.program_threads > 1 || std::ranges::any_of(process_->callbacks, is_busy);
    };
    for (Patience patience; has_company() && patience.pause();) continue;
    signal = SIGKILL;
  }
  say("the recording ends here, in {}: the program was killed by signal {} ({})", Record(tape.actual.data()).api().name,
      signal, strsignal(signal));
  {
    const ProgramScope program;  // Its handler ran in the recording too.
    std::raise(signal);
  }
  std::signal(signal, SIG_DFL);
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_UNBLOCK, &all, nullptr);
  std::raise(signal);
  _exit(kSignalStatus + signal);
}

}  // namespace hiptape
