// Stream-ordered allocation, its pools, and the accounts of graphs' memory.
#include "device/runtime/allocating.hpp"
#include "device/runtime/calls/handlers.hpp"
#include "device/runtime/capture.hpp"
#include "device/runtime/queueing.hpp"

namespace hiptape::calls {
namespace {

Registry<Pool>& pools(const Caller& caller) { return caller.runtime.pools->pools; }
DevicePools& pools_of(const Caller& caller, int device) { return caller.runtime.pools->of(device); }

Error capture_allocation(Caller& caller, Stream& stream, int device, std::uint64_t size, Address* pointer) {
  if (status_of(stream) != CaptureStatus::active) return StreamCaptureInvalidated;
  work::Allocate work{nullptr, {kPinnedAllocation, 0, {MemoryLocation::kDevice, device}, 0, 0, {}}};
  HIPTAPE_TRY(make_graph_block(caller, device, size, pointer, work.block));
  return capture_work(caller, stream, std::move(work));
}

// Without a pool, it is the current one of the stream's device.
Error allocate_in_order(Caller& caller, Address* pointer, std::uint64_t size, std::shared_ptr<Pool> pool,
                        Handle handle) {
  if (pointer == nullptr) return InvalidValue;
  Stream* stream = find_stream(caller, handle);
  if (stream == nullptr) return InvalidHandle;
  if (size == 0) return answer(pointer, 0);
  if (!pool) pool = pools_of(caller, stream->device).current;
  if (stream->capture) return capture_allocation(caller, *stream, pool->device, size, pointer);

  const bool is_full = pool->max_size != 0 && !fits(pool->usage.used, size, pool->max_size);
  if (is_full && !leader_succeeded(caller)) return OutOfMemory;
  const auto back = [&](Allocation& allocation) { return caller.engine().allocate_in_order(*stream, allocation); };
  HIPTAPE_TRY(allocate_with(caller, {.size = size, .device = pool->device, .pool = pool}, caller.chosen(pointer), back,
                            pointer));
  usage_of(caller, *pool).take(size);
  return Success;
}

std::uint64_t* counter_of(const Caller& caller, Pool& pool, PoolAttribute attribute) {
  Usage& usage = usage_of(caller, pool);
  switch (attribute) {
    case PoolAttribute::release_threshold: return &pool.release_threshold;
    case PoolAttribute::reserved_current: return &usage.reserved;
    case PoolAttribute::reserved_high: return &usage.reserved_high;
    case PoolAttribute::used_current: return &usage.used;
    case PoolAttribute::used_high: return &usage.used_high;
    default: return nullptr;
  }
}

// Null if there is no such attribute.
void* attribute_of(const Caller& caller, Pool& pool, PoolAttribute attribute) {
  const std::size_t policy = static_cast<std::size_t>(attribute) - 1;
  if (policy < pool.reuse_policies.size()) return &pool.reuse_policies[policy];
  return counter_of(caller, pool, attribute);
}

std::uint64_t* counter_of(Usage& usage, GraphMemoryAttribute attribute) {
  const std::array counters{&usage.used, &usage.used_high, &usage.reserved, &usage.reserved_high};
  const auto index = static_cast<std::size_t>(attribute);
  return index < counters.size() ? counters[index] : nullptr;
}

}  // namespace

Error hipMallocAsync(Caller& caller, Address* pointer, std::uint64_t size, Handle stream) {
  return allocate_in_order(caller, pointer, size, nullptr, stream);
}

Error hipMallocFromPoolAsync(Caller& caller, Address* pointer, std::uint64_t size, Handle handle, Handle stream) {
  std::shared_ptr<Pool> pool = pools(caller).share(handle);
  return pool ? allocate_in_order(caller, pointer, size, std::move(pool), stream) : InvalidValue;
}

Error hipFreeAsync(Caller& caller, Address pointer, Handle handle) {
  if (pointer == 0) return caller.runtime.is_before(7) ? InvalidValue : Success;
  Stream* stream = find_stream(caller, handle);
  if (stream == nullptr) return InvalidHandle;
  std::shared_ptr<GraphBlock> block = graph_block_at(caller, pointer);
  if (stream->capture) return block ? capture_work(caller, *stream, work::Free{block}) : InvalidValue;
  if (block)
    return free_allocation(caller, *caller.runtime.memory.locate(std::exchange(block, {})->address).allocation);
  const Allocation* allocation = caller.runtime.memory.locate(pointer).allocation;
  if (allocation == nullptr || !allocation->pool) return hipFree(caller, pointer);
  HIPTAPE_TRY(prepare_for_work(caller, *stream));
  allocation = caller.runtime.memory.locate(pointer).allocation;  // The lock may have been released.
  return allocation != nullptr ? caller.engine().release_in_order(*stream, *withdraw(caller, *allocation))
                               : InvalidValue;
}

Error hipDeviceGetDefaultMemPool(Caller& caller, Handle* pool, int device) {
  if (pool == nullptr) return InvalidValue;
  if (!caller.runtime.has_device(device)) return InvalidDevice;
  caller.reveal(pools(caller), pools_of(caller, device).default_pool, pool);
  return Success;
}

Error hipDeviceGetMemPool(Caller& caller, Handle* pool, int device) {
  if (pool == nullptr || !caller.runtime.has_device(device)) return InvalidValue;
  caller.reveal(pools(caller), pools_of(caller, device).current, pool);
  return Success;
}

Error hipDeviceSetMemPool(Caller& caller, int device, Handle handle) {
  std::shared_ptr<Pool> pool = pools(caller).share(handle);
  if (!pool || !caller.runtime.has_device(device)) return InvalidValue;
  if (pool->device != device) return InvalidDevice;
  pools_of(caller, device).current = std::move(pool);
  return Success;
}

Error hipMemPoolCreate(Caller& caller, Handle* handle, const PoolProperties* properties) {
  if (handle == nullptr || properties == nullptr) return InvalidValue;
  if (properties->allocType != kPinnedAllocation || !is_device(caller, properties->location)) return InvalidValue;
  const std::uint64_t max_size = caller.runtime.is_before(6, 2) ? 0 : properties->maxSize;
  const Pool pool{.device = properties->location.id, .max_size = max_size, .handle_type = properties->handleTypes};
  caller.publish(pools(caller), std::make_shared<Pool>(pool), handle);
  return Success;
}

// Its blocks stay until they are freed.
Error hipMemPoolDestroy(Caller& caller, Handle handle) {
  const Pool* pool = pools(caller).find(handle);
  if (pool == nullptr) return InvalidValue;
  DevicePools& own = pools_of(caller, pool->device);
  if (pool == own.default_pool.get()) return InvalidValue;
  if (pool == own.current.get()) own.current = own.default_pool;
  pools(caller).remove(handle);
  return Success;
}

Error hipMemPoolTrimTo(Caller& caller, Handle handle, std::uint64_t size) {
  Pool* pool = pools(caller).find(handle);
  if (pool == nullptr) return InvalidValue;
  usage_of(caller, *pool).trim_to(size);
  return Success;
}

Error hipMemPoolGetAttribute(Caller& caller, Handle handle, PoolAttribute attribute, std::uint8_t* value) {
  Pool* pool = pools(caller).find(handle);
  const void* setting = pool != nullptr ? attribute_of(caller, *pool, attribute) : nullptr;
  if (setting == nullptr || value == nullptr) return InvalidValue;
  std::memcpy(value, setting, size_of(attribute));
  return Success;
}

Error hipMemPoolSetAttribute(Caller& caller, Handle handle, PoolAttribute attribute, const std::uint8_t* value) {
  using enum PoolAttribute;
  Pool* pool = pools(caller).find(handle);
  void* setting = pool != nullptr ? attribute_of(caller, *pool, attribute) : nullptr;
  if (setting == nullptr || value == nullptr) return InvalidValue;
  if (attribute == reserved_current || attribute == used_current) return InvalidValue;
  if (attribute > release_threshold && load<std::uint64_t>(value) != 0) return InvalidValue;
  std::memcpy(setting, value, size_of(attribute));
  return Success;
}

Error hipMemPoolGetAccess(Caller& caller, Access* access, Handle handle, const MemoryLocation* location) {
  Pool* pool = pools(caller).find(handle);
  if (pool == nullptr || location == nullptr || !is_device(caller, *location)) return InvalidValue;
  return answer(access, location->id == pool->device ? Access::read_write : pool->access[location->id]);
}

Error hipMemPoolSetAccess(Caller& caller, Handle handle, const AccessDescription* descriptions, std::uint64_t count) {
  Pool* pool = pools(caller).find(handle);
  if (pool == nullptr || descriptions == nullptr) return InvalidValue;
  for (const AccessDescription& description : std::span(descriptions, count)) {
    if (!is_valid(caller, description)) return InvalidValue;
    pool->access[description.location.id] = description.flags;
  }
  return Success;
}

Error hipDeviceGetGraphMemAttribute(Caller& caller, int device, GraphMemoryAttribute attribute, std::uint64_t* value) {
  if (!caller.runtime.has_device(device)) return InvalidDevice;
  const std::uint64_t* counter = counter_of(pools_of(caller, device).graph_usage, attribute);
  return counter != nullptr ? answer(value, *counter) : InvalidValue;
}

Error hipDeviceSetGraphMemAttribute(Caller& caller, int device, GraphMemoryAttribute attribute,
                                    const std::uint64_t* value) {
  if (!caller.runtime.has_device(device)) return InvalidDevice;
  const bool is_mark = attribute == GraphMemoryAttribute::used_high || attribute == GraphMemoryAttribute::reserved_high;
  if (!is_mark || value == nullptr || *value != 0) return InvalidValue;
  return answer(counter_of(pools_of(caller, device).graph_usage, attribute), 0);
}

Error hipDeviceGraphMemTrim(Caller& caller, int device) {
  if (!caller.runtime.has_device(device)) return InvalidDevice;
  release_unused_graph_blocks(caller);
  pools_of(caller, device).graph_usage.trim_to(0);
  return Success;
}

}  // namespace hiptape::calls
