// The element types of matrices, and access to elements whose type is known only at run time.
#pragma once

#include <hip/hip_runtime.h>

#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>

#include "src/numerics/narrow_float.hpp"

namespace hiptape::kernels {

enum class DataType : std::int32_t { kF64, kF32, kF16, kBf16, kE4M3, kE5M2, kE4M3Fnuz, kE5M2Fnuz, kI8, kI32 };

/// Calls `visitor` with a zero of the C++ type that `type` stands for.
template <typename Visitor>
constexpr auto visit_type(DataType type, Visitor visitor) {
  switch (type) {
    case DataType::kF64: return visitor(double{});
    case DataType::kF32: return visitor(float{});
    case DataType::kF16: return visitor(numerics::Half{});
    case DataType::kBf16: return visitor(numerics::BFloat16{});
    case DataType::kE4M3: return visitor(numerics::Float8E4M3{});
    case DataType::kE5M2: return visitor(numerics::Float8E5M2{});
    case DataType::kE4M3Fnuz: return visitor(numerics::Float8E4M3Fnuz{});
    case DataType::kE5M2Fnuz: return visitor(numerics::Float8E5M2Fnuz{});
    case DataType::kI8: return visitor(std::int8_t{});
    case DataType::kI32: break;
  }
  return visitor(std::int32_t{});
}

constexpr std::int64_t size_of(DataType type) {
  return visit_type(type, [](auto zero) { return std::int64_t{sizeof zero}; });
}

constexpr bool is_integer(DataType type) { return type == DataType::kI8 || type == DataType::kI32; }
constexpr bool is_float8(DataType type) { return size_of(type) == 1 && !is_integer(type); }

template <typename Wide, typename T>
constexpr Wide widen(T value) {
  if constexpr (numerics::Narrow<T>) {
    return static_cast<float>(value);
  } else {
    return static_cast<Wide>(value);
  }
}

/// Rounds to nearest. Integers saturate.
template <typename T, std::floating_point Real>
__host__ __device__ T narrow(Real value) {
  if constexpr (numerics::Narrow<T>) {
    return T::from(value);
  } else if constexpr (std::integral<T>) {
    using Limits = std::numeric_limits<T>;
    return static_cast<T>(::rint(::fmin(::fmax(double{value}, double{Limits::min()}), double{Limits::max()})));
  } else {
    return static_cast<T>(value);
  }
}

template <std::floating_point Real>
__host__ __device__ Real load(const void* data, DataType type, std::int64_t index) {
  return visit_type(type, [=]<typename T>(T) { return widen<Real>(static_cast<const T*>(data)[index]); });
}

template <std::floating_point Real>
__host__ __device__ void store(void* data, DataType type, std::int64_t index, Real value) {
  visit_type(type, [=]<typename T>(T) { static_cast<T*>(data)[index] = narrow<T>(value); });
}

}  // namespace hiptape::kernels
