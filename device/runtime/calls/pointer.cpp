// Questions about pointers.
#include "device/runtime/calls/handlers.hpp"

namespace hiptape::calls {
namespace {

constexpr int kInvalidDevice = -2;
constexpr std::uint32_t kReadWriteAccess = 3;

Address device_address(const Place& place) {
  return place.allocation->mirror != 0 ? place.allocation->mirror + place.offset() : place.address;
}

}  // namespace

Error hipHostGetDevicePointer(Caller& caller, Address* device_pointer, Address host_pointer, std::uint32_t flags) {
  const Place place = caller.runtime.memory.locate(host_pointer);
  if (device_pointer == nullptr || flags != 0 || place.is_pageable()) return InvalidValue;
  if (const Address chosen = caller.chosen(device_pointer); chosen != 0 && chosen != device_address(place)) {
    caller.runtime.memory.add_mirror(*place.allocation, chosen - place.offset());
  }
  return answer(device_pointer, device_address(place));
}

Error hipHostGetFlags(Caller& caller, std::uint32_t* flags, Address pointer) {
  const Allocation* allocation = caller.runtime.memory.locate(pointer).allocation;
  return allocation != nullptr && allocation->kind == MemoryKind::pinned ? answer(flags, allocation->flags)
                                                                         : InvalidValue;
}

Error hipMemGetAddressRange(Caller& caller, Address* base, std::uint64_t* size, Address pointer) {
  const Place place = caller.runtime.memory.locate(pointer);
  if (place.is_pageable()) return NotFound;
  answer_if_asked(base, pointer - place.offset());
  answer_if_asked(size, place.allocation->size);
  return Success;
}

Error hipMemPtrGetInfo(Caller& caller, Address pointer, std::uint64_t* size) {
  const Allocation* allocation = caller.runtime.memory.locate(pointer).allocation;
  if (pointer == 0) return answer(size, 0);
  return allocation != nullptr ? answer(size, allocation->size) : InvalidValue;
}

Error hipPointerGetAttributes(Caller& caller, PointerAttributes* attributes, Address pointer) {
  const Runtime& runtime = caller.runtime;
  if (attributes == nullptr || (pointer == 0 && runtime.is_before(7))) return InvalidValue;
  const MemoryTypeNumbers types = memory_type_numbers(runtime.options.version);
  const Place place = runtime.memory.locate(pointer);
  if (place.is_pageable()) {
    return runtime.is_before(6) ? InvalidValue : answer(attributes, {types.unregistered, kInvalidDevice, 0, 0, 0, 0});
  }
  const Allocation& allocation = *place.allocation;
  const bool managed = allocation.kind == MemoryKind::managed;
  const std::int32_t unmanaged_type = place.is_on_host() ? types.host : types.device;
  return answer(attributes, {.type = managed ? types.managed : unmanaged_type,
                             .device = allocation.device,
                             .devicePointer = device_address(place),
                             .hostPointer = place.is_on_host() ? place.address : 0,
                             .isManaged = managed ? 1 : 0,
                             .allocationFlags = allocation.flags});
}

Error hipPointerSetAttribute(Caller& caller, const std::uint8_t* value, PointerAttribute attribute, Address pointer) {
  if (value == nullptr || pointer == 0 || attribute != PointerAttribute::sync_memops) return InvalidValue;
  Allocation* allocation = caller.runtime.memory.locate(pointer).allocation;
  return allocation != nullptr ? answer(&allocation->syncs_memops, *value != 0) : InvalidDevicePointer;
}

Error hipPointerGetAttribute(Caller& caller, std::uint8_t* data, PointerAttribute attribute, Address pointer) {
  if (data == nullptr || pointer == 0) return InvalidValue;
  const Place place = caller.runtime.memory.locate(pointer);
  if (place.is_pageable()) return InvalidValue;
  const Allocation& allocation = *place.allocation;
  const MemoryTypeNumbers types = memory_type_numbers(caller.runtime.options.version);
  const auto give = [&](auto value) {
    const Word word = to_word(value);
    std::memcpy(data, &word, size_of(attribute));
    return Success;
  };
  using enum PointerAttribute;
  switch (attribute) {
    case memory_type: return give(place.is_on_host() ? types.host : types.device);
    case device_pointer: return give(device_address(place));
    case host_pointer: return place.is_on_host() ? give(place.address) : InvalidValue;
    case sync_memops: return give(allocation.syncs_memops);
    case mapped: return give(true);
    case buffer_id: return give(allocation.serial);
    case is_managed: return give(allocation.kind == MemoryKind::managed);
    case device_ordinal: return give(allocation.device);
    case range_start: return give(pointer - place.offset());
    case range_size: return give(allocation.size);
    case access_flags: return give(kReadWriteAccess);
    default: return attribute >= context && attribute <= mempool_handle ? NotSupported : InvalidValue;
  }
}

}  // namespace hiptape::calls
