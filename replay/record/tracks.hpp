// Work whose results the host has yet to see, and which of it each wait covers.
#pragma once

#include <deque>
#include <map>
#include <set>

#include "replay/record/region.hpp"

namespace hiptape {

// A copy or set into host memory.
struct Transfer {
  Rows rows;
  std::optional<Word> download;    // Its name; none if replay makes the copy itself.
  std::shared_ptr<Region> region;  // Null for pageable memory.

  // Later work may be overwriting it. The program cannot count on those bytes then.
  void note_data(RecordingLane& lane, bool may_change = false) const;
};

// A stream's work is numbered along its track. A call takes effect at some unknown time before it returns, so other
// threads count on neither its work nor the order that it makes until then. A program without races cannot either.
//
// All of it is guarded by the Runtime's mutex.
class Tracks {
 public:
  bool empty() const { return tracks_.empty() && last_retirement_.position == 0; }
  bool may_write(const Region& region, const Rows& rows) const;
  bool awaits_pageable_data() const { return pageable_transfers_ > 0; }

  void add(const Stream& stream, const Issuer& issuer, Transfer transfer);
  void add_kernel(const Stream& stream, const Issuer& issuer, const std::shared_ptr<Region>& region);
  // `end` is set when the callback has returned.
  TrackId add_callback(const Stream& stream, const Issuer& issuer, std::shared_ptr<const Mark> end);

  // The default stream and blocking streams wait for each other.
  void prepare(const Stream& stream, const Issuer& issuer);
  bool is_prepared(const Stream& stream) const { return tracks_.empty() || prepared_ == &stream; }
  void record(const Event& event, const Stream& stream, const Issuer& issuer);
  void order(const Stream& stream, const Issuer& issuer, const Event& after);
  void add_gate(const Stream& stream, const Issuer& issuer, const Event& gate);
  void open_gate(const Event& gate, const Stream& stream);
  void withdraw(const Issuer& issuer);  // The call has failed, and so has ordered and recorded nothing.
  void close(const Stream& stream);
  void close(const Event& event);

  // These add to `frontier`.
  void cover(Frontier& frontier, const Stream& stream) const;
  void cover_wait(Frontier& frontier, const Stream& stream) const;
  void cover_wait(Frontier& frontier, const Event& event) const;
  void cover_wait(Frontier& frontier, int device) const;

  // For a wait, which has something to note even if all that it covers has been retired.
  void cover_retired(Frontier& frontier) const;

  // The host has learned that `frontier` has finished. Notes what it can now see.
  void settle(Frontier frontier, RecordingLane& lane, const AddressMap& allocations);

  // A patch may hold what a callback read or wrote, so replay keeps the two in their recorded order.
  void note_changes(Region& region, RecordingLane& lane, Stage stage, const AddressMap& allocations);
  // For the regions of kernels behind that track's callback. One may write back the very value that the copy holds.
  void note_callback_writes(TrackId track, RecordingLane& lane, const AddressMap& allocations);
  Mark last_patch, last_callback_end;
  int unfinished_callbacks = 0;

  // Whether other code of the program's may be writing host memory just now.
  note::Doubt doubt() const;

  // The callbacks that have yet to return, and that come before a stream's next work.
  struct Awaited {
    std::vector<std::shared_ptr<const Mark>> ends;  // Of the last on each stream.
    bool has_own = false;                           // One of the stream's own is sure to come first.
    bool own_is_last = false;  // All else that the work waits for comes before the stream's own callback.
  };
  Awaited awaited_callbacks(const Stream& stream) const;

 private:
  struct Item {
    Word number;
    Issuer issuer;
    std::optional<Transfer> transfer;
    std::shared_ptr<const Mark> callback_end;
  };

  struct Callback {
    Word number;
    Issuer issuer;
    std::shared_ptr<const Mark> end;
    bool has_racers = false;                                  // So it may come after more than replay gives it.
    std::vector<std::shared_ptr<const Mark>> overtaken = {};  // The ends of earlier ones that may run after it.
  };

  // Launches that can reach one region: the numbers of the first and last that are not known to have finished.
  struct Launches {
    std::shared_ptr<Region> region;
    Word first, last;
    std::vector<Issuer> issuers = {};  // Those that may still matter.
  };

  struct Order {
    Issuer issuer;
    Frontier after;
  };

  struct Recording {
    TrackId track = 0;
    Order latest;
    Frontier before;  // What stands while the latest one's call is under way.
  };

  // A gate has a track with no work. Its `after` is known only once it opens.
  enum class Role { stream, blocking_stream, closed_stream, shut_gate, open_gate };

  struct Track {
    Role role = Role::stream;
    int device = -1;
    Word count = 0;
    std::vector<Coverage::Racer> issuers;  // Those that may be under way.
    std::deque<Item> items;
    std::map<Word, Launches> launches;  // By the region's name.
    std::deque<Callback> callbacks;     // Those among the items that may not have returned.
    Frontier after;
    std::vector<Order> recent_orders;  // Not yet in `after`, since their calls may be under way.
    Mark last_settle;                  // Another lane that waits for this track needs what that one noted.
  };

  // Of one device.
  struct DefaultStream {
    TrackId track = 0;
    std::set<TrackId> unseen;  // Blocking streams' tracks with work that it may not come after yet.
  };

  // tracks.cpp: the work, and noting what it did.
  std::pair<TrackId, Track&> track_of(const Stream& stream);
  Word next_number(TrackId id, Track& track, const Issuer& issuer);
  void note_predecessors(const Frontier& frontier, RecordingLane& lane) const;
  bool is_targeted(const Rows& rows) const;  // By an unfinished transfer.
  void retire_idle_tracks(RecordingLane& lane);

  // ordering.cpp: which work comes before which.
  void order(const Stream& stream, const Issuer& issuer, const Frontier& after);
  void adopt_orders(Track& track);
  bool follows_all_of(const Stream& stream, TrackId earlier);
  void cover_track(Frontier& frontier, TrackId id) const;
  bool is_gate(TrackId id) const;
  void pass_gates(Frontier& frontier);
  void merge(Frontier& frontier, const Frontier& other) const;
  void drop_missing(Frontier& frontier) const;

  TrackId track_count_ = 0;
  std::size_t visits_ = 0;  // To tracks by waits, since idle ones were last looked for.
  Mark last_retirement_;    // It stands for the last_settle of all that have been retired.
  std::size_t pageable_transfers_ = 0;
  // How many unfinished transfers have each hull, and a length that none of them exceeds.
  std::map<std::pair<Address, Address>, std::size_t> targets_;
  std::uint64_t longest_target_ = 0;
  std::map<TrackId, Track> tracks_;
  std::unordered_map<const Stream*, TrackId> streams_;
  std::unordered_map<const Event*, Recording> events_;
  std::unordered_map<const Event*, TrackId> shut_gates_;
  bool has_had_gates_ = false;
  std::map<int, DefaultStream> default_streams_;
  const Stream* prepared_ = nullptr;  // It needs no new order until some track changes.
};

}  // namespace hiptape
