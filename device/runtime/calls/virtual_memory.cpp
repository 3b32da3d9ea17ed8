// The real runtime trusts most of these arguments, and corrupts its state when they are wrong. Here they are refused.
#include "device/runtime/allocating.hpp"
#include "device/runtime/calls/handlers.hpp"
#include "device/runtime/pools.hpp"

namespace hiptape::calls {
namespace {

Registry<PhysicalMemory>& physical(const Caller& caller) { return caller.runtime.pools->physical; }

// The device that valid properties name.
std::optional<int> device_of(const Caller& caller, const AllocationProperties* properties) {
  if (properties == nullptr) return std::nullopt;
  const auto old = load<OldAllocationProperties>(properties);
  const bool is_old = caller.runtime.is_before(5, 3);
  const MemoryLocation location = is_old ? old.location : properties->location;
  if ((is_old ? old.type : properties->type) != kPinnedAllocation || !is_device(caller, location)) return std::nullopt;
  return location.id;
}

bool is_granular(const Caller& caller, std::uint64_t value) { return value % caller.engine().granularity() == 0; }

Reservation* reservation_at(const Caller& caller, Address address) {
  const Allocation* allocation = caller.runtime.memory.locate(address).allocation;
  return allocation != nullptr ? allocation->reservation.get() : nullptr;
}

std::vector<Reservation::Mappings::iterator> mappings_at(const Caller& caller, Address address, std::uint64_t size) {
  Reservation* reservation = reservation_at(caller, address);
  if (reservation == nullptr) return {};
  return reservation->covering(address, size);
}

// None unless the range is made of whole mappings.
std::vector<Reservation::Mappings::iterator> whole_mappings(const Caller& caller, Address address, std::uint64_t size) {
  auto found = mappings_at(caller, address, size);
  if (found.empty() || found.front()->first != address) return {};
  if (found.back()->first + found.back()->second.size != address + size) return {};
  return found;
}

}  // namespace

Error hipMemGetAllocationGranularity(Caller& caller, std::uint64_t* granularity, const AllocationProperties* properties,
                                     int option) {
  if (!device_of(caller, properties) || option < 0 || option > 1) return InvalidValue;
  return answer(granularity, caller.engine().granularity());
}

// The address that the program asks for is only a hint.
Error hipMemAddressReserve(Caller& caller, Address* pointer, std::uint64_t size, std::uint64_t alignment, Address,
                           std::uint64_t flags) {
  if (pointer == nullptr || flags != 0) return InvalidValue;
  if (size == 0 || !is_granular(caller, size) || std::popcount(alignment) > 1) return OutOfMemory;
  Address wanted = caller.chosen(pointer);
  if (wanted == 0) wanted = caller.runtime.memory.propose(size, std::max(alignment, caller.engine().granularity()));
  if (wanted == 0) return OutOfMemory;
  const Allocation request{.size = size,
                           .device = caller.thread.device,
                           .reservation = std::make_shared<Reservation>(Reservation{alignment})};
  const auto back = [&](Allocation& allocation) { return caller.engine().allocate(allocation); };
  return allocate_with(caller, request, wanted, back, pointer);
}

Error hipMemAddressFree(Caller& caller, Address pointer, std::uint64_t size) {
  Allocation* allocation = caller.runtime.memory.locate(pointer).allocation;
  if (allocation == nullptr || !allocation->reservation || allocation->address != pointer || allocation->size != size) {
    return InvalidValue;
  }
  return allocation->reservation->mappings.empty() ? release(caller, *allocation) : InvalidValue;
}

Error hipMemCreate(Caller& caller, Handle* handle, std::uint64_t size, const AllocationProperties* properties,
                   std::uint64_t flags) {
  const std::optional<int> device = device_of(caller, properties);
  if (handle == nullptr || size == 0 || flags != 0 || !device || !is_granular(caller, size)) return InvalidValue;
  const bool is_foreign_type = properties->requestedHandleType > kFileDescriptorHandle;
  if (is_foreign_type && !caller.runtime.is_before(6) && !caller.call.following) return NotSupported;
  auto memory =
      std::make_shared<PhysicalMemory>(PhysicalMemory{.device = *device, .size = size, .properties = *properties});
  HIPTAPE_TRY(caller.engine().create(*memory));
  caller.publish(physical(caller), std::move(memory), handle);
  return Success;
}

Error hipMemRelease(Caller& caller, Handle handle) {
  PhysicalMemory* memory = physical(caller).find(handle);
  if (memory == nullptr || memory->references == 0) return InvalidValue;
  --memory->references;
  return release_if_unused(caller, *memory);
}

Error hipMemRetainAllocationHandle(Caller& caller, Handle* handle, Address address) {
  const auto mappings = mappings_at(caller, address, 1);
  if (handle == nullptr || mappings.empty()) return InvalidValue;
  PhysicalMemory& memory = *mappings.front()->second.memory;
  ++memory.references;
  return answer(handle, memory.handle);
}

Error hipMemGetAllocationPropertiesFromHandle(Caller& caller, AllocationProperties* properties, Handle handle) {
  const PhysicalMemory* memory = physical(caller).find(handle);
  return memory != nullptr ? answer(properties, memory->properties) : InvalidValue;
}

Error hipMemMap(Caller& caller, Address address, std::uint64_t size, std::uint64_t offset, Handle handle,
                std::uint64_t flags) {
  const std::shared_ptr<PhysicalMemory> memory = physical(caller).share(handle);
  const Place place = caller.runtime.memory.locate(address);
  if (!memory || size == 0 || size > memory->size || offset != 0 || flags != 0) return InvalidValue;
  if (place.is_pageable() || !place.allocation->reservation) return InvalidValue;
  if (!is_granular(caller, address) || !is_granular(caller, size)) return InvalidValue;
  if (!fits(place.offset(), size, place.allocation->size)) return InvalidValue;

  Reservation::Mappings& mappings = place.allocation->reservation->mappings;
  const auto after = mappings.lower_bound(address + size);
  if (after != mappings.begin() && std::prev(after)->first + std::prev(after)->second.size > address) {
    return InvalidValue;
  }
  HIPTAPE_TRY(caller.engine().map(*memory, address, size));
  ++memory->mappings;
  mappings.emplace(address, Reservation::Mapping{size, memory});
  return Success;
}

Error hipMemUnmap(Caller& caller, Address address, std::uint64_t size) {
  const auto before = whole_mappings(caller, address, size);
  if (before.empty()) return InvalidValue;
  for (int device = 0; caller.runtime.has_device(device); ++device) caller.engine().finish(caller, device);
  for (const auto mapping : whole_mappings(caller, address, size)) {
    HIPTAPE_TRY(unmap(caller, *reservation_at(caller, address), mapping));
  }
  return Success;
}

Error hipMemGetAccess(Caller& caller, std::uint64_t* flags, const MemoryLocation* location, Address address) {
  const auto mappings = mappings_at(caller, address, 1);
  if (location == nullptr || !is_device(caller, *location) || mappings.empty()) return InvalidValue;
  return answer(flags, to_word(mappings.front()->second.access[location->id]));
}

Error hipMemSetAccess(Caller& caller, Address address, std::uint64_t size, const AccessDescription* descriptions,
                      std::uint64_t count) {
  const auto mappings = whole_mappings(caller, address, size);
  if (mappings.empty() || descriptions == nullptr || count == 0) return InvalidValue;
  for (const AccessDescription& description : std::span(descriptions, count)) {
    if (!is_valid(caller, description)) return InvalidValue;
    HIPTAPE_TRY(caller.engine().set_access(address, size, description));
    for (const auto mapping : mappings) mapping->second.access[description.location.id] = description.flags;
  }
  return Success;
}

// ROCm has no sparse arrays.
Error hipMemMapArrayAsync(Caller&, void* mappings, std::uint32_t count, Handle) {
  return mappings == nullptr || count == 0 ? InvalidValue : NotSupported;
}

}  // namespace hiptape::calls
