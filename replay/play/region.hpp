#pragma once

#include <optional>
#include <vector>

#include "replay/capture/rows.hpp"
#include "replay/format/record.hpp"
#include "replay/play/translation.hpp"

namespace hiptape {

// Pinned, registered or managed memory in a replay.
//
// While a kernel runs, the recorder cannot tell the host's writes from the kernel's, and its patches hold both. No
// kernel runs here, so whatever departs from a copy that gets only the recorded data is the host's own writing, and
// that has to agree with the patches.
class PlayingRegion {
 public:
  struct Change {
    std::size_t offset;
    std::byte recorded, actual;
  };

  explicit PlayingRegion(MutableBytes memory) : memory_(memory) {}

  Bytes memory() const { return memory_; }

  // Starts from the bytes that are there now, and returns the copy of them.
  Bytes watch(note::Doubt doubt);
  // Its bytes were not the recorded ones. The copy still tells which are the host's, but proves no change.
  void stop_comparing() { is_compared_ = false; }

  void accept(Rows rows);  // These are a copy's, and what they hold now is no longer the host's to answer for.
  // It has to fit. If other threads were at work, the host's writes stay: the patch may have caught them half done.
  void patch(const note::Patch& recorded, MutableBytes bytes, const Translation& translation);

  // The first write that a patch has contradicted since the last call. With `anywhere`, else one that no patch has.
  std::optional<Change> take_change(bool anywhere, const Translation& translation);

 private:
  void write(std::size_t offset, MutableBytes recorded, const note::Patch& patch, const Translation& translation);
  void restore_pointers(std::size_t offset, MutableBytes words, const note::Patch& patch,
                        const Translation& translation) const;
  bool is_in_host_pointer(std::size_t offset, const Translation& translation) const;

  MutableBytes memory_;
  std::vector<std::byte> expected_;  // Empty unless it is watched.
  bool is_compared_ = false;
  bool is_copy_in_doubt_ = false;  // It may hold host writes that the recorded copy lacked.
  std::optional<Change> contradiction_;
};

}  // namespace hiptape
