// Work whose results the host has yet to see, and which of it each wait covers.
#pragma once

#include <deque>
#include <map>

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

  void record(const Event& event, const Stream& stream);
  void order(const Stream& stream, const Frontier& after);
  void close(const Stream& stream);
  void close(const Event& event) { events_.erase(&event); }

  // These add to `frontier`.
  void cover(Frontier& frontier, const Stream& stream) const;
  void cover(Frontier& frontier, const Event& event) const;
  void cover(Frontier& frontier, int device) const;

  // For a wait, which has something to note even if all that it covers has been retired.
  void cover_retired(Frontier& frontier) const;

  // The host has learned that `frontier` has finished. Notes what it can now see.
  void settle(const Frontier& frontier, RecordingLane& lane, const AddressMap& allocations);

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

  // Launches that can reach one region: the numbers of the first and last that are not known to have finished.
  struct Launches {
    std::shared_ptr<Region> region;
    Word first, last;
    std::vector<Issuer> issuers = {};  // Those that may still matter.
  };

  struct Track {
    int device = 0;
    Word count = 0;
    std::vector<Coverage::Racer> issuers;  // Those that may be under way.
    std::deque<Item> items;
    std::map<Word, Launches> launches;  // By the region's name.
    std::deque<Item> callbacks;         // Those among the items that may not have returned.
    Frontier after;
    Mark last_settle;  // Another lane that waits for this track needs what that one noted.
    bool is_ordered_since_callback = false;
    bool closed = false;
  };

  std::pair<TrackId, Track&> track_of(const Stream& stream);
  static Word next_number(Track& track, const Issuer& issuer);
  void cover(Frontier& frontier, TrackId id, const Track& track) const;
  void note_predecessors(const Frontier& frontier, RecordingLane& lane) const;
  void merge(Frontier& frontier, const Frontier& other) const;
  bool is_targeted(const Rows& rows) const;  // By an unfinished transfer.
  void drop_missing(Frontier& frontier) const;
  void retire_idle_tracks(RecordingLane& lane);

  TrackId track_count_ = 0;
  std::size_t visits_ = 0;  // To tracks by waits, since idle ones were last looked for.
  Mark last_retirement_;    // It stands for the last_settle of all that have been retired.
  std::size_t pageable_transfers_ = 0;
  // How many unfinished transfers have each hull, and a length that none of them exceeds.
  std::map<std::pair<Address, Address>, std::size_t> targets_;
  std::uint64_t longest_target_ = 0;
  std::map<TrackId, Track> tracks_;
  std::unordered_map<const Stream*, TrackId> streams_;
  std::unordered_map<const Event*, Frontier> events_;
};

}  // namespace hiptape
