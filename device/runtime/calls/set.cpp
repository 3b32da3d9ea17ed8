#include "device/runtime/calls/transfers.hpp"
#include "device/runtime/queueing.hpp"

namespace hiptape::calls {
namespace {

// The extent's width counts elements.
template <class Element>
Error set(Caller& caller, const Place& place, Element value, Extent extent, Issue issue) {
  Stream* stream = find_stream(caller, issue.stream);
  if (stream == nullptr) return ContextIsDestroyed;
  if (extent.empty()) return Success;
  if (__builtin_mul_overflow(extent.width, sizeof value, &extent.width)) return InvalidValue;
  const std::uint32_t pattern = value * (UINT32_MAX / std::numeric_limits<Element>::max());
  return transfer(caller, *stream, Fill{place, extent, pattern, sizeof value}, issue.synchronous);
}

template <class Element>
Error set_1d(Caller& caller, Address to, Element value, std::uint64_t count, Issue issue) {
  return set(caller, caller.runtime.memory.locate(to), value, {count}, issue);
}

// Here the extent's width counts bytes.
template <class Element>
Error set_rows(Caller& caller, const PitchedPointer& to, Element value, const Extent& extent, Issue issue) {
  const Place place = pitched_place(caller, to.ptr, to.pitch, to.ysize);
  const bool too_high = !place.is_pageable() && place.allocation->rows != 0 && extent.height > place.allocation->rows;
  if (!extent.empty() && (too_high || extent.width > to.pitch)) return InvalidValue;
  if (extent.width % sizeof value != 0 || to.pitch % sizeof value != 0) return InvalidValue;
  return set(caller, place, value, {extent.width / sizeof value, extent.height, extent.depth}, issue);
}

Error set_3d(Caller& caller, const PitchedPointer& to, int value, const Extent& extent, Issue issue) {
  return set_rows(caller, to, static_cast<std::uint8_t>(value), extent, issue);
}

}  // namespace

Error hipMemset(Caller& caller, Address to, int value, std::uint64_t size) {
  return set_1d(caller, to, static_cast<std::uint8_t>(value), size, kSynchronously);
}

Error hipMemsetAsync(Caller& caller, Address to, int value, std::uint64_t size, Handle stream) {
  return set_1d(caller, to, static_cast<std::uint8_t>(value), size, on(stream));
}

Error hipMemsetD8(Caller& caller, Address to, std::uint8_t value, std::uint64_t count) {
  return set_1d(caller, to, value, count, kSynchronously);
}

Error hipMemsetD8Async(Caller& caller, Address to, std::uint8_t value, std::uint64_t count, Handle stream) {
  return set_1d(caller, to, value, count, on(stream));
}

Error hipMemsetD16(Caller& caller, Address to, std::uint16_t value, std::uint64_t count) {
  return set_1d(caller, to, value, count, kSynchronously);
}

Error hipMemsetD16Async(Caller& caller, Address to, std::uint16_t value, std::uint64_t count, Handle stream) {
  return set_1d(caller, to, value, count, on(stream));
}

Error hipMemsetD32(Caller& caller, Address to, int value, std::uint64_t count) {
  return set_1d(caller, to, static_cast<std::uint32_t>(value), count, kSynchronously);
}

Error hipMemsetD32Async(Caller& caller, Address to, int value, std::uint64_t count, Handle stream) {
  return set_1d(caller, to, static_cast<std::uint32_t>(value), count, on(stream));
}

Error hipMemset2D(Caller& caller, Address to, std::uint64_t pitch, int value, std::uint64_t width,
                  std::uint64_t height) {
  return set_3d(caller, {to, pitch, width, height}, value, {width, height}, kSynchronously);
}

Error hipMemset2DAsync(Caller& caller, Address to, std::uint64_t pitch, int value, std::uint64_t width,
                       std::uint64_t height, Handle stream) {
  return set_3d(caller, {to, pitch, width, height}, value, {width, height}, on(stream));
}

Error hipMemset3D(Caller& caller, PitchedPointer to, int value, Extent extent) {
  return set_3d(caller, to, value, extent, kSynchronously);
}

Error hipMemset3DAsync(Caller& caller, PitchedPointer to, int value, Extent extent, Handle stream) {
  return set_3d(caller, to, value, extent, on(stream));
}

// Unlike CUDA's, these take the width in bytes.
Error hipMemsetD2D8(Caller& caller, Address to, std::uint64_t pitch, std::uint8_t value, std::uint64_t width,
                    std::uint64_t height) {
  return set_rows(caller, {to, pitch, width, height}, value, {width, height}, kSynchronously);
}

Error hipMemsetD2D8Async(Caller& caller, Address to, std::uint64_t pitch, std::uint8_t value, std::uint64_t width,
                         std::uint64_t height, Handle stream) {
  return set_rows(caller, {to, pitch, width, height}, value, {width, height}, on(stream));
}

Error hipMemsetD2D16(Caller& caller, Address to, std::uint64_t pitch, std::uint16_t value, std::uint64_t width,
                     std::uint64_t height) {
  return set_rows(caller, {to, pitch, width, height}, value, {width, height}, kSynchronously);
}

Error hipMemsetD2D16Async(Caller& caller, Address to, std::uint64_t pitch, std::uint16_t value, std::uint64_t width,
                          std::uint64_t height, Handle stream) {
  return set_rows(caller, {to, pitch, width, height}, value, {width, height}, on(stream));
}

Error hipMemsetD2D32(Caller& caller, Address to, std::uint64_t pitch, std::uint32_t value, std::uint64_t width,
                     std::uint64_t height) {
  return set_rows(caller, {to, pitch, width, height}, value, {width, height}, kSynchronously);
}

Error hipMemsetD2D32Async(Caller& caller, Address to, std::uint64_t pitch, std::uint32_t value, std::uint64_t width,
                          std::uint64_t height, Handle stream) {
  return set_rows(caller, {to, pitch, width, height}, value, {width, height}, on(stream));
}

}  // namespace hiptape::calls
