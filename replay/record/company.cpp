#include "replay/record/company.hpp"

#include <algorithm>
#include <utility>

namespace hiptape {

Company::Seat::Seat(Company& company, LaneId lane, const std::atomic<Word>& position, bool is_thread)
    : company_(company), lane_(lane), position_(position), is_thread_(is_thread) {
  const std::scoped_lock lock(company_.mutex_);
  place_ = company_.seats_.insert(company_.seats_.end(), this);
}

Company::Seat::~Seat() {
  const std::scoped_lock lock(company_.mutex_);
  company_.seats_.erase(place_);
  if (is_thread_) company_.ended_.push_back(next_pause());
}

std::vector<Company::Seat*> Company::others_than(const Seat& seat) const {
  std::vector<Seat*> others;
  for (auto other = seats_.begin(); other != seats_.end() && others.size() < kMostNoted; ++other) {
    if (*other != &seat) others.push_back(*other);
  }
  return others;
}

// The entry of the call that it is in, or else of its next.
Mark Company::Seat::next_pause() const {
  return {lane_, position_of(index_at(position_.load(std::memory_order_acquire) + 1), Stage::entered)};
}

void Company::Seat::note_others(Words& notes) {
  const std::scoped_lock lock(company_.mutex_);
  const std::vector<Mark>& ended = company_.ended_;
  const std::size_t newly_ended = std::min(ended.size() - std::exchange(ended_seen_, ended.size()), kMostNoted);
  std::vector<Mark> pauses(ended.end() - static_cast<std::ptrdiff_t>(newly_ended), ended.end());
  for (const Seat* other : company_.others_than(*this)) pauses.push_back(other->next_pause());
  if (has_patched_ && pauses == last_noted_) return;
  for (const Mark& pause : pauses) add_note(notes, note::Beside{pause.lane, pause.position});
  last_noted_ = std::move(pauses);
}

void Company::Seat::note_others_for_patch(Words& notes) {
  note_others(notes);
  has_patched_ = has_news_ = true;
}

void Company::Seat::exchange_news(Words& notes, Word done) {
  const std::scoped_lock lock(company_.mutex_);
  has_news_ = false;
  // Another lane's patch may itself have waited for this record.
  if (!patches_.empty()) add_note(notes, NoteKind::finished, 0, {});
  for (const Mark& patch : std::exchange(patches_, {})) add_note(notes, note::Beside{patch.lane, patch.position});
  if (!std::exchange(has_patched_, false)) return;
  for (Seat* other : company_.others_than(*this)) {
    if (!other->is_thread_) continue;
    std::erase_if(other->patches_, [&](const Mark& earlier) { return earlier.lane == lane_; });
    other->patches_.push_back({lane_, done});
    other->has_news_ = true;
  }
}

}  // namespace hiptape
