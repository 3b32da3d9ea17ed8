// Compares computed results with expected ones:
//
//   a and b match  <=>  a == b  or  |a - b| < t * (|a| + |b| + 1)
//
// Narrow types are widened once and compared in float. Equal infinities match, and NaN matches nothing. Integers must
// be equal. A complex number matches if both its parts do.
#pragma once

#include <cmath>
#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <span>
#include <type_traits>
#include <vector>

#include "narrow_float.hpp"

namespace hiptape::numerics {

template <typename T, typename... Types>
concept OneOf = (std::same_as<T, Types> || ...);

template <typename T>
concept Complex = OneOf<T, std::complex<float>, std::complex<double>>;

template <typename T>
concept Element = Complex<T> || OneOf<T, double, float, Half, BFloat16, Float8E4M3, Float8E5M2, Float8E4M3Fnuz,
                                      Float8E5M2Fnuz, std::int8_t, std::int32_t, std::uint32_t>;

/// The t of the formula. Since |a - b| <= |a| + |b|, a t of 1 would accept any finite pair, so none can be made.
class Tolerance {
 public:
  /// Throws std::domain_error unless 0 <= t < 1, in float too.
  constexpr explicit Tolerance(double t) : value_(t) {
    const bool is_valid = t >= 0 && t < 1 && static_cast<float>(t) < 1;
    if (!is_valid) refuse(t);
  }

  /// The default for results of type T.
  template <Element T>
  static constexpr Tolerance of() {
    if constexpr (Complex<T>) return of<typename T::value_type>();
    if constexpr (std::same_as<T, double>) return Tolerance(1e-12);
    if constexpr (std::same_as<T, float>) return Tolerance(1e-4);
    if constexpr (std::same_as<T, Half>) return Tolerance(0.01);
    if constexpr (std::same_as<T, BFloat16>) return Tolerance(0.1);
    if constexpr (OneOf<T, Float8E4M3, Float8E4M3Fnuz>) return Tolerance(0.125);
    if constexpr (OneOf<T, Float8E5M2, Float8E5M2Fnuz>) return Tolerance(0.25);
    return Tolerance(0);
  }

  /// For float sums of k products that were computed in xf32. Throws from k = 10000 on.
  static Tolerance xf32(std::int64_t k) { return Tolerance(0.01 * std::sqrt(static_cast<double>(k))); }

  /// For float sums of k products whose inputs went through bf16. Throws from k = 12 on.
  static Tolerance through_bf16(std::int64_t k) { return Tolerance(0.3 * std::sqrt(static_cast<double>(k))); }

  constexpr double value() const { return value_; }

 private:
  [[noreturn]] static void refuse(double t);

  double value_;
};

template <Element T>
bool almost_equal(T a, T b, Tolerance tolerance = Tolerance::of<T>()) {
  if constexpr (std::integral<T>) {
    return a == b;
  } else if constexpr (Complex<T>) {
    return almost_equal(a.real(), b.real(), tolerance) && almost_equal(a.imag(), b.imag(), tolerance);
  } else {
    using Real = std::conditional_t<Narrow<T>, float, T>;
    const auto x = static_cast<Real>(a);
    const auto y = static_cast<Real>(b);
    // Halving the sum and doubling t rounds exactly as the formula does, and cannot overflow the sum.
    const Real half_sum = std::abs(x) / 2 + std::abs(y) / 2 + Real{0.5};
    return x == y || std::abs(x - y) < 2 * static_cast<Real>(tolerance.value()) * half_sum;
  }
}

namespace detail {

template <Element T>
struct Arrays {
  static std::size_t count_mismatches(std::span<const T> a, std::span<const T> b, Tolerance tolerance);
  static std::vector<std::size_t> find_mismatches(std::span<const T> a, std::span<const T> b, std::size_t limit,
                                                  Tolerance tolerance);
};

}  // namespace detail

/// The number of positions at which two arrays do not match. It uses the widest vectors that the CPU has, and threads
/// for large arrays. Throws std::invalid_argument if the sizes differ.
template <std::ranges::contiguous_range Range, Element T = std::ranges::range_value_t<Range>>
std::size_t count_mismatches(const Range& a, std::type_identity_t<std::span<const T>> b,
                             Tolerance tolerance = Tolerance::of<T>()) {
  return detail::Arrays<T>::count_mismatches(a, b, tolerance);
}

/// The first `limit` positions at which two arrays do not match. Throws std::invalid_argument if the sizes differ.
template <std::ranges::contiguous_range Range, Element T = std::ranges::range_value_t<Range>>
std::vector<std::size_t> find_mismatches(const Range& a, std::type_identity_t<std::span<const T>> b, std::size_t limit,
                                         Tolerance tolerance = Tolerance::of<T>()) {
  return detail::Arrays<T>::find_mismatches(a, b, limit, tolerance);
}

}  // namespace hiptape::numerics
