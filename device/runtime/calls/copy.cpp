#include <climits>

#include "device/runtime/allocating.hpp"
#include "device/runtime/calls/arrays.hpp"
#include "device/runtime/calls/transfers.hpp"
#include "device/runtime/queueing.hpp"

namespace hiptape::calls {
namespace {

using enum CopyKind;

// The pointers decide the direction; a wrong but legal kind is accepted.
Error copy_1d(Caller& caller, Address to, Address from, std::uint64_t size, CopyKind kind, Issue issue) {
  if (!issue.synchronous && !is_valid(kind)) return InvalidMemcpyDirection;
  Stream* stream = find_stream(caller, issue.stream);
  if (stream == nullptr) return ContextIsDestroyed;
  if (size == 0) return Success;
  if (to == 0 || from == 0) return InvalidValue;
  if (!is_valid(kind)) return InvalidMemcpyDirection;
  const Copy copy{caller.runtime.memory.locate(to), caller.runtime.memory.locate(from), {size}};
  const bool may_be_host_only = kind == host_to_host || kind == inferred || caller.profile().pageableMemoryAccess != 0;
  if (copy.to.is_pageable() && copy.from.is_pageable() && !may_be_host_only) return InvalidValue;
  return transfer(caller, *stream, copy, issue.synchronous);
}

// Here the kind counts: a side that it calls the device's must be a known allocation.
Error copy_region(Caller& caller, Stream& stream, const Copy& copy, CopyKind kind, Issue issue) {
  if (copy.extent.empty()) return Success;
  if (copy.extent.width > copy.to.pitch || copy.extent.width > copy.from.pitch) return InvalidPitchValue;
  if (copy.to.address == 0 || copy.from.address == 0) return InvalidValue;
  const bool on_device = kind == device_to_device || kind == device_to_device_no_cu;
  if (copy.to.is_pageable() && (on_device || kind == host_to_device)) return InvalidValue;
  if (copy.from.is_pageable() && (on_device || kind == device_to_host)) return InvalidValue;
  return transfer(caller, stream, copy, issue.synchronous);
}

Error copy_2d(Caller& caller, Address to, std::uint64_t to_pitch, Address from, std::uint64_t from_pitch,
              const Extent& extent, CopyKind kind, Issue issue) {
  if (!is_valid(kind)) return InvalidMemcpyDirection;
  Stream* stream = find_stream(caller, issue.stream);
  if (stream == nullptr) return InvalidValue;
  const Copy copy{pitched_place(caller, to, to_pitch, extent.height),
                  pitched_place(caller, from, from_pitch, extent.height), extent};
  return copy_region(caller, *stream, copy, kind, issue);
}

Error place_3d(Caller& caller, Handle array, const PitchedPointer& pointer, const Position& at, const Extent& extent,
               Place& place) {
  if ((array != Handle::null) == (pointer.ptr != 0)) return InvalidValue;
  if (array != Handle::null)
    return array_place(caller, array, {at.x * element_size(caller, array), at.y, at.z}, extent, place);
  if (pointer.pitch < pointer.xsize) return InvalidPitchValue;
  if (pointer.pitch >= INT_MAX || !fits(at.x, extent.width, pointer.pitch)) return InvalidValue;
  place = pitched_place(caller, pointer.ptr, pointer.pitch, pointer.ysize);
  place.address += at.z * place.slice + at.y * place.pitch + at.x;
  return Success;
}

Error copy_3d(Caller& caller, const Memcpy3DParams* params, Issue issue) {
  Stream* stream = find_stream(caller, issue.stream);
  if (params == nullptr || stream == nullptr) return InvalidValue;
  Copy copy{{}, {}, params->extent};
  HIPTAPE_TRY(widen_to_bytes(caller, params->srcArray, params->dstArray, copy.extent));
  HIPTAPE_TRY(place_3d(caller, params->srcArray, params->srcPtr, params->srcPos, copy.extent, copy.from));
  HIPTAPE_TRY(place_3d(caller, params->dstArray, params->dstPtr, params->dstPos, copy.extent, copy.to));
  if (!is_in_bounds(copy.from, copy.extent) || !is_in_bounds(copy.to, copy.extent)) return InvalidValue;
  return is_valid(params->kind) ? copy_region(caller, *stream, copy, params->kind, issue) : InvalidMemcpyDirection;
}

// `host_kind` is the direction that the call is for.
Error copy_symbol(Caller& caller, CopyKind host_kind, Address key, Address other, std::uint64_t size,
                  std::uint64_t offset, CopyKind kind, Issue issue) {
  // Some releases take hipMemcpyDefault too, so a model that follows one has to.
  const bool may_infer = kind == inferred && caller.runtime.options.follows;
  if (kind != host_kind && kind != device_to_device && kind != device_to_device_no_cu && !may_infer) {
    return InvalidMemcpyDirection;
  }
  Symbol* symbol = caller.runtime.program.symbol_at(key);
  if (symbol == nullptr) return InvalidSymbol;
  Allocation* storage = nullptr;
  HIPTAPE_TRY(place_symbol(caller, *symbol, storage));
  if (!fits(offset, size, storage->size)) return InvalidValue;
  const Address variable = storage->address + offset;
  return host_kind == host_to_device ? copy_1d(caller, variable, other, size, kind, issue)
                                     : copy_1d(caller, other, variable, size, kind, issue);
}

}  // namespace

Error hipMemcpy(Caller& caller, Address to, Address from, std::uint64_t size, CopyKind kind) {
  return copy_1d(caller, to, from, size, kind, kSynchronously);
}

Error hipMemcpyAsync(Caller& caller, Address to, Address from, std::uint64_t size, CopyKind kind, Handle stream) {
  return copy_1d(caller, to, from, size, kind, on(stream));
}

Error hipMemcpyWithStream(Caller& caller, Address to, Address from, std::uint64_t size, CopyKind kind, Handle stream) {
  return copy_1d(caller, to, from, size, kind, {stream, true});
}

Error hipMemcpyHtoD(Caller& caller, Address to, Address from, std::uint64_t size) {
  return hipMemcpy(caller, to, from, size, host_to_device);
}

Error hipMemcpyDtoH(Caller& caller, Address to, Address from, std::uint64_t size) {
  return hipMemcpy(caller, to, from, size, device_to_host);
}

Error hipMemcpyDtoD(Caller& caller, Address to, Address from, std::uint64_t size) {
  return hipMemcpy(caller, to, from, size, device_to_device);
}

Error hipMemcpyHtoDAsync(Caller& caller, Address to, Address from, std::uint64_t size, Handle stream) {
  return hipMemcpyAsync(caller, to, from, size, host_to_device, stream);
}

Error hipMemcpyDtoHAsync(Caller& caller, Address to, Address from, std::uint64_t size, Handle stream) {
  return hipMemcpyAsync(caller, to, from, size, device_to_host, stream);
}

Error hipMemcpyDtoDAsync(Caller& caller, Address to, Address from, std::uint64_t size, Handle stream) {
  return hipMemcpyAsync(caller, to, from, size, device_to_device, stream);
}

Error hipMemcpyPeer(Caller& caller, Address to, int to_device, Address from, int from_device, std::uint64_t size) {
  if (!caller.runtime.has_device(to_device) || !caller.runtime.has_device(from_device)) return InvalidDevice;
  return hipMemcpyDtoD(caller, to, from, size);
}

Error hipMemcpyPeerAsync(Caller& caller, Address to, int to_device, Address from, int from_device, std::uint64_t size,
                         Handle stream) {
  if (!caller.runtime.has_device(to_device) || !caller.runtime.has_device(from_device)) return InvalidDevice;
  return hipMemcpyDtoDAsync(caller, to, from, size, stream);
}

Error hipMemcpyToSymbol(Caller& caller, Address symbol, Address from, std::uint64_t size, std::uint64_t offset,
                        CopyKind kind) {
  return copy_symbol(caller, host_to_device, symbol, from, size, offset, kind, kSynchronously);
}

Error hipMemcpyToSymbolAsync(Caller& caller, Address symbol, Address from, std::uint64_t size, std::uint64_t offset,
                             CopyKind kind, Handle stream) {
  return copy_symbol(caller, host_to_device, symbol, from, size, offset, kind, on(stream));
}

Error hipMemcpyFromSymbol(Caller& caller, Address to, Address symbol, std::uint64_t size, std::uint64_t offset,
                          CopyKind kind) {
  return copy_symbol(caller, device_to_host, symbol, to, size, offset, kind, kSynchronously);
}

Error hipMemcpyFromSymbolAsync(Caller& caller, Address to, Address symbol, std::uint64_t size, std::uint64_t offset,
                               CopyKind kind, Handle stream) {
  return copy_symbol(caller, device_to_host, symbol, to, size, offset, kind, on(stream));
}

Error hipMemcpy2D(Caller& caller, Address to, std::uint64_t to_pitch, Address from, std::uint64_t from_pitch,
                  std::uint64_t width, std::uint64_t height, CopyKind kind) {
  return copy_2d(caller, to, to_pitch, from, from_pitch, {width, height}, kind, kSynchronously);
}

Error hipMemcpy2DAsync(Caller& caller, Address to, std::uint64_t to_pitch, Address from, std::uint64_t from_pitch,
                       std::uint64_t width, std::uint64_t height, CopyKind kind, Handle stream) {
  return copy_2d(caller, to, to_pitch, from, from_pitch, {width, height}, kind, on(stream));
}

Error hipMemcpy3D(Caller& caller, const Memcpy3DParams* params) { return copy_3d(caller, params, kSynchronously); }

Error hipMemcpy3DAsync(Caller& caller, const Memcpy3DParams* params, Handle stream) {
  return copy_3d(caller, params, on(stream));
}

}  // namespace hiptape::calls
