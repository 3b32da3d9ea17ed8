#pragma once

#include <map>
#include <memory>
#include <vector>

#include "device/runtime/objects.hpp"
#include "device/runtime/sorted_runs.hpp"

namespace hiptape {

struct AddressRange {
  Address begin, end;
  bool contains(Address address) const { return address >= begin && address < end; }
};

// Linux puts nothing here on its own: programs and their heaps lie above or far below, and so do mappings and stacks.
// So a mock address is never a host pointer's, and is free again when a trace replays.
inline constexpr AddressRange kQuietRange{0x3000'0000'0000, 0x4f00'0000'0000};
inline constexpr AddressRange kMockRange{kQuietRange.begin, 0x4800'0000'0000};
// For what a model places by itself while it follows a trace or a real runtime.
inline constexpr AddressRange kSpareRange{kMockRange.end, kQuietRange.end};

// The live allocations, by address.
class AddressMap {
 public:
  explicit AddressMap(AddressRange range) : range_(range), next_(range.begin) {}

  // An allocation that does not exist gives a pageable place. A mirror's address is turned into the main one.
  Place locate(Address address) const {
    return recent_ != nullptr && address - recent_->address < recent_->size ? Place{recent_, address} : search(address);
  }
  bool overlaps(Address address, std::uint64_t size) const;
  bool has_mirrors() const { return !mirrors_.empty(); }
  std::vector<Allocation*> all() const;

  // A free stretch of the range, or 0. Addresses come round again only when the whole range has been used, so a stale
  // pointer stays invalid.
  Address propose(std::uint64_t size, std::uint64_t alignment);

  Allocation& insert(std::unique_ptr<Allocation> allocation);
  std::unique_ptr<Allocation> remove(const Allocation& allocation);
  void add_mirror(Allocation& allocation, Address mirror);

 private:
  Place search(Address address) const;
  const Allocation* last_overlap(Address address, std::uint64_t size) const;

  AddressRange range_;
  Address next_;
  bool wrapped_ = false;
  SortedRuns<std::unique_ptr<Allocation>> allocations_;
  std::map<Address, Allocation*> mirrors_;
  // The last one inserted or found. It spares most searches, since programs keep coming back to one buffer.
  mutable Allocation* recent_ = nullptr;
};

}  // namespace hiptape
