// count_mismatches beside its baselines: a scalar loop, a single-threaded AVX2 + F16C loop over the same formula, and
// the machine's read bandwidth. The data differ within tolerance (integers are equal). x86-64 with AVX2 only.
#include <benchmark/benchmark.h>
#include <immintrin.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <random>
#include <string>
#include <thread>

#include "src/numerics/almost_equal.hpp"
#include "src/numerics/counters.hpp"

#define AVX2 gnu::target("avx2,f16c,popcnt")

namespace hiptape::numerics {
namespace {

constexpr std::size_t kSmall = 1 << 10;
constexpr std::size_t kLarge = 64 << 20;

/// Widens eight elements.
template <typename T>
[[AVX2]] __m256 load_floats(const T* elements) {
  if constexpr (std::same_as<T, float>) {
    return _mm256_loadu_ps(elements);
  } else if constexpr (sizeof(T) == 2) {
    const __m128i bits = _mm_loadu_si128(reinterpret_cast<const __m128i*>(elements));
    return std::same_as<T, Half> ? _mm256_cvtph_ps(bits)
                                 : _mm256_castsi256_ps(_mm256_slli_epi32(_mm256_cvtepu16_epi32(bits), 16));
  } else {
    const __m128i code = _mm_cvtepi8_epi16(_mm_loadl_epi64(reinterpret_cast<const __m128i*>(elements)));
    if constexpr (std::same_as<T, Float8E5M2>) return _mm256_cvtph_ps(_mm_slli_epi16(code, 8));
    __m128i half = _mm_slli_epi16(code, 7) & _mm_set1_epi16(~0x4000);
    if constexpr (std::same_as<T, Float8E5M2Fnuz>) {
      half = _mm_add_epi16(half, _mm_subs_epu16(half & _mm_set1_epi16(0x7fff), _mm_set1_epi16(0x400)));
    }
    const __m128i sign = _mm_set1_epi16(-128);
    half |= T::kSpecials == Specials::kFnuz ? _mm_cmpeq_epi16(code, sign)
                                            : _mm_cmpeq_epi16(code | sign, _mm_set1_epi16(-1));
    return _mm256_cvtph_ps(half) * float{T::kMantissaBits == 3 ? 1 << (Half::kBias - T::kBias) : 1};
  }
}

/// One bit for each match among the next 32 bytes, or the next eight narrow elements.
template <typename T>
[[AVX2]] int match_bits(const T* a, const T* b, double t) {
  if constexpr (std::integral<T>) {
    const __m256i x = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(a));
    const __m256i y = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(b));
    return sizeof(T) == 1 ? _mm256_movemask_epi8(_mm256_cmpeq_epi8(x, y))
                          : _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(x, y)));
  } else if constexpr (std::same_as<T, double>) {
    const __m256d x = _mm256_loadu_pd(a), y = _mm256_loadu_pd(b), sign = _mm256_set1_pd(-0.0);
    const __m256d bound = t * (_mm256_andnot_pd(sign, x) + _mm256_andnot_pd(sign, y) + 1);
    return _mm256_movemask_pd(
        _mm256_or_pd(_mm256_cmp_pd(x, y, _CMP_EQ_OQ), _mm256_cmp_pd(_mm256_andnot_pd(sign, x - y), bound, _CMP_LT_OQ)));
  } else {
    const __m256 x = load_floats(a), y = load_floats(b), sign = _mm256_set1_ps(-0.0F);
    const __m256 bound = static_cast<float>(t) * (_mm256_andnot_ps(sign, x) + _mm256_andnot_ps(sign, y) + 1);
    return _mm256_movemask_ps(
        _mm256_or_ps(_mm256_cmp_ps(x, y, _CMP_EQ_OQ), _mm256_cmp_ps(_mm256_andnot_ps(sign, x - y), bound, _CMP_LT_OQ)));
  }
}

template <typename T>
[[AVX2]] std::size_t avx2_loop(const T* a, const T* b, std::size_t size, Tolerance tolerance) {
  if constexpr (Complex<T>) {
    using Part = typename T::value_type;
    return avx2_loop(reinterpret_cast<const Part*>(a), reinterpret_cast<const Part*>(b), 2 * size, tolerance);
  } else {
    std::size_t mismatches = size;
    for (std::size_t i = 0; i < size; i += Narrow<T> ? 8 : 32 / sizeof(T)) {
      mismatches -= static_cast<unsigned>(std::popcount<unsigned>(match_bits(a + i, b + i, tolerance.value())));
    }
    return mismatches;
  }
}

template <typename T>
std::size_t library(const T* a, const T* b, std::size_t size, Tolerance tolerance) {
  return count_mismatches(std::span(a, size), std::span(b, size), tolerance);
}

/// A random value, and a different one within tolerance.
template <typename T>
std::pair<T, T> near_pair(std::mt19937& random) {
  const double value = std::uniform_real_distribution(-100.0, 100.0)(random);
  if constexpr (Narrow<T>) {
    const T a = T::from(std::abs(value) < 1 ? 1 : value);
    return {a, T::with_bits(a.bits ^ 1U)};
  } else if constexpr (std::integral<T>) {
    return {static_cast<T>(std::abs(value)), static_cast<T>(std::abs(value))};
  } else if constexpr (Complex<T>) {
    const auto [a, b] = near_pair<typename T::value_type>(random);
    return {{a, -a}, {b, -b}};
  } else {
    return {static_cast<T>(value), static_cast<T>(value * (1 + Tolerance::of<T>().value()))};
  }
}

template <typename T>
struct Arrays {
  std::vector<T> a, b;

  explicit Arrays(std::size_t size) : a(size), b(size) {
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
    for (std::size_t i = 0; i < size; ++i) {
      std::tie(a[i], b[i]) = i < kSmall ? near_pair<T>(random) : std::pair(a[i % kSmall], b[i % kSmall]);
    }
  }

  void compare(benchmark::State& state, Counter<T> count) const {
    benchmark::DoNotOptimize(count);
    if (count(a.data(), b.data(), a.size(), Tolerance::of<T>()) != 0) state.SkipWithError("found a mismatch");
  }
};

[[gnu::target_clones("avx512f", "avx2", "default")]] unsigned char read(const unsigned char* a, const unsigned char* b,
                                                                        std::size_t size) {
  unsigned char sum = 0;
  for (std::size_t i = 0; i < size; ++i) sum ^= a[i] ^ b[i];
  return sum;
}

/// Every core does nothing but read its share of two arrays.
void read_on_all_cores(const void* a, const void* b, std::size_t bytes) {
  const std::size_t threads = std::thread::hardware_concurrency();
  const std::size_t share = bytes / threads;
  const auto work = [=](std::size_t i) {
    benchmark::DoNotOptimize(read(static_cast<const unsigned char*>(a) + i * share,
                                  static_cast<const unsigned char*>(b) + i * share, share));
  };
  std::vector<std::jthread> helpers;
  for (std::size_t i = 1; i < threads; ++i) helpers.emplace_back(work, i);
  work(0);
}

double seconds_of(const auto& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

template <typename T>
void small(benchmark::State& state, Counter<T> count) {
  const Arrays<T> arrays(kSmall);
  while (state.KeepRunning()) arrays.compare(state, count);
  state.SetItemsProcessed(state.iterations() * std::int64_t{kSmall});
}

/// A shared machine's bandwidth drifts, so the contenders take turns on the same arrays. The counters are medians.
template <typename T>
void large(benchmark::State& state) {
  const Arrays<T> arrays(kLarge);
  std::map<std::string, std::vector<double>> samples;
  while (state.KeepRunning()) {
    const double loop = seconds_of([&] { arrays.compare(state, avx2_loop<T>); });
    const double reading = seconds_of([&] { read_on_all_cores(arrays.a.data(), arrays.b.data(), kLarge * sizeof(T)); });
    const double ours = seconds_of([&] { arrays.compare(state, library<T>); });
    state.SetIterationTime(ours);
    samples["G_elements_per_s"].push_back(1e-9 * kLarge / ours);
    samples["times_avx2_loop"].push_back(loop / ours);
    samples["share_of_bandwidth"].push_back(reading / ours);
    samples["bandwidth_GB_per_s"].push_back(2e-9 * kLarge * sizeof(T) / reading);
  }
  for (auto& [name, values] : samples) {
    std::ranges::sort(values);
    state.counters[name] = values[values.size() / 2];
  }
}

template <typename T>
void add(const std::string& type) {
  benchmark::RegisterBenchmark((type + "/1K/scalar").c_str(), small<T>, count_one_by_one<T>);
  benchmark::RegisterBenchmark((type + "/1K/avx2_loop").c_str(), small<T>, avx2_loop<T>);
  benchmark::RegisterBenchmark((type + "/1K/library").c_str(), small<T>, library<T>);
  if constexpr (!Complex<T>) {
    const auto count = std::get<Counter<T>>(counters(InstructionSet::kAvx2));
    benchmark::RegisterBenchmark((type + "/1K/library_without_avx512").c_str(), small<T>, count);
  }
  benchmark::RegisterBenchmark((type + "/64M").c_str(), large<T>)->Iterations(31)->UseManualTime();
}

}  // namespace
}  // namespace hiptape::numerics

int main(int argc, char** argv) {
  using namespace hiptape::numerics;
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
  add<double>("f64");
  add<float>("f32");
  add<Half>("f16");
  add<BFloat16>("bf16");
  add<Float8E4M3>("e4m3");
  add<Float8E5M2>("e5m2");
  add<Float8E4M3Fnuz>("e4m3_fnuz");
  add<Float8E5M2Fnuz>("e5m2_fnuz");
  add<std::int8_t>("i8");
  add<std::int32_t>("i32");
  add<std::uint32_t>("u32");
  add<std::complex<float>>("c32");
  add<std::complex<double>>("c64");
  benchmark::RunSpecifiedBenchmarks();
}
