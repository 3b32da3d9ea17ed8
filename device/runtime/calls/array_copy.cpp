// Copies that may have an array on either side: the driver-style ones, and those named for arrays.
#include <climits>

#include "device/runtime/allocating.hpp"
#include "device/runtime/calls/arrays.hpp"
#include "device/runtime/calls/transfers.hpp"
#include "device/runtime/queueing.hpp"

namespace hiptape::calls {
namespace {

// One side of a copy, as the program gives it.
struct Side {
  bool is_array = false;
  Word source = 0;  // A handle or an address.
  Position at = {};
  std::uint64_t pitch = 0, rows = 0;  // 0: those of the extent.
  bool is_on_device = false;
};

Side in_array(Handle array, std::uint64_t x, std::uint64_t y = 0) { return {true, to_word(array), {x, y}}; }
Side in_memory(Address pointer, std::uint64_t pitch = 0) { return {.source = pointer, .pitch = pitch}; }
Side on_device(Address pointer) { return {.source = pointer, .is_on_device = true}; }

Error find_place(Caller& caller, const Side& side, const Extent& extent, Place& place) {
  if (side.is_array) return array_place(caller, Handle{side.source}, side.at, extent, place);
  const std::uint64_t pitch = side.pitch != 0 ? side.pitch : extent.width;
  const std::uint64_t rows = side.rows != 0 ? side.rows : extent.height;
  if (side.source == 0 || pitch >= INT_MAX || std::max({rows, side.at.y, side.at.z}) >= INT_MAX) return InvalidValue;
  if (!fits(side.at.x, extent.width, pitch)) return InvalidValue;
  place = pitched_place(caller, side.source, pitch, rows);
  place.address += side.at.z * place.slice + side.at.y * pitch + side.at.x;
  return is_in_bounds(place, extent) && !(side.is_on_device && place.is_pageable()) ? Success : InvalidValue;
}

Error find_places(Caller& caller, const Side& to, const Side& from, Copy& copy) {
  if (copy.extent.empty()) return Success;
  HIPTAPE_TRY(find_place(caller, from, copy.extent, copy.from));
  return find_place(caller, to, copy.extent, copy.to);
}

Error issue_copy(Caller& caller, const Copy& copy, Issue issue) {
  Stream* stream = find_stream(caller, issue.stream);
  if (stream == nullptr) return ContextIsDestroyed;
  return copy.extent.empty() ? Success : transfer(caller, *stream, copy, issue.synchronous);
}

Error copy_sides(Caller& caller, const Side& to, const Side& from, const Extent& extent, Issue issue) {
  Copy copy{{}, {}, extent};
  HIPTAPE_TRY(find_places(caller, to, from, copy));
  return issue_copy(caller, copy, issue);
}

Error copy_rows(Caller& caller, const Side& to, const Side& from, const Extent& extent, CopyKind kind, Issue issue) {
  if (!is_valid(kind)) return InvalidMemcpyDirection;
  if (find_stream(caller, issue.stream) == nullptr) return InvalidValue;
  for (const Side& side : {from, to}) {
    if (side.source == 0) return side.is_array ? InvalidHandle : InvalidValue;
    if (!side.is_array && side.pitch < std::max<std::uint64_t>(extent.width, 1)) return InvalidPitchValue;
  }
  return copy_sides(caller, to, from, extent, issue);
}

// HIP makes a rectangle of `size`: that share of the array's width, by that share of its height. So only a copy of a
// whole array moves all the bytes.
Error copy_share(Caller& caller, const Side& to, const Side& from, std::uint64_t size, CopyKind kind) {
  const Handle handle{to.is_array ? to.source : from.source};
  const Array* array = find_array(caller, handle);
  if (array == nullptr) return InvalidValue;
  if (!is_valid(kind)) return InvalidMemcpyDirection;
  const std::uint64_t element = element_size(caller, handle);
  const Extent extent{round_down(size / std::max<std::uint64_t>(array->shape.Height, 1), element),
                      size / array->shape.Width / element};
  return copy_sides(caller, to, from, extent, kSynchronously);
}

// A memory type that HIP does not take here gives a null address.
Side side_of(Caller& caller, const DriverCopy3D::Side& given) {
  const MemoryTypeNumbers types = memory_type_numbers(caller.runtime.options.version);
  const std::int32_t type = given.MemoryType;
  Side side{type == types.array, 0, {given.XInBytes, given.Y, given.Z}, given.Pitch, given.Height,
            type == types.device};
  if (type == types.array) side.source = to_word(given.Array);
  if (type == types.host) side.source = given.Host;
  if (type == types.device || type == types.unified) side.source = given.Device;
  return side;
}

Error copy_3d(Caller& caller, const DriverCopy3D& params, Issue issue) {
  Copy copy;
  HIPTAPE_TRY(describe_copy(caller, params, copy));
  return issue_copy(caller, copy, issue);
}

Error copy_2d(Caller& caller, const DriverCopy2D* params, Issue issue) {
  if (params == nullptr) return InvalidValue;
  const auto deepened = [](const DriverCopy2D::Side& side) {
    return DriverCopy3D::Side{side.XInBytes, side.Y,      0,          0,          side.MemoryType,
                              side.Host,     side.Device, side.Array, side.Pitch, 0};
  };
  return copy_3d(caller, {deepened(params->src), deepened(params->dst), params->WidthInBytes, params->Height, 1},
                 issue);
}

}  // namespace

Error describe_copy(Caller& caller, const DriverCopy3D& params, Copy& copy) {
  copy.extent = {params.WidthInBytes, params.Height, params.Depth};
  return find_places(caller, side_of(caller, params.dst), side_of(caller, params.src), copy);
}

DriverCopy3D widened(const OldDriverCopy3D& params) {
  const auto wide = [](const OldDriverCopy3D::Side& side) {
    return DriverCopy3D::Side{side.XInBytes, side.Y,      side.Z,     side.LOD,   side.MemoryType,
                              side.Host,     side.Device, side.Array, side.Pitch, side.Height};
  };
  return {wide(params.src), wide(params.dst), params.WidthInBytes, params.Height, params.Depth};
}

Error hipDrvMemcpy3D(Caller& caller, const DriverCopy3D* params) {
  return params != nullptr ? copy_3d(caller, *params, kSynchronously) : InvalidValue;
}

Error hipDrvMemcpy3DAsync(Caller& caller, const DriverCopy3D* params, Handle stream) {
  return params != nullptr ? copy_3d(caller, *params, on(stream)) : InvalidValue;
}

Error hipDrvMemcpy3D_v5(Caller& caller, const OldDriverCopy3D* params) {
  return params != nullptr ? copy_3d(caller, widened(*params), kSynchronously) : InvalidValue;
}

Error hipDrvMemcpy3DAsync_v5(Caller& caller, const OldDriverCopy3D* params, Handle stream) {
  return params != nullptr ? copy_3d(caller, widened(*params), on(stream)) : InvalidValue;
}

Error hipMemcpyParam2D(Caller& caller, const DriverCopy2D* params) { return copy_2d(caller, params, kSynchronously); }
Error hipDrvMemcpy2DUnaligned(Caller& caller, const DriverCopy2D* params) { return hipMemcpyParam2D(caller, params); }

Error hipMemcpyParam2DAsync(Caller& caller, const DriverCopy2D* params, Handle stream) {
  return copy_2d(caller, params, on(stream));
}

Error hipMemcpy2DToArray(Caller& caller, Handle to, std::uint64_t x, std::uint64_t y, Address from, std::uint64_t pitch,
                         std::uint64_t width, std::uint64_t height, CopyKind kind) {
  return copy_rows(caller, in_array(to, x, y), in_memory(from, pitch), {width, height}, kind, kSynchronously);
}

Error hipMemcpy2DToArrayAsync(Caller& caller, Handle to, std::uint64_t x, std::uint64_t y, Address from,
                              std::uint64_t pitch, std::uint64_t width, std::uint64_t height, CopyKind kind,
                              Handle stream) {
  return copy_rows(caller, in_array(to, x, y), in_memory(from, pitch), {width, height}, kind, on(stream));
}

Error hipMemcpy2DFromArray(Caller& caller, Address to, std::uint64_t pitch, Handle from, std::uint64_t x,
                           std::uint64_t y, std::uint64_t width, std::uint64_t height, CopyKind kind) {
  return copy_rows(caller, in_memory(to, pitch), in_array(from, x, y), {width, height}, kind, kSynchronously);
}

Error hipMemcpy2DFromArrayAsync(Caller& caller, Address to, std::uint64_t pitch, Handle from, std::uint64_t x,
                                std::uint64_t y, std::uint64_t width, std::uint64_t height, CopyKind kind,
                                Handle stream) {
  return copy_rows(caller, in_memory(to, pitch), in_array(from, x, y), {width, height}, kind, on(stream));
}

Error hipMemcpy2DArrayToArray(Caller& caller, Handle to, std::uint64_t to_x, std::uint64_t to_y, Handle from,
                              std::uint64_t from_x, std::uint64_t from_y, std::uint64_t width, std::uint64_t height,
                              CopyKind kind) {
  return copy_rows(caller, in_array(to, to_x, to_y), in_array(from, from_x, from_y), {width, height}, kind,
                   kSynchronously);
}

Error hipMemcpyToArray(Caller& caller, Handle to, std::uint64_t x, std::uint64_t y, Address from, std::uint64_t size,
                       CopyKind kind) {
  return copy_share(caller, in_array(to, x, y), in_memory(from), size, kind);
}

Error hipMemcpyFromArray(Caller& caller, Address to, Handle from, std::uint64_t x, std::uint64_t y, std::uint64_t size,
                         CopyKind kind) {
  return copy_share(caller, in_memory(to), in_array(from, x, y), size, kind);
}

Error hipMemcpyHtoA(Caller& caller, Handle to, std::uint64_t offset, Address from, std::uint64_t size) {
  return copy_sides(caller, in_array(to, offset), in_memory(from), {size}, kSynchronously);
}

Error hipMemcpyHtoAAsync(Caller& caller, Handle to, std::uint64_t offset, Address from, std::uint64_t size,
                         Handle stream) {
  return copy_sides(caller, in_array(to, offset), in_memory(from), {size}, on(stream));
}

Error hipMemcpyAtoH(Caller& caller, Address to, Handle from, std::uint64_t offset, std::uint64_t size) {
  return copy_sides(caller, in_memory(to), in_array(from, offset), {size}, kSynchronously);
}

Error hipMemcpyAtoHAsync(Caller& caller, Address to, Handle from, std::uint64_t offset, std::uint64_t size,
                         Handle stream) {
  return copy_sides(caller, in_memory(to), in_array(from, offset), {size}, on(stream));
}

Error hipMemcpyDtoA(Caller& caller, Handle to, std::uint64_t offset, Address from, std::uint64_t size) {
  return copy_sides(caller, in_array(to, offset), on_device(from), {size}, kSynchronously);
}

Error hipMemcpyAtoD(Caller& caller, Address to, Handle from, std::uint64_t offset, std::uint64_t size) {
  return copy_sides(caller, on_device(to), in_array(from, offset), {size}, kSynchronously);
}

Error hipMemcpyAtoA(Caller& caller, Handle to, std::uint64_t to_offset, Handle from, std::uint64_t from_offset,
                    std::uint64_t size) {
  return copy_sides(caller, in_array(to, to_offset), in_array(from, from_offset), {size}, kSynchronously);
}

}  // namespace hiptape::calls
