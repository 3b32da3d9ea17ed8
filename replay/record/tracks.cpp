#include "replay/record/tracks.hpp"

#include "device/host.hpp"
#include "device/support/sanitizers.hpp"

namespace hiptape {
namespace {

constexpr TrackId kRetired = 0;
// Retiring makes other threads' waits follow this one in replay, so it is not done for a few.
constexpr std::size_t kFewestToRetire = 64;

}  // namespace

void Transfer::note_data(RecordingLane& lane, bool may_change) const {
  if (!download || (region && region->memory().empty())) return;
  add_note(lane.notes(), note::Download{*download});
  std::optional<RacingLook> look;
  if (may_change) look.emplace();
  lane.add_data(rows, may_change);
}

std::pair<TrackId, Tracks::Track&> Tracks::track_of(const Stream& stream) {
  TrackId& id = streams_[&stream];
  if (id != 0) return {id, tracks_.at(id)};
  id = ++track_count_;
  Track& track = tracks_[id];
  track.device = stream.device;
  if (stream.is_blocking()) track.role = Role::blocking_stream;
  if (stream.is_default) default_streams_[stream.device].track = id;
  return {id, track};
}

Word Tracks::next_number(TrackId id, Track& track, const Issuer& issuer) {
  prepared_ = nullptr;
  if (track.role == Role::blocking_stream) default_streams_[track.device].unseen.insert(id);
  if (std::ranges::count(track.issuers, issuer, &Coverage::Racer::issuer) == 0) {
    std::erase_if(track.issuers, [](const Coverage::Racer& earlier) { return !earlier.issuer.is_under_way(); });
    track.issuers.push_back({issuer, track.count + 1});
  }
  return ++track.count;
}

void Tracks::add(const Stream& stream, const Issuer& issuer, Transfer transfer) {
  if (transfer.region) {
    ++transfer.region->transfers;
    if (!transfer.download) ++transfer.region->local_copies;
  } else {
    ++pageable_transfers_;
  }
  const auto [begin, end] = transfer.rows.hull();
  longest_target_ = std::max(targets_.empty() ? 0 : longest_target_, end - begin);
  ++targets_[{begin, end}];
  const auto [id, track] = track_of(stream);
  track.items.push_back({next_number(id, track, issuer), issuer, std::move(transfer), nullptr});
}

void Tracks::add_kernel(const Stream& stream, const Issuer& issuer, const std::shared_ptr<Region>& region) {
  const auto [id, track] = track_of(stream);
  const Word number = next_number(id, track, issuer);
  const auto [entry, is_new] = track.launches.try_emplace(region->name(), Launches{region, number, number});
  entry->second.last = number;
  std::erase_if(entry->second.issuers, [&](const Issuer& earlier) { return earlier.progress == issuer.progress; });
  entry->second.issuers.push_back(issuer);
  if (is_new) ++region->kernel_tracks;
}

TrackId Tracks::add_callback(const Stream& stream, const Issuer& issuer, std::shared_ptr<const Mark> end) {
  const auto [id, track] = track_of(stream);
  track.items.push_back({next_number(id, track, issuer), issuer, std::nullopt, std::move(end)});
  while (!track.callbacks.empty() && track.callbacks.front().end->position != 0) track.callbacks.pop_front();
  Callback callback{track.count, issuer, track.items.back().callback_end};
  for (const Coverage::Racer& racer : track.issuers) {
    if (!racer.issuer.is_under_way_elsewhere()) continue;
    callback.has_racers = true;
    const auto first = std::ranges::lower_bound(track.callbacks, racer.first_item, {}, &Callback::number);
    for (auto earlier = first; earlier != track.callbacks.end(); ++earlier) {
      if (earlier->issuer == racer.issuer) callback.overtaken.push_back(earlier->end);
    }
  }
  track.callbacks.push_back(std::move(callback));
  return id;
}

void Tracks::note_callback_writes(TrackId track, RecordingLane& lane, const AddressMap& allocations) {
  const auto names_it = [&](const Order& order) { return order.after.contains(track); };
  for (const auto& [id, other] : tracks_) {
    if (id != track && !other.after.contains(track) && std::ranges::none_of(other.recent_orders, names_it)) continue;
    for (const auto& [name, launches] : other.launches) {
      launches.region->touch(lane, Stage::done);
      note_changes(*launches.region, lane, Stage::done, allocations);
    }
  }
}

note::Doubt Tracks::doubt() const {
  const bool is_alone = unfinished_callbacks == 0 && hiptape_process.program_threads == 1;
  return is_alone ? note::Doubt::none : note::Doubt::other_threads;
}

Tracks::Awaited Tracks::awaited_callbacks(const Stream& stream) const {
  Awaited awaited;
  Frontier frontier;
  if (unfinished_callbacks > 0) cover(frontier, stream);
  for (const auto& [id, coverage] : frontier) {
    // A stream's callbacks return in order, so the last before the point decides, or one that it has overtaken.
    const Track& track = tracks_.at(id);
    const auto after = std::ranges::upper_bound(track.callbacks, coverage.count, {}, &Callback::number);
    if (after == track.callbacks.begin()) continue;
    const Callback& last = after[-1];
    const auto is_unfinished = [](const auto& end) { return end->position == 0; };
    std::ranges::copy_if(last.overtaken, std::back_inserter(awaited.ends), is_unfinished);
    if (!is_unfinished(last.end)) continue;
    awaited.ends.push_back(last.end);
    if (id != streams_.at(&stream) || coverage.excepts(last.issuer) || !last.overtaken.empty()) continue;
    awaited.has_own = true;
    awaited.own_is_last = last.number == track.count && !last.has_racers;
  }
  return awaited;
}

bool Tracks::may_write(const Region& region, const Rows& rows) const {
  return region.kernel_tracks > 0 || (region.transfers > 0 && is_targeted(rows));
}

bool Tracks::is_targeted(const Rows& rows) const {
  const auto [begin, end] = rows.hull();
  return std::any_of(targets_.lower_bound({begin - std::min(begin, longest_target_), 0}),
                     targets_.lower_bound({end, 0}),
                     [begin = begin](const auto& target) { return target.first.second > begin; });
}

void Tracks::note_changes(Region& region, RecordingLane& lane, Stage stage, const AddressMap& allocations) {
  lane.add_after(last_callback_end);
  const std::size_t size_before = lane.notes().size();
  const note::Doubt doubt_now = doubt();
  region.note_changes(lane, allocations, doubt_now);
  const bool has_changed = lane.notes().size() > size_before;
  if (has_changed) last_patch = lane.mark(stage);
  // Between launches it would cost a replay the region's size each time, to find what the wait will find too.
  if (!region.is_compared || (!has_changed && stage != Stage::done)) return;
  add_note(lane.notes(), note::RegionCompared{region.name(), doubt_now});
}

void Tracks::cover_retired(Frontier& frontier) const {
  if (last_retirement_.position != 0) frontier.try_emplace(kRetired);
}

// Without this, each wait would cost as much as the program has ever used streams. New work makes a new track.
void Tracks::retire_idle_tracks(RecordingLane& lane) {
  const auto has_no_work = [&](const auto& entry) {
    const auto found = tracks_.find(entry.first);
    if (found == tracks_.end()) return true;
    const Track& track = found->second;
    const bool is_own = track.last_settle.position == 0 || track.last_settle.lane == lane.id();
    return (is_own || track.role == Role::closed_stream) && track.role != Role::shut_gate && track.items.empty() &&
           track.launches.empty() && track.recent_orders.empty();
  };
  // What a gate comes after is not in the `after` of those behind it. Of a chain of gates, the first retires first.
  const auto is_idle = [&](const auto& entry) {
    const auto is_no_gate_or_work = [&](const auto& earlier) {
      return !is_gate(earlier.first) && has_no_work(earlier);
    };
    return has_no_work(entry) &&
           (!is_gate(entry.first) || std::ranges::all_of(tracks_.at(entry.first).after, is_no_gate_or_work));
  };
  for (auto& [id, track] : tracks_) adopt_orders(track);
  std::vector<TrackId> retiring;
  for (const auto& entry : tracks_) {
    if (is_idle(entry) && std::ranges::all_of(entry.second.after, is_idle)) retiring.push_back(entry.first);
  }
  if (retiring.size() < kFewestToRetire) return;
  for (const TrackId id : retiring) {
    const auto retired = tracks_.extract(id);
    lane.add_after(retired.mapped().last_settle);
    default_streams_[retired.mapped().device].unseen.erase(id);
  }
  std::erase_if(streams_, [&](const auto& entry) { return !tracks_.contains(entry.second); });
  for (auto& [id, track] : tracks_) drop_missing(track.after);
  last_retirement_ = lane.mark(Stage::done);
}

// One track's data may overwrite what another's callback reads, so all of this comes before any data.
void Tracks::note_predecessors(const Frontier& frontier, RecordingLane& lane) const {
  lane.add_after(last_retirement_);
  for (const auto& [id, finished] : frontier) {
    const auto found = tracks_.find(id);
    if (found == tracks_.end()) continue;
    lane.add_after(found->second.last_settle);
    for (const Item& item : found->second.items) {
      if (item.number > finished.count) break;
      if (item.callback_end && !finished.excepts(item.issuer)) lane.add_after(*item.callback_end);
    }
  }
}

void Tracks::settle(Frontier frontier, RecordingLane& lane, const AddressMap& allocations) {
  std::vector<Item> staying;
  if (has_had_gates_) pass_gates(frontier);
  note_predecessors(frontier, lane);
  std::map<Word, std::shared_ptr<Region>> written_by_kernels;
  std::vector<std::shared_ptr<Region>> copied_locally;
  for (const auto& entry : frontier) {
    const auto found = tracks_.find(entry.first);
    if (found == tracks_.end()) continue;
    const Word finished = entry.second.count;
    const auto raced = [&](const Issuer& issuer) { return entry.second.excepts(issuer); };
    Track& track = found->second;
    for (; !track.items.empty() && track.items.front().number <= finished; track.items.pop_front()) {
      const Item& item = track.items.front();
      if (raced(item.issuer)) {
        staying.push_back(item);
        continue;
      }
      track.last_settle = lane.mark(Stage::done);
      if (!item.transfer) continue;
      if (const std::shared_ptr<Region>& region = item.transfer->region) {
        region->touch(lane, Stage::done);
        --region->transfers;
        if (!item.transfer->download) copied_locally.push_back(region);
        if (region->kernel_tracks > 0 || region->was_patched_under_local_copy) {
          written_by_kernels[region->name()] = region;
        }
      } else {
        --pageable_transfers_;
      }
      if (const auto target = targets_.find(item.transfer->rows.hull()); --target->second == 0) targets_.erase(target);
      const Transfer& done = *item.transfer;
      done.note_data(lane, done.region ? may_write(*done.region, done.rows) : is_targeted(done.rows));
    }
    for (; !staying.empty(); staying.pop_back()) track.items.push_front(std::move(staying.back()));
    std::erase_if(track.launches, [&](const auto& named) {
      const Launches& launches = named.second;
      if (launches.first > finished) return false;
      track.last_settle = lane.mark(Stage::done);
      written_by_kernels[named.first] = launches.region;
      if (launches.last > finished || std::ranges::any_of(launches.issuers, raced)) return false;
      --launches.region->kernel_tracks;
      return true;
    });
  }
  for (const auto& [name, region] : written_by_kernels) {
    region->touch(lane, Stage::done);
    note_changes(*region, lane, Stage::done, allocations);
  }
  for (const auto& region : copied_locally) {
    if (--region->local_copies == 0) region->was_patched_under_local_copy = false;
  }
  visits_ += frontier.size();
  if (tracks_.size() < kFewestToRetire || visits_ < tracks_.size()) return;
  visits_ = 0;
  retire_idle_tracks(lane);
}

}  // namespace hiptape
