#pragma once

#include "device/support/sanitizers.hpp"
#include "replay/capture/fingerprint.hpp"
#include "replay/record/lane.hpp"

namespace hiptape {

// Pinned, registered or managed memory: the host and kernels can both write it. Once a kernel can reach it, a copy
// of it is kept, and what kernels wrote is found by comparing with that copy.
class Region {
 public:
  Region(const Allocation& allocation, Word name);

  bool is_idle() const { return kernel_tracks == 0 && transfers == 0; }
  void forget_memory() { memory_ = {}; }  // It has been freed.
  Bytes memory() const { return memory_; }
  Word name() const { return name_; }

  // Replay makes the lanes that touch a region do so in the recorded order.
  void touch(RecordingLane& lane, Stage stage) { lane.add_after(std::exchange(last_touch_, lane.mark(stage))); }

  // Whether a replay is sure to have the same bytes here that the copy has.
  bool is_reproducible() const { return reproducible_; }
  void doubt_copy() { reproducible_ = false; }

  Bytes take_copy();
  // Notes a patch for whatever has changed since the copy, and updates that.
  void note_changes(RecordingLane& lane, const AddressMap& allocations, note::Doubt doubt);

  int kernel_tracks = 0;  // Streams on which a kernel that can reach it is not known to have finished.
  int transfers = 0;      // Likewise, copies and sets into it.
  int local_copies = 0;   // Those of them that replay makes itself.
  // A patch may have undone those in replay, where they were made at once.
  bool was_patched_under_local_copy = false;
  bool is_compared = false;  // Replay has had the digest of the last copy, and so can check the host's later writes.

 private:
  void note_window(RecordingLane& lane, std::size_t offset, Bytes now, bool all, const AddressMap& allocations,
                   note::Doubt doubt);

  Word name_;
  MutableBytes memory_;
  std::unique_ptr<std::byte[]> copy_;
  bool reproducible_;
  Mark last_touch_;
};

}  // namespace hiptape
