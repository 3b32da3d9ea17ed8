#include "device/runtime/pools.hpp"

#include "device/runtime/allocating.hpp"

namespace hiptape {

void Usage::take(std::uint64_t size) {
  used += size;
  used_high = std::max(used_high, used);
  reserved = std::max(reserved, used);
  reserved_high = std::max(reserved_high, reserved);
}

std::vector<Reservation::Mappings::iterator> Reservation::covering(Address address, std::uint64_t size) {
  auto next = mappings.upper_bound(address);
  if (next == mappings.begin() || !fits(address, size, UINT64_MAX)) return {};
  std::vector<Mappings::iterator> found;
  --next;
  for (Address at = address; at < address + size; ++next) {
    if (next == mappings.end() || at - next->first >= next->second.size) return {};
    found.push_back(next);
    at = next->first + next->second.size;
  }
  return found;
}

DevicePools& Pools::of(int device) {
  DevicePools& own = devices_[device];
  if (!own.default_pool) own.default_pool = own.current = std::make_shared<Pool>(Pool{.device = device});
  return own;
}

bool is_device(const Caller& caller, const MemoryLocation& location) {
  return location.type == MemoryLocation::kDevice && caller.runtime.has_device(location.id);
}

bool is_valid(const Caller& caller, const AccessDescription& description) {
  const Access access = description.flags;
  return is_device(caller, description.location) &&
         (access == Access::none || access == Access::read || access == Access::read_write);
}

Usage& usage_of(const Caller& caller, Pool& pool) {
  const std::uint64_t waits = caller.runtime.wait_count;
  if (std::exchange(pool.waits_seen, waits) != waits) pool.usage.trim_to(pool.release_threshold);
  return pool.usage;
}

Error make_graph_block(Caller& caller, int device, std::uint64_t size, Address* pointer,
                       std::shared_ptr<GraphBlock>& block) {
  const auto back = [&](Allocation& allocation) { return caller.engine().allocate(allocation); };
  HIPTAPE_TRY(allocate_with(caller, {.size = size, .device = device}, caller.chosen(pointer), back, pointer));
  caller.runtime.pools->graph_blocks.by_address[*pointer] = {
      std::make_shared<GraphBlock>(GraphBlock{*pointer, size, device})};
  block = graph_block_at(caller, *pointer);
  return Error::Success;
}

std::shared_ptr<GraphBlock> graph_block_at(const Caller& caller, Address address) {
  GraphBlocks& blocks = caller.runtime.pools->graph_blocks;
  const auto found = blocks.by_address.find(address);
  if (found == blocks.by_address.end()) return nullptr;
  GraphBlocks::Entry& entry = found->second;
  std::shared_ptr<GraphBlock> lease = entry.lease.lock();
  if (lease) return lease;
  lease.reset(entry.block.get(),
              [block = entry.block, dropped = blocks.dropped](GraphBlock*) { dropped->insert(block->address); });
  entry.lease = lease;
  return lease;
}

void set_live(Caller& caller, GraphBlock& block, bool is_live) {
  if (std::exchange(block.is_live, is_live) == is_live) return;
  Usage& usage = caller.runtime.pools->of(block.device).graph_usage;
  if (is_live) return usage.take(block.size);
  usage.used -= block.size;
}

void release_unused_graph_blocks(Caller& caller) {
  std::vector<GraphBlock> unused;
  GraphBlocks& blocks = caller.runtime.pools->graph_blocks;
  for (const Address address : std::exchange(*blocks.dropped, {})) {
    const auto found = blocks.by_address.find(address);
    if (found == blocks.by_address.end() || !found->second.lease.expired() || found->second.block->is_live) continue;
    unused.push_back(*found->second.block);
    blocks.by_address.erase(found);
  }
  for (const GraphBlock& block : unused) {
    caller.engine().finish(caller, block.device);
    if (Allocation* allocation = caller.runtime.memory.locate(block.address).allocation) release(caller, *allocation);
  }
}

Error free_allocation(Caller& caller, Allocation& allocation) {
  if (allocation.reservation) return Error::InvalidValue;
  std::shared_ptr<GraphBlock> block = graph_block_at(caller, allocation.address);
  if (!block) return release(caller, allocation);
  if (!block->is_live) return Error::InvalidValue;
  set_live(caller, *std::exchange(block, nullptr), false);
  release_unused_graph_blocks(caller);
  return Error::Success;
}

Error release_if_unused(Caller& caller, PhysicalMemory& memory) {
  if (memory.references > 0 || memory.mappings > 0) return Error::Success;
  return caller.engine().release(*caller.runtime.pools->physical.remove(memory.handle));
}

Error unmap(Caller& caller, Reservation& reservation, Reservation::Mappings::iterator mapping) {
  const auto entry = reservation.mappings.extract(mapping);
  PhysicalMemory& memory = *entry.mapped().memory;
  const Error error = caller.engine().unmap(memory, entry.key(), entry.mapped().size);
  --memory.mappings;
  return error == Error::Success ? release_if_unused(caller, memory) : error;
}

void reset_pools(Caller& caller, int device) {
  Pools& all = *caller.runtime.pools;
  for (Allocation* allocation : caller.runtime.memory.all()) {
    Reservation* reservation = allocation->device == device ? allocation->reservation.get() : nullptr;
    while (reservation != nullptr && !reservation->mappings.empty()) {
      unmap(caller, *reservation, reservation->mappings.begin());
    }
  }
  for (const auto& memory : all.physical.all()) {
    if (memory->device != device) continue;
    memory->references = 0;
    release_if_unused(caller, *memory);
  }
  std::erase_if(all.graph_blocks.by_address, [&](const auto& entry) {
    GraphBlock& block = *entry.second.block;
    if (block.device == device) block.is_live = false;
    return block.device == device;
  });
  for (const auto& pool : all.pools.all()) {
    if (pool->device == device) all.pools.remove(pool->handle);
  }
  all.of(device) = {};
}

}  // namespace hiptape
