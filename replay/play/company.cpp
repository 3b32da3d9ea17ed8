// Waiting for other threads' own code: for their writes to host-visible memory, and for the addresses that they free.
#include "replay/play/player.hpp"

namespace hiptape {
namespace {

constexpr Nanoseconds kGrace = 20 * kMillisecond;
constexpr Nanoseconds kLongestLag = 4 * kSecond;
constexpr Nanoseconds kLongestWorkAhead = kSecond / 2;

// A thread gets twice as long as it had in the recording, from its lane's last record until `recorded_time`.
Runner::Outlook outlook_of(const PlayingLane& lane, Word reached, Nanoseconds recorded_time) {
  Runner* runner = lane.runner;
  if (runner == nullptr) return lane.has_required_left() ? Runner::Outlook::in_hiptape : Runner::Outlook::hopeless;
  // Another thread will run the lane's next callback.
  if (runner->has_gone()) return lane.info.is_callbacks ? Runner::Outlook::in_hiptape : Runner::Outlook::hopeless;
  const Word had = to_word(recorded_time) - to_word(std::min(recorded_time, lane.recorded_time.load()));
  const Word position = lane.position();
  const Nanoseconds longest = position < reached ? kLongestLag : kLongestWorkAhead;
  const auto allowance = static_cast<Nanoseconds>(2 * std::min(had, to_word(longest / 2)));
  return runner->outlook(position, kGrace + allowance, position < reached);
}

}  // namespace

// Takes the whole run of notes of that kind, since one thread may wake another before it blocks.
void Player::await_company(Tape& tape, const Note& first, NoteReader& later_notes, bool to_next_call) {
  std::vector<Awaited> awaited;
  for (std::optional<Note> next = first; next; next = later_notes.next_if(first.kind)) {
    const auto mark = next->as<note::Beside>();
    const auto lane = process_->lanes_by_id.find(static_cast<LaneId>(mark.lane));
    if (lane == process_->lanes_by_id.end()) continue;
    awaited.push_back({lane->second, to_next_call ? next_pause(mark.position) : mark.position, mark.position});
  }
  await_threads(tape, std::move(awaited), tape.taken.record().end());
}

void Player::await_threads(const Tape& tape, std::vector<Awaited> awaited, Nanoseconds recorded_time) {
  std::atomic<Nanoseconds>& limit = process_->patience_for_company;
  Patience patience(limit);
  // It takes two looks in a row, so that a thread that is only passing through a lock does not count.
  for (int quiet_looks = 0; !has_left_;) {
    bool is_quiet = true;
    bool has_hope = false;
    std::erase_if(awaited, [&](const Awaited& other) {
      if (other.lane->position() >= other.position || other.lane->runner == &tape.runner) return true;
      const Runner::Outlook outlook = outlook_of(*other.lane, other.reached, recorded_time);
      is_quiet = is_quiet && (outlook == Runner::Outlook::blocked || outlook == Runner::Outlook::hopeless);
      has_hope = has_hope || outlook == Runner::Outlook::on_its_way;
      return outlook == Runner::Outlook::hopeless;
    });
    quiet_looks = is_quiet ? quiet_looks + 1 : 0;
    if (awaited.empty() || quiet_looks == 2) return;
    if (patience.pause()) continue;
    patience.renew();
    if (has_hope) continue;
    end_if_at_the_cut(tape);
    return lose_patience(limit);
  }
}

// What other lanes wait for has been done, and the call returns only after their looks at memory.
void Player::follow_looks(Tape& tape) {
  NoteReader notes = tape.taken.record().notes();
  if (!notes.find(NoteKind::finished, 0)) return;
  if (const std::optional<Note> first = notes.next()) await_company(tape, *first, notes, false);
}

// Threads that the program does not join may be behind, if only through having waited for this one.
void Player::finish_threads() try {
  const auto* tape = static_cast<const Tape*>(this_thread().tape.get());
  if (tape == nullptr || hiptape_process.program_threads == 1) return;
  if (tape->own_lane != nullptr && tape->own_lane->has_required_left()) return;
  tape->runner.move_to(Runner::Place::gone);
  std::vector<Awaited> awaited;
  for (PlayingLane& lane : process_->lanes) {
    if (lane.info.is_callbacks || !lane.has_required_left()) continue;
    awaited.push_back({&lane, position_of(lane.info.required_end - 1, Stage::done), 0});
  }
  await_threads(*tape, awaited, INT64_MAX);
  // And a moment for what they do after their last calls.
  for (Awaited& thread : awaited) thread.position = UINT64_MAX;
  await_threads(*tape, awaited, 0);
} catch (const Failure& failure) {
  give_up(&arena_, failure);
}

}  // namespace hiptape
