// The initial values of matrices, as hipblaslt-bench defines them. The fill kernel and the host both run this code.
// It uses only correctly rounded operations, and spells out each FMA, so every CPU and GPU gives the same bits.
#pragma once

#include <cstdint>

#include "kernels/data_type.hpp"
#include "kernels/layout.hpp"

namespace hiptape::kernels {

enum class Initialization : std::int32_t {
  kHpl,
  kRandInt,
  kTrigFloat,
  kSpecial,
  kZero,
  kUniform01,
  kUniformLowPrecision,
  kIntegerExact,
  kFp16AccumulatorProbe,
};

enum class Role : std::int32_t { kA, kB, kC };
enum class Order : std::int32_t { kColumnMajor, kSwizzled };

constexpr std::uint32_t pseudo_random(std::int64_t offset) {
  std::uint64_t state = 1664525 * static_cast<std::uint64_t>(offset) + 1013904223;
  for (int round = 0; round < 3; ++round) state ^= state << 13 ^ state >> 17 ^ state << 5;
  return static_cast<std::uint32_t>(state);
}

/// sin(radians + quarter_turns * pi / 2), to within 1e-14. The maths libraries differ in their last bits; this does
/// not.
__host__ __device__ inline double portable_sin(std::uint64_t radians, std::uint64_t quarter_turns) {
  // The angle in units of 2^-64 turn, so that wrapping reduces it.
  constexpr auto kTurnsPerRadian = __uint128_t{0x28be60db9391054a} << 64 | 0x7f09d5f47d4d3770;  // Times 2^128.
  const std::uint64_t angle = static_cast<std::uint64_t>(radians * kTurnsPerRadian >> 64) + (quarter_turns << 62);
  const double x = static_cast<double>(static_cast<std::int64_t>(angle)) * (6.283185307179586 * 0x1p-64);
  double series = 1;
  for (int n = 28; n > 0; n -= 2) series = ::fma(-(x * x) / (n * (n + 1)), series, 1.0);
  return x * series;
}

/// Says what a buffer holds at first.
struct Contents {
  Layout layout;  ///< Before any swizzling.
  DataType type;
  Initialization initialization;
  Role role;
  Order order;

  /// The number of elements in the buffer.
  constexpr std::int64_t size() const {
    if (order == Order::kColumnMajor || layout.span() == 0) return layout.span();
    return swizzle().size(layout.columns) * (layout.stride == 0 ? 1 : layout.batches);
  }

  constexpr Swizzle swizzle() const { return {size_of(type), layout.rows}; }

  /// The value at an offset of the unswizzled matrices, before it is rounded to `type`.
  __host__ __device__ double value(std::int64_t offset) const {
    const std::uint32_t random = pseudo_random(offset);
    const auto uniform = [=] { return random / 4294967295.0; };
    const auto checkered = [&](std::uint32_t magnitude, double shift) {
      const double value = magnitude + shift;
      if (role != Role::kB) return value;
      const Position at = position(offset);
      return (at.row + at.column) % 2 == 0 ? -value : value;
    };
    switch (initialization) {
      case Initialization::kHpl: return type == DataType::kI8 ? ::fma(2.0, uniform(), -1.0) : uniform() - 0.5;
      case Initialization::kRandInt:
        if (size_of(type) == 2) return checkered(random % 5, -2);
        return checkered(type == DataType::kI8 ? random % 3 : random % 10, 1);
      case Initialization::kTrigFloat: {
        const Position at = position(offset);
        const std::int64_t radians = at.row + layout.rows * (at.column + layout.columns * at.batch);
        return portable_sin(static_cast<std::uint64_t>(radians), role == Role::kB ? 1 : 0);
      }
      case Initialization::kSpecial:
        return role == Role::kA ? 65280 : role == Role::kB ? 0x1p-14 - 0x1p-22 : random % 10 + 1;
      case Initialization::kUniform01: return uniform();
      case Initialization::kUniformLowPrecision: return ::fma(12.0, uniform(), -6.0);
      case Initialization::kIntegerExact:
        return checkered((role == Role::kB ? pseudo_random(offset + 1000003) : random) % 3, 0);
      case Initialization::kFp16AccumulatorProbe:
        return role == Role::kA ? 65504 : role == Role::kC ? 0 : position(offset).row % 2 == 0 ? 2 : -2;
      case Initialization::kZero: break;
    }
    return 0;
  }

  /// Writes element `index` of the buffer.
  __host__ __device__ void write(void* buffer, std::int64_t index) const {
    std::int64_t offset = index;
    bool is_padding = false;
    if (order == Order::kSwizzled) {
      const std::int64_t padded = swizzle().size(layout.columns);
      const Swizzle::Position at = swizzle().position(index % padded);
      is_padding = at.k >= layout.rows || at.m >= layout.columns;
      offset = layout.offset(at.k, at.m, index / padded);
    }
    store(buffer, type, index, is_padding ? 0 : value(offset));
  }

 private:
  struct Position {
    std::int64_t row;
    std::int64_t column;
    std::int64_t batch;
  };

  constexpr Position position(std::int64_t offset) const {
    const std::int64_t ld = layout.ld;
    const std::int64_t stride = layout.stride;
    if (stride == 0) return {offset % ld, offset / ld, 0};
    if (stride < ld) return {offset % ld % stride, offset / ld, offset % ld / stride};
    return {offset % stride % ld, offset % stride / ld, offset / stride};
  }
};

struct FillArguments {
  void* buffer;
  Contents contents;
};
static_assert(std::has_unique_object_representations_v<FillArguments>, "padding would put stray bytes in launches");

inline constexpr unsigned kFillThreads = 1024;

/// The kernel that writes a whole buffer, for hipLaunchKernel. It takes a FillArguments, and any 1-D grid.
const void* fill_kernel();

}  // namespace hiptape::kernels
