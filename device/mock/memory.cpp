#include "device/mock/memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include "device/mock/sparse_bytes.hpp"
#include "device/runtime/address_map.hpp"
#include "device/runtime/pools.hpp"

namespace hiptape {
namespace {

struct Contents : Attachment {
  explicit Contents(std::uint64_t size) : bytes(size) {}
  SparseBytes bytes;
};

// Marks device memory that the host can touch, and that so lies at its own address.
struct MappedTag : Attachment {};

const std::shared_ptr<Attachment>& mapped_tag() {
  static const auto& tag = *new std::shared_ptr<Attachment>(std::make_shared<MappedTag>());  // Outlives exit handlers.
  return tag;
}

struct SharedPages : Attachment {
  explicit SharedPages(void* first) : start(first) {}
  void* start;
};

// One side of a transfer, free of its Allocation. Without contents, the place's address is a host pointer.
struct Side {
  explicit Side(const Place& of) : place(of) {
    if (of.is_on_host() || of.allocation->native == mapped_tag()) return;
    if (!of.allocation->native) of.allocation->native = std::make_shared<Contents>(of.allocation->size);
    contents = std::static_pointer_cast<Contents>(of.allocation->native);
    place.address = of.offset();
  }

  // Null unless the range is plain bytes in one piece.
  std::byte* bytes(Address address, std::uint64_t size) const {
    return contents ? contents->bytes.resident(address, size) : pointer_to(address);
  }

  Place place;
  std::shared_ptr<Contents> contents;
};

void copy_rows(const Side& to, const Side& from, const Extent& extent) {
  for_each_row(to.place, from.place, extent, [&](Address target, Address source, std::uint64_t size) {
    std::byte* to_bytes = to.bytes(target, size);
    const std::byte* from_bytes = from.bytes(source, size);
    if (to_bytes != nullptr && from_bytes != nullptr) {
      std::memmove(to_bytes, from_bytes, size);
    } else if (to.contents && from.contents) {
      to.contents->bytes.copy(target, from.contents->bytes, source, size);
    } else if (to.contents) {
      to.contents->bytes.write(target, {from_bytes, size});
    } else {
      from.contents->bytes.read(source, {to_bytes, size});
    }
  });
}

void fill_rows(const Side& to, const Extent& extent, std::uint32_t pattern) {
  for_each_row(to.place, extent, [&](Address target, std::uint64_t size) {
    if (std::byte* bytes = to.bytes(target, size)) return fill_with_pattern({bytes, size}, pattern);
    to.contents->bytes.fill(target, size, pattern);
  });
}

std::uint64_t footprint(const Allocation& allocation) { return round_up(allocation.size, kPageSize); }

}  // namespace

void MockMemory::start(std::span<const Profile> devices) {
  for (const Profile& device : devices) {
    devices_.push_back({device.totalGlobalMem, 0, device.integrated != 0 || device.isLargeBar != 0});
  }
  pinned_.total = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * kPageSize;
}

bool MockMemory::is_mapped(const Allocation& allocation) const {
  if (allocation.reservation) return true;
  return allocation.is_host_visible() || devices_[static_cast<std::size_t>(allocation.device)].host_can_touch;
}

// Managed memory may be oversubscribed, so it has no budget.
MockMemory::Budget* MockMemory::budget_of(const Allocation& allocation) {
  if (allocation.reservation) return nullptr;
  if (allocation.kind == MemoryKind::pinned) return &pinned_;
  return allocation.kind == MemoryKind::device ? &devices_[static_cast<std::size_t>(allocation.device)] : nullptr;
}

Error MockMemory::allocate(Allocation& allocation, bool check_capacity) {
  if (allocation.kind == MemoryKind::registered) return Error::Success;
  Budget* budget = budget_of(allocation);
  if (check_capacity && budget != nullptr && !fits(budget->used, footprint(allocation), budget->total)) {
    return Error::OutOfMemory;
  }
  const bool mapped = is_mapped(allocation);
  if ((mapped || !kQuietRange.contains(allocation.address)) && !pages_.hold(allocation.address, allocation.size)) {
    const std::uint64_t alignment = allocation.reservation ? allocation.reservation->alignment : 0;
    allocation.address = pages_.hold_anywhere(allocation.size, std::max(alignment, kPageSize));
  }
  if (allocation.address == 0 ||
      (mapped && !allocation.reservation && !Pages::open(allocation.address, allocation.size))) {
    return Error::OutOfMemory;
  }
  if (mapped) allocation.native = mapped_tag();
  if (budget != nullptr) budget->used += footprint(allocation);
  return Error::Success;
}

void MockMemory::release(Allocation& allocation) {
  if (allocation.kind == MemoryKind::registered) return;
  if (Budget* budget = budget_of(allocation)) budget->used -= footprint(allocation);
  if (is_mapped(allocation)) Pages::close(allocation.address, allocation.size);
}

std::function<void()> MockMemory::release_later(const Allocation& allocation) {
  if (Budget* budget = budget_of(allocation)) budget->used -= footprint(allocation);
  return [mapped = is_mapped(allocation), address = allocation.address, size = allocation.size] {
    if (mapped) Pages::close(address, size);
  };
}

Error MockMemory::create(PhysicalMemory& memory, bool check_capacity) {
  Budget& budget = devices_[static_cast<std::size_t>(memory.device)];
  if (check_capacity && !fits(budget.used, memory.size, budget.total)) return Error::OutOfMemory;
  void* start = mmap(nullptr, memory.size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) return Error::OutOfMemory;
  memory.native = std::make_shared<SharedPages>(start);
  budget.used += memory.size;
  return Error::Success;
}

void MockMemory::release(PhysicalMemory& memory) {
  devices_[static_cast<std::size_t>(memory.device)].used -= memory.size;
  munmap(attached<SharedPages>(memory.native).start, memory.size);
}

// With an old size of 0, mremap makes another view of shared pages.
bool MockMemory::map(const PhysicalMemory& memory, Address address, std::uint64_t size) {
  void* start = attached<SharedPages>(memory.native).start;
  return mremap(start, 0, size, MREMAP_MAYMOVE | MREMAP_FIXED, pointer_to<void>(address)) != MAP_FAILED;
}

MemoryInfo MockMemory::info(int device) const {
  const Budget& budget = devices_[static_cast<std::size_t>(device)];
  return {budget.total - std::min(budget.used, budget.total), budget.total};
}

void MockMemory::run(const Copy& copy) { copy_rows(Side(copy.to), Side(copy.from), copy.extent); }
void MockMemory::run(const Fill& fill) { fill_rows(Side(fill.to), fill.extent, fill.pattern); }

MockMemory::Transfer MockMemory::defer(const Copy& copy) {
  const Extent& extent = copy.extent;
  Side from(copy.from);
  // A copy to pageable memory is waited for, so its source stays put.
  if (copy.from.is_pageable() && !copy.to.is_pageable()) {
    Side staged({.pitch = extent.width, .slice = extent.width * extent.height});
    staged.contents = std::make_shared<Contents>(extent.volume());
    copy_rows(staged, from, extent);
    from = staged;
  }
  return [to = Side(copy.to), from, extent] { copy_rows(to, from, extent); };
}

MockMemory::Transfer MockMemory::defer(const Fill& fill) {
  return [to = Side(fill.to), extent = fill.extent, pattern = fill.pattern] { fill_rows(to, extent, pattern); };
}

}  // namespace hiptape
