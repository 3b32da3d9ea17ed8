#include "replay/play/region.hpp"

#include "replay/capture/fingerprint.hpp"

namespace hiptape {

using note::Patch;

Bytes PlayingRegion::watch() {
  expected_.assign(memory_.begin(), memory_.end());
  overwritten_.reset();
  return expected_;
}

void PlayingRegion::received(Rows rows) {
  while (!expected_.empty() && rows.left() > 0) {
    const Bytes row = rows.next(rows.left());
    std::ranges::copy(row, expected_.begin() + (row.data() - memory_.data()));
  }
}

void PlayingRegion::patch(std::size_t offset, std::size_t size, MutableBytes bytes, const Translation& translation) {
  const auto is_set = [&](std::size_t at) {
    const std::size_t bit = at / Patch::kGranule;
    return (bytes[size + bit / 8] >> bit % 8 & std::byte{1}) != std::byte{0};
  };
  for (std::size_t at = 0; at < size;) {
    std::size_t end = at;
    while (end < size && is_set(end)) end += Patch::kGranule;
    if (end > at) write(offset + at, bytes.subspan(at, std::min(end, size) - at), translation);
    at = end + Patch::kGranule;
  }
}

void PlayingRegion::write(std::size_t offset, MutableBytes recorded, const Translation& translation) {
  std::byte* target = &memory_[offset];
  // A kernel may have written a pointer into memory that has moved.
  for (std::size_t at = round_up(address_of(target), sizeof(Word)) - address_of(target);
       translation.has_moves() && at + sizeof(Word) <= recorded.size(); at += sizeof(Word)) {
    const auto value = load<Word>(&recorded[at]);
    if (looks_like_address(value)) store(&recorded[at], translation.actual_address(value));
  }
  if (!expected_.empty()) {
    std::byte* expected = &expected_[offset];
    const bool host_wrote = std::memcmp(target, expected, recorded.size()) != 0;
    for (std::size_t i = 0; host_wrote && !overwritten_ && i < recorded.size(); ++i) {
      if (target[i] == expected[i] || target[i] == recorded[i] || is_in_host_pointer(offset + i, translation)) continue;
      overwritten_ = {offset + i, recorded[i], target[i]};
    }
    std::ranges::copy(recorded, expected);
  }
  std::ranges::copy(recorded, target);
}

std::optional<PlayingRegion::Change> PlayingRegion::take_change(bool anywhere, const Translation& translation) {
  if (overwritten_ || !anywhere) return std::exchange(overwritten_, std::nullopt);
  if (expected_.empty() || std::memcmp(memory_.data(), expected_.data(), expected_.size()) == 0) return std::nullopt;
  for (std::size_t i = 0; i < expected_.size(); ++i) {
    if (memory_[i] == expected_[i]) continue;
    if (!is_in_host_pointer(i, translation)) return Change{i, expected_[i], memory_[i]};
    expected_[i] = memory_[i];
  }
  return std::nullopt;
}

// Such a pointer differs in every run, and patches leave it out.
bool PlayingRegion::is_in_host_pointer(std::size_t offset, const Translation& translation) const {
  const std::size_t start = offset - address_of(&memory_[offset]) % sizeof(Word);
  if (!fits(start, sizeof(Word), memory_.size())) return false;
  const auto word = load<Word>(&memory_[start]);
  return !translation.recorded_address(word) && HostAddressTest()(word);
}

}  // namespace hiptape
