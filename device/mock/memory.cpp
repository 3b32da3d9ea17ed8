#include "device/mock/memory.hpp"

#include <unistd.h>

#include "device/mock/shared_pages.hpp"
#include "device/mock/sparse_bytes.hpp"
#include "device/runtime/address_map.hpp"
#include "device/runtime/pools.hpp"

namespace hiptape {
namespace {

struct Contents : Attachment {
  explicit Contents(std::uint64_t size) : bytes(size) {}
  SparseBytes bytes;
  std::shared_ptr<SharedPages> shared;  // In their place, once another process may have them.
  bool is_imported = false;
};

// Marks device memory that the host can touch, and that so lies at its own address.
struct MappedTag : Attachment {};

const std::shared_ptr<Attachment>& mapped_tag() {
  static const auto& tag = *new std::shared_ptr<Attachment>(std::make_shared<MappedTag>());  // Outlives exit handlers.
  return tag;
}

const Contents* shared_contents(const Allocation& allocation) {
  if (!allocation.native || allocation.native == mapped_tag()) return nullptr;
  const Contents& contents = attached<Contents>(allocation.native);
  return contents.shared ? &contents : nullptr;
}

// One side of a transfer, free of its Allocation. Without contents, the place's address is a host pointer.
struct Side {
  explicit Side(const Place& of) : place(of) {
    if (of.is_on_host() || of.allocation->native == mapped_tag()) return;
    if (!of.allocation->native) of.allocation->native = std::make_shared<Contents>(of.allocation->size);
    contents = std::static_pointer_cast<Contents>(of.allocation->native);
    place.address = of.offset();
  }

  // Contents may come to be shared while a transfer waits its turn, so these are asked only when it runs.
  bool is_sparse() const { return contents && !contents->shared; }
  // Null unless the range is plain bytes in one piece.
  std::byte* bytes(Address address, std::uint64_t size) const {
    if (is_sparse()) return contents->bytes.resident(address, size);
    return contents ? &contents->shared->bytes()[address] : pointer_to(address);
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
    } else if (to.is_sparse() && from.is_sparse()) {
      to.contents->bytes.copy(target, from.contents->bytes, source, size);
    } else if (to.is_sparse()) {
      to.contents->bytes.write(target, {from_bytes, size});
    } else {
      from.contents->bytes.read(source, {to_bytes, size});
    }
  });
}

void fill_rows(const Side& to, const Extent& extent, std::uint32_t pattern) {
  for_each_row(to.place, extent, [&](Address target, std::uint64_t size) {
    if (pattern == 0 && to.contents && !to.is_sparse()) return SharedPages::clear({to.bytes(target, size), size});
    if (std::byte* bytes = to.bytes(target, size)) return fill_with_pattern({bytes, size}, pattern);
    to.contents->bytes.fill(target, size, pattern);
  });
}

std::uint64_t footprint(const Allocation& allocation) { return round_up(allocation.size, kPageSize); }

// A shared block's last page has to go too, and must not be cleared.
std::uint64_t size_to_close(const Allocation& allocation) {
  return shared_contents(allocation) != nullptr ? footprint(allocation) : allocation.size;
}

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
  const Contents* shared = shared_contents(allocation);
  if (allocation.reservation || (shared != nullptr && shared->is_imported)) return nullptr;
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
  if (mapped && !allocation.native) allocation.native = mapped_tag();
  if (budget != nullptr) budget->used += footprint(allocation);
  return Error::Success;
}

void MockMemory::release(Allocation& allocation) {
  if (allocation.kind == MemoryKind::registered) return;
  if (Budget* budget = budget_of(allocation)) budget->used -= footprint(allocation);
  if (is_mapped(allocation)) Pages::close(allocation.address, size_to_close(allocation));
}

std::function<void()> MockMemory::release_later(const Allocation& allocation) {
  if (Budget* budget = budget_of(allocation)) budget->used -= footprint(allocation);
  return [mapped = is_mapped(allocation), address = allocation.address, size = size_to_close(allocation)] {
    if (mapped) Pages::close(address, size);
  };
}

Error MockMemory::create(PhysicalMemory& memory, bool check_capacity) {
  Budget& budget = devices_[static_cast<std::size_t>(memory.device)];
  if (check_capacity && !fits(budget.used, memory.size, budget.total)) return Error::OutOfMemory;
  memory.native = SharedPages::anonymous(memory.size);
  if (!memory.native) return Error::OutOfMemory;
  budget.used += memory.size;
  return Error::Success;
}

void MockMemory::release(PhysicalMemory& memory) {
  if (!memory.is_imported) devices_[static_cast<std::size_t>(memory.device)].used -= memory.size;
  memory.native.reset();
}

bool MockMemory::map(const PhysicalMemory& memory, Address address, std::uint64_t size) {
  return attached<SharedPages>(memory.native).show_at(address, size);
}

Error MockMemory::share(Allocation& allocation, SharedName& name) const {
  if (shared_contents(allocation) == nullptr) {
    const std::shared_ptr<SharedPages> pages = SharedPages::named(footprint(allocation));
    if (!pages) return Error::OutOfMemory;
    if (is_mapped(allocation)) {
      pages->take({pointer_to(allocation.address), allocation.size});
      if (!pages->show_at(allocation.address, footprint(allocation))) return Error::OutOfMemory;
      allocation.native.reset();
    }
    const Side side({&allocation, allocation.address});
    side.contents->bytes.move_to(pages->bytes());
    side.contents->shared = pages;
  }
  name = shared_contents(allocation)->shared->name();
  return Error::Success;
}

Error MockMemory::attach(Allocation& allocation, const SharedName& name) {
  const auto contents = std::make_shared<Contents>(allocation.size);
  contents->shared = SharedPages::find(name);
  contents->is_imported = true;
  if (!contents->shared || contents->shared->bytes().size() != footprint(allocation)) return Error::NotFound;
  allocation.native = contents;
  HIPTAPE_TRY(allocate(allocation, false));
  const bool is_ready = !is_mapped(allocation) || contents->shared->show_at(allocation.address, footprint(allocation));
  return is_ready ? Error::Success : Error::OutOfMemory;
}

// The memory moves to a file only now, since a file for each would use up the program's descriptors.
Error MockMemory::share(PhysicalMemory& memory, int& descriptor) {
  if (const auto& own = attached<SharedPages>(memory.native); !own.has_file()) {
    const std::shared_ptr<SharedPages> pages = SharedPages::in_file(memory.size);
    if (!pages) return Error::OutOfMemory;
    pages->take(own.bytes());
    memory.native = pages;
  }
  descriptor = attached<SharedPages>(memory.native).new_descriptor();
  return descriptor >= 0 ? Error::Success : Error::OutOfMemory;
}

Error MockMemory::attach(PhysicalMemory& memory, int descriptor) {
  const std::shared_ptr<SharedPages> pages = SharedPages::of_file(descriptor);
  if (!pages) return Error::InvalidValue;
  memory.size = pages->bytes().size();
  memory.native = pages;
  return Error::Success;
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
