// 16-bit and 8-bit floating-point storage types. Everything is constexpr, so GPU compilers accept it in kernels, and
// host and device convert alike, bit for bit.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace hiptape::numerics {

/// Which bit patterns of a format are not numbers.
enum class Specials {
  kIeee,     ///< The top exponent holds the infinities and NaNs.
  kNanOnly,  ///< No infinity; the largest magnitude is NaN.
  kFnuz,     ///< No infinity; negative zero is NaN, and the bias is one higher.
};

template <int kExponent, int kMantissa, Specials kKind>
struct NarrowFloat {
  using Bits = std::conditional_t<kExponent + kMantissa == 7, std::uint8_t, std::uint16_t>;

  static constexpr int kMantissaBits = kMantissa;
  static constexpr Specials kSpecials = kKind;
  static constexpr int kBias = (1 << (kExponent - 1)) - (kKind == Specials::kFnuz ? 0 : 1);
  static constexpr unsigned kSign = 1U << (kExponent + kMantissa);
  static constexpr unsigned kNan = kKind == Specials::kFnuz ? kSign : kSign - 1;
  static constexpr unsigned kMaxFinite = kKind == Specials::kIeee      ? kSign - (1U << kMantissa) - 1
                                         : kKind == Specials::kNanOnly ? kSign - 2
                                                                       : kSign - 1;

  Bits bits;

  /// Rounds to nearest, ties to even. A finite value that is too large becomes infinity in the 16-bit types and
  /// saturates in the 8-bit types. Infinity becomes NaN in a type that has none.
  template <std::floating_point Real>
  static constexpr NarrowFloat from(Real value) {
    using Wide = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;
    constexpr int kWideMantissa = std::numeric_limits<Real>::digits - 1;
    constexpr int kWideBias = std::numeric_limits<Real>::max_exponent - 1;
    constexpr Wide kHiddenBit = Wide{1} << kWideMantissa;

    const auto wide = std::bit_cast<Wide>(value);
    const unsigned sign = wide >> (8 * sizeof(Wide) - 1) ? kSign : 0;
    const int field = static_cast<int>(wide << 1 >> (kWideMantissa + 1));
    const Wide fraction = wide & (kHiddenBit - 1);
    if (field == 2 * kWideBias + 1) {
      return with_bits(fraction == 0 && kKind == Specials::kIeee ? sign | (kMaxFinite + 1) : kNan);
    }

    const Wide significand = field == 0 ? fraction : fraction | kHiddenBit;
    const int exponent = (field == 0 ? 1 : field) - kWideBias + kBias;
    const int shift = kWideMantissa - kMantissa + (exponent < 1 ? 1 - exponent : 0);
    unsigned magnitude = 0;
    if (shift <= kWideMantissa + 1) {
      const Wide rounding = (Wide{1} << (shift - 1)) - 1 + ((significand >> shift) & 1);
      magnitude = static_cast<unsigned>((significand + rounding) >> shift);
      // The hidden bit, and any carry out of the mantissa, add themselves to the exponent.
      if (exponent > 1) magnitude += static_cast<unsigned>(exponent - 1) << kMantissa;
    }
    if (magnitude > kMaxFinite) magnitude = sizeof(Bits) == 1 ? kMaxFinite : kMaxFinite + 1;
    return with_bits(magnitude == 0 && kKind == Specials::kFnuz ? 0 : sign | magnitude);
  }

  /// Exact.
  explicit constexpr operator float() const {
    constexpr std::uint32_t kInfinity = 0x7f800000;
    const std::uint32_t magnitude = bits & (kSign - 1);
    const std::uint32_t aligned = magnitude << (23 - kMantissa);
    std::uint32_t wide = aligned;
    if constexpr (kBias != 127) {
      // Multiplying by 2^(127 - bias) corrects the exponent and normalises subnormals.
      constexpr auto kRebias = std::bit_cast<float>(std::uint32_t{254 - kBias} << 23);
      wide = std::bit_cast<std::uint32_t>(std::bit_cast<float>(aligned) * kRebias);
      if (magnitude > kMaxFinite) wide = aligned | kInfinity;
      if (kKind == Specials::kFnuz && bits == kNan) wide = ~0U;
    }
    return std::bit_cast<float>(wide | (bits & kSign) << (31 - kExponent - kMantissa));
  }

  static constexpr NarrowFloat with_bits(unsigned pattern) { return {static_cast<Bits>(pattern)}; }
};

using Half = NarrowFloat<5, 10, Specials::kIeee>;
using BFloat16 = NarrowFloat<8, 7, Specials::kIeee>;
using Float8E4M3 = NarrowFloat<4, 3, Specials::kNanOnly>;  ///< OCP
using Float8E5M2 = NarrowFloat<5, 2, Specials::kIeee>;     ///< OCP
using Float8E4M3Fnuz = NarrowFloat<4, 3, Specials::kFnuz>;
using Float8E5M2Fnuz = NarrowFloat<5, 2, Specials::kFnuz>;

template <typename T>
concept Narrow = requires {
  T::kSpecials;
};

}  // namespace hiptape::numerics
