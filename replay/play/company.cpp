// Waiting for other threads' own code: for their writes to host-visible memory, and for the addresses that they free.
#include <fcntl.h>

#include "replay/play/patience.hpp"
#include "replay/play/player.hpp"

namespace hiptape {
namespace {

struct Awaited {
  PlayingLane* lane;
  Word position;
};

bool is_runnable(pid_t thread) try {
  const std::string status = File(formatted("/proc/self/task/{}/stat", thread), O_RDONLY).read_all(kPageSize);
  const std::string_view state = std::string_view(status).substr(status.rfind(')') + 1, 2);
  return state == " R" || state == " D";
} catch (const Failure&) {
  return false;
}

// Whether the program's own code has stopped for the lane: it may be waiting for this very thread.
bool is_at_rest(const PlayingLane& lane) {
  if (!lane.claimed && !lane.info.is_callbacks) return !lane.has_required_left();
  const pid_t thread = lane.thread;
  if (thread == PlayingLane::kInHiptape) return false;
  return thread == PlayingLane::kEnded || (!is_runnable(thread) && lane.thread == thread);
}

}  // namespace

// Takes the whole run of such notes, since one thread may wake another before it comes to rest.
void Player::await_company(const note::Beside& first, NoteReader& later_notes) {
  std::vector<Awaited> awaited;
  for (note::Beside next = first;; next = later_notes.next()->as<note::Beside>()) {
    const auto lane = process_->lanes_by_id.find(static_cast<LaneId>(next.lane));
    if (lane != process_->lanes_by_id.end()) awaited.push_back({lane->second, next.position});
    if (NoteReader(later_notes).next().value_or(Note{}).kind != NoteKind::beside) break;
  }
  const Nanoseconds began = hiptape_real_time();
  const auto is_over = [&](const Awaited& other) {
    PlayingLane& lane = *other.lane;
    if (lane.position() >= other.position || lane.thread == PlayingLane::kEnded) return true;
    if (hiptape_real_time() - began < lane.patience) return false;
    // It is spinning on this thread, or has long work of its own, and will be so again.
    if (!is_at_rest(lane)) lane.patience = lane.patience / 2;
    return true;
  };
  // Two looks in a row, so that a thread that is only taking a lock does not count.
  int looks_at_rest = 0;
  for (Patience patience; !has_left_; patience.pause()) {
    std::erase_if(awaited, is_over);
    const bool is_quiet = std::ranges::all_of(awaited, [](const Awaited& other) { return is_at_rest(*other.lane); });
    looks_at_rest = is_quiet ? looks_at_rest + 1 : 0;
    if (awaited.empty() || looks_at_rest == 2) return;
  }
}

}  // namespace hiptape
