// Which of the tracks' work comes before which: through events, gates and the default stream.
#include "replay/record/tracks.hpp"

namespace hiptape {

void Tracks::prepare(const Stream& stream, const Issuer& issuer) {
  Frontier missing;
  DefaultStream& shared = default_streams_[stream.device];
  if (stream.is_default) {
    std::erase_if(shared.unseen, [&](TrackId id) { return follows_all_of(stream, id); });
    for (const TrackId id : shared.unseen) cover_track(missing, id);
  } else if (stream.is_blocking() && !follows_all_of(stream, shared.track)) {
    cover_track(missing, shared.track);
  }
  if (missing.empty()) prepared_ = &stream;
  order(stream, issuer, missing);
}

bool Tracks::follows_all_of(const Stream& stream, TrackId earlier) {
  const auto other = tracks_.find(earlier);
  if (other == tracks_.end()) return true;
  Track& own = track_of(stream).second;
  adopt_orders(own);
  const auto seen = own.after.find(earlier);
  return seen != own.after.end() && seen->second.is_all_of(other->second.count);
}

void Tracks::order(const Stream& stream, const Issuer& issuer, const Frontier& after) {
  if (after.empty()) return;
  const auto [id, track] = track_of(stream);
  next_number(id, track, issuer);  // So whatever covers all of a track has all that it comes after, too.
  adopt_orders(track);
  const auto own = std::ranges::find(track.recent_orders, issuer, &Order::issuer);
  merge(own != track.recent_orders.end() ? own->after : track.recent_orders.emplace_back(Order{issuer, {}}).after,
        after);
}

void Tracks::adopt_orders(Track& track) {
  if (track.after.size() > 2 * tracks_.size()) drop_missing(track.after);
  std::erase_if(track.recent_orders, [&](const Order& order) {
    if (order.issuer.is_under_way()) return false;
    merge(track.after, order.after);
    return true;
  });
}

void Tracks::order(const Stream& stream, const Issuer& issuer, const Event& after) {
  Frontier frontier;
  cover_wait(frontier, after);
  order(stream, issuer, frontier);
}

void Tracks::record(const Event& event, const Stream& stream, const Issuer& issuer) {
  Frontier frontier;
  cover(frontier, stream);
  if (frontier.empty()) return close(event);
  Recording& recording = events_[&event];
  // Of two recordings on one stream, the later covers the earlier. Of two on different streams, a racer knows nothing.
  if (std::exchange(recording.track, streams_.at(&stream)) != streams_.at(&stream)) {
    recording.before.clear();
  } else if (!recording.latest.issuer.is_under_way()) {
    recording.before = std::move(recording.latest.after);
  }
  recording.latest = {issuer, std::move(frontier)};
}

void Tracks::add_gate(const Stream& stream, const Issuer& issuer, const Event& gate) {
  const TrackId id = shut_gates_[&gate] = ++track_count_;
  tracks_[id].role = Role::shut_gate;
  has_had_gates_ = true;
  order(stream, issuer, Frontier{{id, {}}});
}

// Whoever passes the gate knows that the call has taken effect, even if it has not returned.
void Tracks::open_gate(const Event& gate, const Stream& stream) {
  const auto shut = shut_gates_.find(&gate);
  if (shut == shut_gates_.end()) return record(gate, stream, {});
  const auto track = tracks_.find(shut->second);
  if (track != tracks_.end() && track->second.role == Role::shut_gate) cover(track->second.after, stream);
}

bool Tracks::is_gate(TrackId id) const {
  const auto found = tracks_.find(id);
  return found != tracks_.end() && (found->second.role == Role::shut_gate || found->second.role == Role::open_gate);
}

// A wait may have begun before the gates in its way were opened.
void Tracks::pass_gates(Frontier& frontier) {
  std::set<TrackId> passed;
  for (std::vector<const Frontier*> left{&frontier}; !left.empty();) {
    const Frontier& next = *left.back();
    left.pop_back();
    if (&next != &frontier) merge(frontier, next);
    for (const auto& [id, coverage] : next) {
      if (!is_gate(id) || !passed.insert(id).second) continue;
      Track& gate = tracks_.at(id);
      gate.role = Role::open_gate;
      left.push_back(&gate.after);
    }
  }
}

void Tracks::withdraw(const Issuer& issuer) {
  for (auto& [id, track] : tracks_) {
    std::erase_if(track.recent_orders, [&](const Order& order) { return order.issuer == issuer; });
  }
  for (auto& [event, recording] : events_) {
    if (recording.latest.issuer == issuer) recording.latest = {{}, recording.before};
  }
}

// The track stays until it is retired: a wait on another thread may need what was last noted for it.
void Tracks::close(const Stream& stream) {
  if (prepared_ == &stream) prepared_ = nullptr;
  if (const auto entry = streams_.extract(&stream)) tracks_.at(entry.mapped()).role = Role::closed_stream;
}

void Tracks::close(const Event& event) {
  events_.erase(&event);
  const auto gate = shut_gates_.extract(&event);
  if (const auto track = gate ? tracks_.find(gate.mapped()) : tracks_.end(); track != tracks_.end()) {
    track->second.role = Role::open_gate;
  }
}

void Tracks::merge(Frontier& frontier, const Frontier& other) const {
  for (const auto& [id, coverage] : other) {
    if (tracks_.contains(id)) frontier[id].merge(coverage);
  }
}

void Tracks::drop_missing(Frontier& frontier) const {
  std::erase_if(frontier, [&](const auto& entry) { return !tracks_.contains(entry.first); });
}

void Tracks::cover_track(Frontier& frontier, TrackId id) const {
  const Track& track = tracks_.at(id);
  Coverage so_far{track.count};
  std::ranges::copy_if(track.issuers, std::back_inserter(so_far.racers), &Issuer::is_under_way_elsewhere,
                       &Coverage::Racer::issuer);
  frontier[id].merge(so_far);
  merge(frontier, track.after);
  for (const Order& order : track.recent_orders) {
    if (!order.issuer.is_under_way_elsewhere()) merge(frontier, order.after);
  }
}

void Tracks::cover(Frontier& frontier, const Stream& stream) const {
  if (const auto found = streams_.find(&stream); found != streams_.end()) cover_track(frontier, found->second);
}

// A wait for the default stream includes blocking streams, but puts no work in order.
void Tracks::cover_wait(Frontier& frontier, const Stream& stream) const {
  cover(frontier, stream);
  const auto shared = stream.is_default ? default_streams_.find(stream.device) : default_streams_.end();
  if (shared == default_streams_.end()) return;
  for (const TrackId id : shared->second.unseen) cover_track(frontier, id);
}

void Tracks::cover_wait(Frontier& frontier, const Event& event) const {
  const auto found = events_.find(&event);
  if (found == events_.end()) return;
  const Recording& recording = found->second;
  merge(frontier, recording.latest.issuer.is_under_way_elsewhere() ? recording.before : recording.latest.after);
}

void Tracks::cover_wait(Frontier& frontier, int device) const {
  for (const auto& [id, track] : tracks_) {
    if (track.device == device) cover_track(frontier, id);
  }
}

}  // namespace hiptape
