// Highway compiles this file once for each instruction set. Only its headers are used, so that programs need no libhwy.
#include "src/numerics/counters.hpp"

#define HWY_DISABLE_PCLMUL_AES
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/numerics/counters.cpp"
#include <hwy/foreach_target.h>  // Before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hiptape::numerics::HWY_NAMESPACE {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3

namespace hn = hwy::HWY_NAMESPACE;

template <typename Lane>
using Tag = hn::ScalableTag<Lane>;
template <typename Lane>
using Vector = hn::Vec<Tag<Lane>>;

/// The lane that each element takes when it is loaded.
template <typename T>
using LaneOf = std::conditional_t<std::same_as<T, Half>, float, std::conditional_t<Narrow<T>, std::uint16_t, T>>;

/// The elements that one call of `matches` takes.
template <typename T>
constexpr std::size_t kStep = hn::MaxLanes(Tag<LaneOf<T>>());

/// The value that stands for 1 after `as_halves`. e4m3 keeps its exponent field, and so shrinks by a power of two.
template <Narrow T>
constexpr float kOne = T::kMantissaBits == 3 ? 1.0F / (1 << (Half::kBias - T::kBias)) : 1.0F;

/// Loads kStep 8-bit floats as the bits of IEEE halves, exactly, in units of kOne.
template <Narrow T>
HWY_INLINE Vector<std::int16_t> as_halves(const T* elements) {
  const Tag<std::int16_t> d;
  const hn::Rebind<std::int8_t, decltype(d)> bytes;
  const auto code = hn::PromoteTo(d, hn::LoadU(bytes, reinterpret_cast<const std::int8_t*>(elements)));
  if constexpr (std::same_as<T, Float8E5M2>) return hn::ShiftLeft<8>(code);

  // Sign extension leaves two copies of the sign above the magnitude.
  auto half = hn::AndNot(hn::Set(d, 0x4000), hn::ShiftLeft<7>(code));
  if constexpr (std::same_as<T, Float8E5M2Fnuz>) {
    // Normal values belong one bit higher, with an exponent lower by one. The rest are subnormal halves already.
    const auto magnitude = hn::And(half, hn::Set(d, 0x7fff));
    half = hn::Add(half, hn::Max(hn::Sub(magnitude, hn::Set(d, 0x400)), hn::Zero(d)));
  }
  const auto sign = hn::Set(d, -128);
  const auto is_nan = T::kSpecials == Specials::kFnuz ? hn::Eq(code, sign) : hn::Eq(hn::Or(code, sign), hn::Set(d, -1));
  return hn::Or(half, hn::VecFromMask(d, is_nan));
}

/// Counts the matching lanes, given |a - b|'s bound.
template <typename V>
HWY_INLINE std::size_t count_within(V a, V b, V bound) {
  return hn::CountTrue(hn::DFromV<V>(), hn::Or(hn::Eq(a, b), hn::Lt(hn::Abs(hn::Sub(a, b)), bound)));
}

/// For lanes whose sum may overflow: see almost_equal.
template <typename V, typename Real>
HWY_INLINE std::size_t count_wide(V a, V b, Real t) {
  const hn::DFromV<V> d;
  const V half = hn::Set(d, Real{0.5});
  const V half_sum = hn::Add(hn::MulAdd(hn::Abs(a), half, hn::Mul(hn::Abs(b), half)), half);
  return count_within(a, b, hn::Mul(hn::Set(d, 2 * t), half_sum));
}

template <typename V>
HWY_INLINE std::size_t count_halves(V a_bits, V b_bits, float t, float one) {
  const Tag<float> d;
  const hn::Rebind<hwy::float16_t, decltype(d)> halves;
  const auto a = hn::PromoteTo(d, hn::BitCast(halves, a_bits));
  const auto b = hn::PromoteTo(d, hn::BitCast(halves, b_bits));
  return count_within(a, b, hn::Mul(hn::Set(d, t), hn::Add(hn::Add(hn::Abs(a), hn::Abs(b)), hn::Set(d, one))));
}

/// Counts the matches among kStep<T> elements.
template <typename T, typename Real>
HWY_INLINE std::size_t matches(const T* a, const T* b, Real t) {
  if constexpr (std::integral<T>) {
    const Tag<T> d;
    return hn::CountTrue(d, hn::Eq(hn::LoadU(d, a), hn::LoadU(d, b)));
  } else if constexpr (std::floating_point<T>) {
    return count_wide(hn::LoadU(Tag<T>(), a), hn::LoadU(Tag<T>(), b), t);
  } else if constexpr (std::same_as<T, BFloat16>) {
    // A count does not depend on order, so even and odd elements are widened where they lie.
    const Tag<std::uint32_t> pairs;
    const Tag<float> d;
    const auto x = hn::BitCast(pairs, hn::LoadU(Tag<std::uint16_t>(), &a->bits));
    const auto y = hn::BitCast(pairs, hn::LoadU(Tag<std::uint16_t>(), &b->bits));
    const auto odd = hn::Set(pairs, 0xffff0000);
    return count_wide(hn::BitCast(d, hn::ShiftLeft<16>(x)), hn::BitCast(d, hn::ShiftLeft<16>(y)), t) +
           count_wide(hn::BitCast(d, hn::And(x, odd)), hn::BitCast(d, hn::And(y, odd)), t);
  } else if constexpr (std::same_as<T, Half>) {
    const hn::Half<Tag<std::uint16_t>> d;
    return count_halves(hn::LoadU(d, &a->bits), hn::LoadU(d, &b->bits), t, 1);
  } else {
    const hn::Half<Tag<std::int16_t>> d;
    const auto x = as_halves(a);
    const auto y = as_halves(b);
    return count_halves(hn::LowerHalf(d, x), hn::LowerHalf(d, y), t, kOne<T>) +
           count_halves(hn::UpperHalf(d, x), hn::UpperHalf(d, y), t, kOne<T>);
  }
}

template <typename T>
std::size_t count(const T* a, const T* b, std::size_t size, Tolerance tolerance) {
  const auto t = static_cast<std::conditional_t<std::same_as<T, double>, double, float>>(tolerance.value());
  const std::size_t whole = size - size % kStep<T>;
  std::size_t matched = 0;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < whole; i += kStep<T>) matched += matches(a + i, b + i, t);
  return whole - matched + count_one_by_one(a + whole, b + whole, size - whole, tolerance);
}

#else

template <typename T>
std::size_t count(const T* a, const T* b, std::size_t size, Tolerance tolerance) {
  return count_one_by_one(a, b, size, tolerance);
}

#endif

template <typename>
struct Table;
template <typename... Types>
struct Table<CountersOf<Types...>> {
  static constexpr Counters kCounters{&count<Types>...};
};

}  // namespace hiptape::numerics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hiptape::numerics {

InstructionSet best_instruction_set() {
#if HWY_ARCH_X86_64
  __builtin_cpu_init();
  if (__builtin_cpu_supports("x86-64-v4")) return InstructionSet::kAvx512;
  if (__builtin_cpu_supports("x86-64-v3")) return InstructionSet::kAvx2;
#endif
  return InstructionSet::kPortable;
}

const Counters& counters([[maybe_unused]] InstructionSet set) {
#if HWY_TARGETS & HWY_AVX3
  if (set == InstructionSet::kAvx512) return N_AVX3::Table<Counters>::kCounters;
#endif
#if HWY_TARGETS & HWY_AVX2
  if (set == InstructionSet::kAvx2) return N_AVX2::Table<Counters>::kCounters;
#endif
  return HWY_NAMESPACE::Table<Counters>::kCounters;
}

}  // namespace hiptape::numerics
#endif
