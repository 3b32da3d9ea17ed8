#include "device/runtime/address_map.hpp"

namespace hiptape {
namespace {

template <class Map>
typename Map::const_iterator containing(const Map& map, Address address) {
  auto entry = map.upper_bound(address);
  if (entry == map.begin()) return map.end();
  --entry;
  return address - entry->first < entry->second->size ? entry : map.end();
}

}  // namespace

Place AddressMap::locate(Address address) const {
  if (recent_ == allocations_.end() || address - recent_->first >= recent_->second->size) {
    const auto found = containing(allocations_, address);
    if (found == allocations_.end()) {
      const auto mirror = containing(mirrors_, address);
      if (mirror == mirrors_.end()) return {nullptr, address};
      return {mirror->second, mirror->second->address + (address - mirror->first)};
    }
    recent_ = found;
  }
  return {recent_->second.get(), address};
}

const Allocation* AddressMap::last_overlap(Address address, std::uint64_t size) const {
  auto entry = allocations_.lower_bound(address + size);
  if (entry == allocations_.begin()) return nullptr;
  const Allocation& last = *(--entry)->second;
  return last.address + last.size > address ? &last : nullptr;
}

bool AddressMap::overlaps(Address address, std::uint64_t size) const { return last_overlap(address, size) != nullptr; }

std::vector<Allocation*> AddressMap::all() const {
  std::vector<Allocation*> list;
  list.reserve(allocations_.size());
  for (const auto& entry : allocations_) list.push_back(entry.second.get());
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
  const Address address = allocation->address;
  recent_ = allocations_.insert_or_assign(allocations_.end(), address, std::move(allocation));
  return *recent_->second;
}

std::unique_ptr<Allocation> AddressMap::remove(const Allocation& allocation) {
  if (allocation.mirror != 0) mirrors_.erase(allocation.mirror);
  const bool is_recent = recent_ != allocations_.end() && recent_->first == allocation.address;
  auto node = allocations_.extract(is_recent ? recent_ : allocations_.find(allocation.address));
  recent_ = allocations_.end();
  return std::move(node.mapped());
}

void AddressMap::add_mirror(Allocation& allocation, Address mirror) {
  mirrors_.erase(allocation.mirror);
  allocation.mirror = mirror;
  mirrors_[mirror] = &allocation;
}

}  // namespace hiptape
