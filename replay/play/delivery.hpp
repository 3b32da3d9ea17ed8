#pragma once

#include <unordered_map>

#include "device/runtime/runtime.hpp"
#include "replay/capture/fingerprint.hpp"
#include "replay/format/catalog.hpp"
#include "replay/format/piece.hpp"
#include "replay/play/region.hpp"

namespace hiptape {

// What the model saw the current call do, in order. The record's notes are matched with these.
struct Activity {
  struct Destination {
    Rows rows;
    std::uint64_t allocation;                // Its serial; 0 for pageable memory.
    std::function<void()> on_the_mock = {};  // Brings the data instead, if the program leaves the trace first.
    std::function<void()> then = {};         // For when the trace has brought it.
  };
  struct Source {
    Rows rows;
    std::optional<Destination> destination;
  };

  struct Callback {
    HostCall call;
    const Stream* stream;
    int device;
  };

  std::vector<Allocation> allocations;
  std::vector<Source> uploads;
  std::vector<Destination> downloads;
  std::vector<Callback> callbacks;
  std::vector<std::uint64_t> unregistered;  // Regions that go when the call has delivered what they are due.
  std::vector<Word> pageable_downloads;     // Likewise.
  std::size_t allocations_used = 0, uploads_used = 0, downloads_used = 0, callbacks_used = 0;

  bool empty() const {
    return allocations.empty() && uploads.empty() && downloads.empty() && callbacks.empty() && unregistered.empty();
  }
  void clear();
};

// Moves recorded data into the program's memory, and checks what the program uploads. It writes only where the
// program's own calls said that data may go, whatever the trace says. Its methods take the Runtime's lock.
//
// Those that return text return a difference, or nothing.
class Delivery {
 public:
  using Difference = std::optional<std::string>;

  Delivery(Runtime& runtime, Translation& translation, std::string trace_path)
      : runtime_(runtime), translation_(translation), trace_path_(std::move(trace_path)) {}

  void set_pieces(std::span<const PieceLocation> pieces);

  void allocated(const note::Allocated& recorded, const Allocation& actual);
  void releasing(const Allocation& allocation, Activity* activity);  // The lock is held already.
  Difference download_issued(const note::DownloadIssued& recorded, const Activity::Destination& actual,
                             Activity& activity, bool lasts);
  void download(const note::Download& recorded, const Note& data);
  void patch(const note::Patch& recorded, const Note& data);
  Difference upload(const note::Upload& recorded, const Activity::Source& actual, const std::optional<Note>& kept,
                    bool compare);
  // An uploaded host pointer may come back in a download, and must then be this run's.
  void pair_host_pointers(const Note& recorded, Rows actual);
  Difference late_upload(const note::LateUpload& recorded);
  Difference kernel_input(const note::KernelInput& recorded, const std::optional<Note>& host_pointers, bool compare);
  // What the host has written beside a running kernel. Unless `anywhere`, only where a patch has overwritten it.
  Difference concurrent_write(Word region, bool anywhere);
  void finish_call(const Activity& activity);
  // Lets the mock do the downloads that are under way. The lock is held already.
  void hand_over();

 private:
  PlayingRegion* find_region(Word name);  // The lock is held already.
  void accept(const Activity::Destination& destination);
  bool has_fingerprint(const Rows& rows, const note::Fingerprint& recorded);
  void read_data(const Note& data, Rows target);
  std::string first_difference(const Note& kept, Rows actual);
  void restore_pointers(Rows rows);
  void drop_region(std::uint64_t allocation);

  Runtime& runtime_;
  Translation& translation_;
  const std::string trace_path_;
  std::unordered_map<Digest, Word, DigestHash> piece_offsets_;  // Fixed before any call.

  // Guarded by the Runtime's mutex.
  std::unordered_map<Word, PlayingRegion> regions_;
  std::unordered_map<std::uint64_t, Word> region_names_;  // By allocation.
  std::unordered_map<Word, Activity::Destination> downloads_;
};

}  // namespace hiptape
