#include "replay/play/region.hpp"

#include <array>

#include "device/support/sanitizers.hpp"
#include "replay/capture/fingerprint.hpp"

namespace hiptape {

namespace {

using note::Patch;

constexpr Address kLowestRandomised = 0x5500'0000'0000;

bool may_be_host_pointer(Word actual, const Translation& translation) {
  return looks_like_address(actual) && !translation.recorded_address(actual);
}

}  // namespace

Bytes PlayingRegion::watch(note::Doubt doubt) {
  is_copy_in_doubt_ = doubt != note::Doubt::none;
  expected_.assign(memory_.begin(), memory_.end());
  contradiction_.reset();
  is_compared_ = true;
  return expected_;
}

void PlayingRegion::accept(Rows rows) {
  const RacingLook look;
  while (!expected_.empty() && rows.left() > 0) {
    const Bytes row = rows.next(rows.left());
    std::ranges::copy(row, expected_.begin() + (row.data() - memory_.data()));
  }
}

void PlayingRegion::patch(const Patch& recorded, MutableBytes bytes, const Translation& translation) {
  const RacingLook look;
  const std::size_t size = recorded.size;
  const auto is_set = [&](std::size_t at) {
    const std::size_t bit = at / Patch::kGranule;
    return (bytes[size + bit / 8] >> bit % 8 & std::byte{1}) != std::byte{0};
  };
  for (std::size_t at = 0; at < size;) {
    std::size_t end = at;
    while (end < size && is_set(end)) end += Patch::kGranule;
    if (end > at) write(recorded.offset + at, bytes.subspan(at, std::min(end, size) - at), recorded, translation);
    at = end + Patch::kGranule;
  }
}

void PlayingRegion::write(std::size_t offset, MutableBytes recorded, const Patch& patch,
                          const Translation& translation) {
  std::byte* target = &memory_[offset];
  const std::size_t unaligned = round_up(address_of(target), sizeof(Word)) - address_of(target);
  restore_pointers(offset + unaligned, recorded.subspan(std::min(unaligned, recorded.size())), patch, translation);
  std::vector<std::size_t> contradicted;  // The first such byte of each granule.
  if (!expected_.empty()) {
    std::byte* expected = &expected_[offset];
    const bool host_wrote = std::memcmp(target, expected, recorded.size()) != 0;
    for (std::size_t i = 0; host_wrote && i < recorded.size(); ++i) {
      if (target[i] == expected[i] || target[i] == recorded[i]) continue;
      contradicted.push_back(i);
      i |= Patch::kGranule - 1;
    }
    std::ranges::copy(recorded, expected);
  }
  std::size_t done = 0;
  for (const std::size_t i : contradicted) {
    const bool is_pointer = is_in_host_pointer(offset + i, translation);
    if (!is_pointer && !contradiction_) contradiction_ = {offset + i, recorded[i], target[i]};
    if (!is_pointer && patch.doubt == note::Doubt::none) continue;
    const std::size_t kept = round_down(i, Patch::kGranule);
    std::ranges::copy(recorded.subspan(done, kept - done), target + done);
    done = std::min(kept + Patch::kGranule, recorded.size());
  }
  std::ranges::copy(recorded.subspan(done), target + done);
}

std::optional<PlayingRegion::Change> PlayingRegion::take_change(bool anywhere, const Translation& translation) {
  if (!is_compared_) return std::nullopt;
  const RacingLook look;
  if (contradiction_ || !anywhere) return std::exchange(contradiction_, std::nullopt);
  if (std::memcmp(memory_.data(), expected_.data(), expected_.size()) == 0) return std::nullopt;
  std::vector<std::size_t> adopted;
  for (std::size_t i = 0; i < expected_.size(); ++i) {
    if (memory_[i] == expected_[i]) continue;
    if (!is_in_host_pointer(i, translation)) return Change{i, expected_[i], memory_[i]};
    adopted.push_back(i);
  }
  for (const std::size_t i : adopted) expected_[i] = memory_[i];
  return std::nullopt;
}

// A pointer differs in every run. One that the host has put there stays, and one that a kernel has is translated.
void PlayingRegion::restore_pointers(std::size_t offset, MutableBytes words, const Patch& patch,
                                     const Translation& translation) const {
  HostAddressTest is_host_address;
  for (std::size_t at = 0; at + sizeof(Word) <= words.size(); at += sizeof(Word)) {
    const auto recorded = load<Word>(&words[at]);
    if (!looks_like_address(recorded)) continue;
    const auto actual = load<Word>(&memory_[offset + at]);
    const bool is_new = !expected_.empty() && actual != load<Word>(&expected_[offset + at]);
    const bool may_be_new = patch.holds_host_addresses != 0 && is_copy_in_doubt_ && !translation.is_paired(recorded);
    const bool stays = actual != recorded && (is_new || may_be_new) && may_be_host_pointer(actual, translation) &&
                       is_host_address(actual) && (is_new || !is_idle_reservation(actual));
    store(&words[at], stays ? actual : translation.actual_pointer(recorded));
  }
}

// For one that is unaligned, or whose target has gone.
bool PlayingRegion::is_in_host_pointer(std::size_t offset, const Translation& translation) const {
  const std::size_t granule = offset - address_of(&memory_[offset]) % Patch::kGranule;
  return std::ranges::any_of(std::array{granule, granule - Patch::kGranule}, [&](std::size_t start) {
    if (!fits(start, sizeof(Word), memory_.size())) return false;
    const auto actual = load<Word>(&memory_[start]);
    const auto recorded = load<Word>(&expected_[start]);
    if (!may_be_host_pointer(actual, translation)) return false;
    if (!looks_like_address(recorded))
      return address_of(&memory_[start]) % sizeof(Word) == 0 && HostAddressTest()(actual);
    // Randomisation moves heaps and mappings by whole pages.
    const auto shift = static_cast<std::uint32_t>(actual - recorded);
    return HostAddressTest()(actual) || (actual >= kLowestRandomised && shift != 0 && shift % kPageSize == 0);
  });
}

}  // namespace hiptape
