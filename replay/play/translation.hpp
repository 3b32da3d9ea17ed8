#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "device/runtime/address_map.hpp"

namespace hiptape {

// Replay gives the program the recorded handles and addresses. Where it cannot, this relates the two: for registered
// memory, for an address that something else occupies, and for a handle that another thread has yet to give back.
// Guarded by the Runtime's mutex.
class Translation {
 public:
  explicit Translation(const AddressMap& allocations) : allocations_(allocations) {}

  void relocate(Address actual, Address recorded, std::uint64_t size);
  void forget(Address actual);
  void alias(Word actual_handle, Word recorded_handle) { handles_[actual_handle] = recorded_handle; }
  void pair_host_pointer(Address recorded, Address actual) { host_pointers_[recorded] = actual; }

  bool is_paired(Address recorded) const { return host_pointers_.contains(recorded); }
  bool has_pointers_to_restore() const { return !to_actual_.empty() || !host_pointers_.empty(); }
  Word recorded_handle(Word actual) const;
  // None unless `actual` points into an allocation.
  std::optional<Address> recorded_address(Address actual) const;
  Address actual_address(Address recorded) const;
  // Gives each word of recorded data that points into moved memory, or is a paired host pointer, this run's value.
  void restore_pointers(MutableBytes words) const;
  Address actual_pointer(Address recorded) const;

  // Whether the two can be the same pointer: into the same place of one allocation, or both into pageable memory.
  bool is_same_pointer(Address recorded, Address actual) const;
  bool is_recorded_allocation(Address recorded) const;

 private:
  struct Move {
    Address to;
    std::uint64_t size;
  };
  using Moves = std::map<Address, Move>;

  static std::optional<Address> apply(const Moves& moves, Address address);

  const AddressMap& allocations_;
  Moves to_recorded_, to_actual_;
  std::unordered_map<Word, Word> handles_;
  std::unordered_map<Address, Address> host_pointers_;  // From recorded to actual.
};

}  // namespace hiptape
