#include "replay/record/region.hpp"

namespace hiptape {
namespace {

using note::Patch;

// A runtime may carve a small block out of memory that has been used before. Larger ones come from the system, clear.
constexpr std::uint64_t kLargestRecycledBlock = 4 * kMiB;
constexpr std::size_t kLongestGap = 256;  // Unchanged bytes inside one patch.

}  // namespace

Region::Region(const Allocation& allocation, Word name)
    : name_(name),
      memory_(pointer_to(allocation.address), allocation.size),
      reproducible_(allocation.kind != MemoryKind::registered) {
  if (reproducible_ && !allocation.is_variable && allocation.size <= kLargestRecycledBlock) {
    // Writing only what is not zero yet leaves fresh pages untouched.
    for (Rows rows(memory_); rows.left() > 0;) {
      const MutableBytes page = rows.next(kPageSize);
      if (page[0] != std::byte{0} || std::memcmp(page.data(), page.data() + 1, page.size() - 1) != 0) {
        std::ranges::fill(page, std::byte{0});
      }
    }
  }
}

Bytes Region::take_copy() {
  if (!copy_) copy_ = std::make_unique_for_overwrite<std::byte[]>(memory_.size());
  std::ranges::copy(memory_, copy_.get());
  return {copy_.get(), memory_.size()};
}

void Region::note_changes(RecordingLane& lane, const AddressMap& allocations, note::Doubt doubt) {
  if (memory_.empty()) return;
  const RacingLook look;
  was_patched_under_local_copy = local_copies > 0;
  // A kernel may have written the very value that the copy holds. That is no change here, but may be one in replay.
  const bool all =
      !reproducible_ && (local_copies > 0 || std::memcmp(memory_.data(), copy_.get(), memory_.size()) != 0);
  reproducible_ = reproducible_ || (all && local_copies == 0);
  std::vector<std::byte> now;
  for (std::size_t offset = 0; offset < memory_.size(); offset += Patch::kMaxSize) {
    const Bytes window = memory_.subspan(offset, std::min(Patch::kMaxSize, memory_.size() - offset));
    if (!all && std::memcmp(window.data(), &copy_[offset], window.size()) == 0) continue;
    now.assign(window.begin(), window.end());  // Later kernels may still be writing.
    lane.seat().note_others(lane.notes());
    note_window(lane, offset, now, all, allocations, doubt);
    std::ranges::copy(now, &copy_[offset]);
  }
}

void Region::note_window(RecordingLane& lane, std::size_t offset, Bytes now, bool all, const AddressMap& allocations,
                         note::Doubt doubt) {
  HostAddressTest is_host_address;
  const auto has_changed = [&](std::size_t at) {
    // What may be a host pointer goes whole, so that replay can keep its own, and not at all if it was there before.
    const std::size_t start = at - (address_of(memory_.data()) + at) % sizeof(Word);
    const Word word = fits(start, sizeof(Word), now.size()) ? load<Word>(&now[start]) : 0;
    if (looks_like_address(word)) {
      if (word != load<Word>(&copy_[offset + start])) return true;
      return all && (is_host_address.is_tired() || !allocations.locate(word).is_pageable() || !is_host_address(word));
    }
    const std::byte* before = &copy_[offset + at];
    const bool differs = at + Patch::kGranule <= now.size()
                             ? load<std::uint32_t>(&now[at]) != load<std::uint32_t>(before)
                             : std::memcmp(&now[at], before, now.size() - at) != 0;
    return all || differs;
  };

  std::vector<std::byte> data;
  std::vector<std::size_t> changed;
  for (std::size_t at = 0; at < now.size();) {
    changed.clear();
    for (; at < now.size() && (changed.empty() || at - changed.back() <= kLongestGap); at += Patch::kGranule) {
      if (has_changed(at)) changed.push_back(at);
    }
    if (changed.empty()) return;
    const std::size_t first = changed.front();
    const std::size_t size = std::min(changed.back() + Patch::kGranule, now.size()) - first;
    data.assign(size + Patch::mask_size(size), std::byte{0});
    for (const std::size_t granule : changed) {
      const std::size_t bit = (granule - first) / Patch::kGranule;
      std::copy_n(&now[granule], std::min(Patch::kGranule, now.size() - granule), &data[granule - first]);
      data[size + bit / 8] |= std::byte{1} << bit % 8;
    }
    add_note(lane.notes(), Patch{name_, offset + first, size, doubt});
    lane.add_data(Rows(data));
  }
}

}  // namespace hiptape
