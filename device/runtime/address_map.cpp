#include "device/runtime/address_map.hpp"

namespace hiptape {

Place AddressMap::search(Address address) const {
  if (const auto* entry = allocations_.floor(address); entry != nullptr && address - entry->key < entry->value->size) {
    recent_ = entry->value.get();
    return {recent_, address};
  }
  if (auto mirror = mirrors_.upper_bound(address); mirror != mirrors_.begin()) {
    const auto& [start, allocation] = *--mirror;
    if (address - start < allocation->size) return {allocation, allocation->address + (address - start)};
  }
  return {nullptr, address};
}

const Allocation* AddressMap::last_overlap(Address address, std::uint64_t size) const {
  const auto* last = allocations_.floor(address + size - 1);
  return last != nullptr && last->key + last->value->size > address ? last->value.get() : nullptr;
}

bool AddressMap::overlaps(Address address, std::uint64_t size) const { return last_overlap(address, size) != nullptr; }

std::vector<Allocation*> AddressMap::all() const {
  std::vector<Allocation*> list;
  allocations_.for_each([&](const auto& allocation) { list.push_back(allocation.get()); });
  return list;
}

Address AddressMap::propose(std::uint64_t size, std::uint64_t alignment) {
  if (size > range_.end - range_.begin) return 0;
  for (int passes = 0; passes < 2;) {
    const Address address = (next_ + alignment - 1) & ~(alignment - 1);
    if (!fits(address, size, range_.end)) {
      next_ = range_.begin;
      wrapped_ = true;
      ++passes;
    } else if (const Allocation* obstacle = wrapped_ ? last_overlap(address, size) : nullptr) {
      next_ = obstacle->address + obstacle->size;
    } else {
      next_ = address + size + 1;  // The gap keeps a pointer just past one block out of the next.
      return address;
    }
  }
  return 0;
}

Allocation& AddressMap::insert(std::unique_ptr<Allocation> allocation) {
  recent_ = allocation.get();
  allocations_.insert(recent_->address, std::move(allocation));
  return *recent_;
}

std::unique_ptr<Allocation> AddressMap::remove(const Allocation& allocation) {
  if (allocation.mirror != 0) mirrors_.erase(allocation.mirror);
  recent_ = nullptr;
  return allocations_.extract(allocation.address);
}

void AddressMap::add_mirror(Allocation& allocation, Address mirror) {
  mirrors_.erase(allocation.mirror);
  allocation.mirror = mirror;
  mirrors_[mirror] = &allocation;
}

}  // namespace hiptape
