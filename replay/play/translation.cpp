#include "replay/play/translation.hpp"

#include "device/host.hpp"
#include "replay/capture/fingerprint.hpp"

namespace hiptape {

void Translation::relocate(Address actual, Address recorded, std::uint64_t size) {
  to_recorded_[actual] = {recorded, size};
  to_actual_[recorded] = {actual, size};
}

void Translation::forget(Address actual) {
  const auto move = to_recorded_.extract(actual);
  const auto back = move ? to_actual_.find(move.mapped().to) : to_actual_.end();
  if (back != to_actual_.end() && back->second.to == actual) to_actual_.erase(back);
}

std::optional<Address> Translation::apply(const Moves& moves, Address address) {
  auto move = moves.upper_bound(address);
  if (move == moves.begin()) return std::nullopt;
  const Address offset = address - (--move)->first;
  // A pointer to the end counts, as the bound of a range.
  return offset <= move->second.size ? std::optional(move->second.to + offset) : std::nullopt;
}

Word Translation::recorded_handle(Word actual) const {
  const auto found = handles_.find(actual);
  return found == handles_.end() ? actual : found->second;
}

std::optional<Address> Translation::recorded_address(Address actual) const {
  if (allocations_.locate(actual).is_pageable()) return std::nullopt;
  return apply(to_recorded_, actual).value_or(actual);
}

Address Translation::actual_address(Address recorded) const { return apply(to_actual_, recorded).value_or(recorded); }

void Translation::restore_pointers(MutableBytes words) const {
  if (!has_pointers_to_restore()) return;
  for (std::size_t i = 0; i + sizeof(Word) <= words.size(); i += sizeof(Word)) {
    const auto word = load<Word>(&words[i]);
    if (looks_like_address(word)) store(&words[i], actual_pointer(word));
  }
}

Address Translation::actual_pointer(Address recorded) const {
  const auto found = host_pointers_.find(recorded);
  return found != host_pointers_.end() ? found->second : actual_address(recorded);
}

bool Translation::is_recorded_allocation(Address recorded) const {
  return kQuietRange.contains(recorded) || recorded_address(actual_address(recorded)) == recorded;
}

bool Translation::is_same_pointer(Address recorded, Address actual) const {
  if (recorded == actual || apply(to_recorded_, actual) == recorded) return true;
  if (recorded == 0 || actual == 0 || kQuietRange.contains(actual)) return false;
  if (!allocations_.locate(actual).is_pageable()) return false;
  if (!is_recorded_allocation(recorded)) return true;
  // In the recording the heap may have used this address for another thread's registered block, earlier or later.
  const Allocation* block = allocations_.locate(actual_address(recorded)).allocation;
  return block != nullptr && block->kind == MemoryKind::registered && hiptape_process.program_threads > 1;
}

}  // namespace hiptape
