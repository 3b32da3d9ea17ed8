// The vocabulary for raw memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

namespace hiptape {

using Word = std::uint64_t;
using Address = std::uint64_t;  // On the host or on a device.
using Nanoseconds = std::int64_t;
using Bytes = std::span<const std::byte>;
using MutableBytes = std::span<std::byte>;

inline constexpr std::uint64_t kKiB = 1024;
inline constexpr std::uint64_t kMiB = kKiB * kKiB;
inline constexpr std::uint64_t kGiB = kKiB * kMiB;
inline constexpr std::uint64_t kPageSize = 4 * kKiB;

inline constexpr Nanoseconds kMicrosecond = 1000;
inline constexpr Nanoseconds kMillisecond = 1000 * kMicrosecond;
inline constexpr Nanoseconds kSecond = 1000 * kMillisecond;

constexpr std::uint64_t divide_up(std::uint64_t value, std::uint64_t step) {
  return value / step + (value % step != 0 ? 1 : 0);
}
constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t step) { return divide_up(value, step) * step; }
constexpr std::uint64_t round_down(std::uint64_t value, std::uint64_t step) { return value / step * step; }

// Whether [offset, offset + size) lies within [0, total). Cannot overflow.
constexpr bool fits(std::uint64_t offset, std::uint64_t size, std::uint64_t total) {
  return offset <= total && size <= total - offset;
}

template <class T = std::byte>
T* pointer_to(Address address) {
  return reinterpret_cast<T*>(address);
}

template <class T>
Address address_of(T* pointer) {
  return reinterpret_cast<Address>(pointer);
}

template <class T>
T load(const void* source) {
  T value;
  std::memcpy(&value, source, sizeof value);
  return value;
}

template <class T>
void store(void* target, const T& value) {
  std::memcpy(target, &value, sizeof value);
}

template <class T>
Bytes bytes_of(const T& object) {
  return std::as_bytes(std::span(&object, 1));
}

inline Bytes text_bytes(std::string_view text) { return std::as_bytes(std::span(text)); }
inline std::string_view as_text(Bytes bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

}  // namespace hiptape
