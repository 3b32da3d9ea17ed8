#include "replay/record/company.hpp"

#include <pthread.h>

#include <algorithm>
#include <utility>

#include "device/host.hpp"

namespace hiptape {

std::vector<Company::Seat*> Company::others_than(const Seat& seat) const {
  std::vector<Seat*> others;
  for (auto other = seats_.begin(); other != seats_.end() && others.size() < kMostNoted; ++other) {
    if (*other != &seat) others.push_back(*other);
  }
  return others;
}

void Company::Seat::take() {
  const std::scoped_lock lock(company_.mutex_);
  pthread_getcpuclockid(pthread_self(), &work_clock_);
  place_ = company_.seats_.insert(company_.seats_.end(), this);
}

void Company::Seat::leave() {
  if (!place_) return;
  const std::scoped_lock lock(company_.mutex_);
  company_.seats_.erase(*place_);
  place_.reset();
  if (is_thread_) company_.ended_.push_back({lane_, next_pause(position_)});
}

void Company::Seat::note_others(Words& notes) {
  const std::scoped_lock lock(company_.mutex_);
  const auto note = [&](const Mark& mark) { add_note(notes, note::Beside{mark.lane, mark.position}); };
  const std::span<const Mark> ended = company_.ended_;
  const std::size_t newly_ended = ended.size() - std::exchange(ended_seen_, ended.size());
  std::ranges::for_each(ended.last(std::min(newly_ended, kMostNoted)), note);
  const std::vector<Sighting> before = std::exchange(sightings_, {});
  for (const Seat* other : company_.others_than(*this)) {
    const Sighting now =
        sightings_.emplace_back(Sighting{Mark{other->lane_, other->position_}, hiptape_real_time(other->work_clock_)});
    // Replay has waited for it already if it has not run since, or within this record.
    const auto last = std::ranges::find(before, now.mark, &Sighting::mark);
    if (last == before.end() || (last->work != now.work && !has_looked_)) note(now.mark);
  }
  has_looked_ = has_news_ = true;
}

void Company::Seat::announce_looks(Word done) {
  if (!std::exchange(has_looked_, false)) return;
  const std::scoped_lock lock(company_.mutex_);
  for (Seat* other : company_.others_than(*this)) {
    if (!other->is_thread_) continue;
    std::erase_if(other->announced_, [&](const Mark& earlier) { return earlier.lane == lane_; });
    other->announced_.push_back({lane_, done});
    other->has_news_ = true;
  }
}

void Company::Seat::exchange_news(Words& notes, Word done) {
  announce_looks(done);
  const std::scoped_lock lock(company_.mutex_);
  has_news_ = false;
  if (!announced_.empty()) add_note(notes, NoteKind::finished, 0, {});
  for (const Mark& look : std::exchange(announced_, {})) add_note(notes, note::Beside{look.lane, look.position});
}

}  // namespace hiptape
