#include "src/numerics/almost_equal.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <limits>
#include <random>

#include "src/numerics/counters.hpp"

namespace hiptape::numerics {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

/// A format as its specification gives it, sharing nothing with NarrowFloat.
struct Format {
  int exponent_bits, mantissa_bits, bias;
  double largest;
  bool has_infinity, has_negative_zero;

  double decode(unsigned bits) const {
    const int mantissa = static_cast<int>(bits) % (1 << mantissa_bits);
    const int exponent = static_cast<int>(bits >> mantissa_bits) % (1 << exponent_bits);
    const bool negative = bits >> (exponent_bits + mantissa_bits);
    double value = exponent == 0 ? std::ldexp(mantissa, 1 - bias - mantissa_bits)
                                 : std::ldexp(mantissa + (1 << mantissa_bits), exponent - bias - mantissa_bits);
    if (value > largest) value = has_infinity && mantissa == 0 ? kInfinity : kNan;
    if (value == 0 && negative && !has_negative_zero) return kNan;
    return negative ? -value : value;
  }
};

template <typename T>
constexpr Format kFormat{};
template <>
constexpr Format kFormat<Half>{5, 10, 15, 65504, true, true};
template <>
constexpr Format kFormat<BFloat16>{8, 7, 127, 0x1.fep127, true, true};
template <>
constexpr Format kFormat<Float8E4M3>{4, 3, 7, 448, false, true};
template <>
constexpr Format kFormat<Float8E5M2>{5, 2, 15, 57344, true, true};
template <>
constexpr Format kFormat<Float8E4M3Fnuz>{4, 3, 8, 240, false, false};
template <>
constexpr Format kFormat<Float8E5M2Fnuz>{5, 2, 16, 57344, false, false};

/// The formula as it is written, in long double if its sum overflows.
template <typename Real>
bool formula(Real a, Real b, Real t) {
  if constexpr (sizeof(Real) < sizeof(long double)) {
    if (std::isinf(std::abs(a) + std::abs(b))) return formula<long double>(a, b, t);
  }
  return a == b || std::abs(a - b) < t * (std::abs(a) + std::abs(b) + 1);
}

template <typename T>
bool reference(T a, T b, double t) {
  if constexpr (Narrow<T>) {
    return reference(static_cast<float>(kFormat<T>.decode(a.bits)), static_cast<float>(kFormat<T>.decode(b.bits)), t);
  } else if constexpr (std::floating_point<T>) {
    return formula(a, b, static_cast<T>(t));
  } else {
    return a == b;
  }
}

template <typename T>
T make(double value) {
  if constexpr (Narrow<T>) {
    return T::from(value);
  } else {
    return static_cast<T>(value);
  }
}

template <typename T>
T from_bits(std::uint64_t bits) {
  T value;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

/// Every pair of an 8-bit type. Of the others: pairs of edge values, of random bits, and around the threshold.
template <typename T>
std::vector<std::pair<T, T>> pairs(double t) {
  std::vector<T> edges;
  if constexpr (sizeof(T) == 1) {
    for (unsigned bits = 0; bits < 256; ++bits) edges.push_back(from_bits<T>(bits));
  } else if constexpr (std::integral<T>) {
    edges = {0, 1, 1 << 24, (1 << 24) + 1, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()};
  } else {
    double largest = kFormat<T>.largest;
    if constexpr (!Narrow<T>) largest = std::numeric_limits<T>::max();
    edges = {from_bits<T>(1), from_bits<T>(2)};
    for (double value : {0.0, t, 1.0, 1 + 3 * t, largest / 3, largest * (1 - t), largest, kInfinity, kNan}) {
      edges.insert(edges.end(), {make<T>(value), make<T>(-value)});
    }
  }
  std::vector<std::pair<T, T>> result;
  for (T a : edges) {
    for (T b : edges) result.emplace_back(a, b);
  }
  std::mt19937_64 random(4);  // NOLINT(bugprone-random-generator-seed)
  for (int i = 0; sizeof(T) > 1 && i < 20000; ++i) {
    const std::uint64_t bits = random();
    result.emplace_back(from_bits<T>(bits), from_bits<T>(random()));
    result.emplace_back(from_bits<T>(bits), from_bits<T>(bits + random() % 64));
    if constexpr (!std::integral<T>) {
      const double a = std::uniform_real_distribution(0.0, 8.0)(random);
      const double threshold = (a + t * (a + 1)) / (1 - t);
      result.emplace_back(make<T>(a), make<T>(threshold * (1 + std::ldexp(a - 4, -static_cast<int>(bits % 56)))));
    }
  }
  return result;
}

template <typename T>
class EveryType : public testing::Test {};
using Types = testing::Types<double, float, Half, BFloat16, Float8E4M3, Float8E5M2, Float8E4M3Fnuz, Float8E5M2Fnuz,
                             std::int8_t, std::int32_t, std::uint32_t>;
TYPED_TEST_SUITE(EveryType, Types);

// Each pair is judged alone, at a position that moves through all vector lanes and the scalar tail.
TYPED_TEST(EveryType, AgreesWithThePlainFormulaOnEveryInstructionSet) {
  using T = TypeParam;
  constexpr std::size_t kSize = 67;
  for (const Tolerance tolerance : {Tolerance::of<T>(), Tolerance(0), Tolerance(0.7)}) {
    std::size_t index = 0;
    for (const auto& [a, b] : pairs<T>(tolerance.value())) {
      const bool expected = reference(a, b, tolerance.value());
      bool agrees = almost_equal(a, b, tolerance) == expected;
      T left[kSize]{};
      T right[kSize]{};
      left[index % kSize] = a;
      right[index % kSize] = b;
      for (int set = 0; set <= static_cast<int>(best_instruction_set()); ++set) {
        agrees &= std::get<Counter<T>>(counters(InstructionSet{set}))(left, right, kSize, tolerance) == !expected;
      }
      ASSERT_TRUE(agrees) << "pair " << index << " with t = " << tolerance.value();
      ++index;
    }
  }
}

template <typename T>
class EveryNarrowType : public testing::Test {};
using NarrowTypes = testing::Types<Half, BFloat16, Float8E4M3, Float8E5M2, Float8E4M3Fnuz, Float8E5M2Fnuz>;
TYPED_TEST_SUITE(EveryNarrowType, NarrowTypes);

TYPED_TEST(EveryNarrowType, WidensExactlyAndRoundsToNearestEven) {
  using T = TypeParam;
  for (unsigned bits = 0; bits < 2 * T::kSign; ++bits) {
    const double value = kFormat<T>.decode(bits);
    const auto widened = static_cast<float>(T::with_bits(bits));
    bool right = std::isnan(value) ? std::isnan(widened) && std::isnan(kFormat<T>.decode(T::from(value).bits))
                                   : widened == value && T::from(value).bits == bits && T::from(widened).bits == bits;
    if (std::abs(value) < kFormat<T>.largest) {
      const double tie = (value + kFormat<T>.decode(bits + 1)) / 2;
      right = right && T::from(tie).bits == bits + bits % 2 &&
              T::from(static_cast<float>(tie)).bits == bits + bits % 2 && T::from(tie * (1 - 1e-15)).bits == bits &&
              T::from(tie * (1 + 1e-15)).bits == bits + 1;
    }
    ASSERT_TRUE(right) << "bits " << bits;
  }
  EXPECT_EQ(static_cast<float>(T::from(-1e300)), sizeof(T) == 1 ? -kFormat<T>.largest : -kInfinity);
  EXPECT_EQ(static_cast<float>(T::from(-1e-300)), 0);
}

TEST(Tolerance, FollowsTheOutputType) {
  const std::vector<double> actual = {Tolerance::of<double>().value(),
                                      Tolerance::of<float>().value(),
                                      Tolerance::of<Half>().value(),
                                      Tolerance::of<BFloat16>().value(),
                                      Tolerance::of<Float8E4M3>().value(),
                                      Tolerance::of<Float8E4M3Fnuz>().value(),
                                      Tolerance::of<Float8E5M2>().value(),
                                      Tolerance::of<Float8E5M2Fnuz>().value(),
                                      Tolerance::of<std::complex<float>>().value(),
                                      Tolerance::xf32(100).value(),
                                      Tolerance::through_bf16(4).value()};
  EXPECT_EQ(actual, (std::vector{1e-12, 1e-4, 0.01, 0.1, 0.125, 0.125, 0.25, 0.25, 1e-4, 0.1, 0.6}));
}

TEST(Tolerance, ThatWouldAcceptEverythingIsRefused) {
  for (double t : {1.0, 2.0, 1 - 1e-12, -0.1, kNan, kInfinity}) EXPECT_THROW(Tolerance{t}, std::domain_error) << t;
  EXPECT_THROW(Tolerance::xf32(10000), std::domain_error);
  EXPECT_THROW(Tolerance::through_bf16(12), std::domain_error);
}

TEST(AlmostEqual, JudgesPairsWhoseSumOverflows) {
  EXPECT_FALSE(almost_equal(3e38F, 1e38F));
  EXPECT_TRUE(almost_equal(3e38F, 3.0001e38F));
  EXPECT_FALSE(almost_equal(1.7e308, 1e308));
}

TEST(AlmostEqual, CountsAComplexNumberOnce) {
  const std::vector<std::complex<float>> a(100, {1, 2});
  auto b = a;
  b[0] = {1.0001F, 2.0001F};
  EXPECT_EQ(count_mismatches(a, b), 0);
  b[3] = {1, 3};
  b[50] = {0, 2};
  b[99] = {5, 5};
  EXPECT_EQ(count_mismatches(a, b), 3);
  EXPECT_EQ(find_mismatches(a, b, 10), (std::vector<std::size_t>{3, 50, 99}));
}

TEST(AlmostEqual, FindsEveryMismatchInAnArrayLargeEnoughForThreads) {
  const std::vector<float> a(3'000'001, 1);
  auto b = a;
  const std::vector<std::size_t> wrong = {0, 1023, 1024, 524'287, 524'288, 2'000'000, 3'000'000};
  for (std::size_t i : wrong) b[i] = 2;
  EXPECT_EQ(count_mismatches(a, b), wrong.size());
  EXPECT_EQ(find_mismatches(a, b, 100), wrong);
  EXPECT_EQ(find_mismatches(a, b, 2), (std::vector<std::size_t>{0, 1023}));
}

TEST(AlmostEqual, TakesEmptyArraysButNotUnequalOnes) {
  EXPECT_EQ(count_mismatches(std::vector<Half>(), std::vector<Half>()), 0);
  EXPECT_THROW(count_mismatches(std::vector<float>(2), std::vector<float>(3)), std::invalid_argument);
  EXPECT_THROW(find_mismatches(std::vector<float>(2), std::vector<float>(3), 1), std::invalid_argument);
}

}  // namespace
}  // namespace hiptape::numerics
