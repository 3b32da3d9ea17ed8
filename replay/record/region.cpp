#include "replay/record/region.hpp"

namespace hiptape {
namespace {

using note::Patch;

// A runtime may carve a small block out of memory that has been used before. Larger ones come from the system, clear.
constexpr std::uint64_t kLargestRecycledBlock = 4 * kMiB;
constexpr std::size_t kLongestGap = 256;  // Unchanged bytes inside one patch.

// The granules are places in `window`, which lies at the offset of `pattern`.
void note_patches(RecordingLane& lane, const Patch& pattern, Bytes window, std::span<const std::size_t> granules) {
  std::vector<std::byte> data;
  while (!granules.empty()) {
    std::size_t count = 1;
    while (count < granules.size() && granules[count] - granules[count - 1] <= kLongestGap) ++count;
    const std::size_t first = granules.front();
    const std::size_t size = std::min(granules[count - 1] + Patch::kGranule, window.size()) - first;
    data.assign(size + Patch::mask_size(size), std::byte{0});
    for (const std::size_t granule : granules.first(count)) {
      const std::size_t bit = (granule - first) / Patch::kGranule;
      std::copy_n(&window[granule], std::min(Patch::kGranule, window.size() - granule), &data[granule - first]);
      data[size + bit / 8] |= std::byte{1} << bit % 8;
    }
    Patch patch = pattern;
    patch.offset += first;
    patch.size = size;
    add_note(lane.notes(), patch);
    lane.add_data(Rows(data));
    granules = granules.subspan(count);
  }
}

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
  std::vector<std::size_t> data, addresses;  // Granules.
  for (std::size_t at = 0; at < now.size(); at += Patch::kGranule) {
    const std::size_t start = at - (address_of(memory_.data()) + at) % sizeof(Word);
    const Word word = fits(start, sizeof(Word), now.size()) ? load<Word>(&now[start]) : 0;
    // What may be a pointer goes whole, so that replay can keep its own.
    if (looks_like_address(word)) {
      const bool is_same = word == load<Word>(&copy_[offset + start]);
      if (is_same && !all) continue;
      const bool is_unsure = is_host_address.is_tired();
      const bool is_address =
          (is_same || !is_unsure) && allocations.locate(word).is_pageable() && (is_unsure || is_host_address(word));
      (is_address ? addresses : data).push_back(at);
      continue;
    }
    const std::byte* before = &copy_[offset + at];
    const bool differs = at + Patch::kGranule <= now.size()
                             ? load<std::uint32_t>(&now[at]) != load<std::uint32_t>(before)
                             : std::memcmp(&now[at], before, now.size() - at) != 0;
    if (all || differs) data.push_back(at);
  }
  note_patches(lane, {name_, offset, 0, doubt, 0}, now, data);
  note_patches(lane, {name_, offset, 0, doubt, 1}, now, addresses);
}

}  // namespace hiptape
