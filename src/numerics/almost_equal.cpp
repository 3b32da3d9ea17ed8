#include "src/numerics/almost_equal.hpp"

#include <algorithm>
#include <atomic>
#include <functional>
#include <stdexcept>
#include <string>
#include <system_error>
#include <thread>

#include "src/numerics/counters.hpp"

namespace hiptape::numerics {
namespace {

// Of each array. Less would be compared before a thread had started, or the CPU's prefetcher got into its stride.
constexpr std::size_t kBytesPerChunk = 2 << 20;
constexpr std::size_t kSearchBlock = 1024;  // Elements.

[[noreturn]] void refuse_sizes(std::size_t a, std::size_t b) {
  throw std::invalid_argument("cannot compare " + std::to_string(a) + " elements with " + std::to_string(b));
}

template <Element T>
std::size_t count_serially(const T* a, const T* b, std::size_t size, Tolerance tolerance) {
  if constexpr (Complex<T>) {
    using Part = typename T::value_type;
    // Both parts of one number may be wrong, so the count of parts is only good when it is zero.
    if (count_serially(reinterpret_cast<const Part*>(a), reinterpret_cast<const Part*>(b), 2 * size, tolerance) == 0) {
      return 0;
    }
    return count_one_by_one(a, b, size, tolerance);
  } else {
    static const auto counter = std::get<Counter<T>>(counters(best_instruction_set()));
    return counter(a, b, size, tolerance);
  }
}

/// Sums count(first, length) over chunks of [0, size). Threads take chunks as they go, so a busy core delays nobody.
std::size_t sum_in_parallel(std::size_t size, std::size_t element_size,
                            const std::function<std::size_t(std::size_t, std::size_t)>& count) {
  const std::size_t chunk = kBytesPerChunk / element_size;
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> sum = 0;
  const auto work = [&] {
    for (std::size_t first = next.fetch_add(chunk); first < size; first = next.fetch_add(chunk)) {
      sum += count(first, std::min(chunk, size - first));
    }
  };

  const auto threads = std::min<std::size_t>(std::thread::hardware_concurrency(), size * element_size / kBytesPerChunk);
  std::vector<std::jthread> helpers;
  try {
    while (helpers.size() + 1 < threads) helpers.emplace_back(work);
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): those that did start share the work.
  }
  work();
  helpers.clear();
  return sum;
}

// Out of line, so that small comparisons do not pay for its stack frame.
template <Element T>
[[gnu::noinline]] std::size_t count_in_parallel(const T* a, const T* b, std::size_t size, Tolerance tolerance) {
  return sum_in_parallel(size, sizeof(T), [=](std::size_t first, std::size_t length) {
    return count_serially(a + first, b + first, length, tolerance);
  });
}

}  // namespace

void Tolerance::refuse(double t) {
  throw std::domain_error("tolerance " + std::to_string(t) +
                          " is not in [0, 1): from 1 on, every pair of finite values would match");
}

namespace detail {

template <Element T>
std::size_t Arrays<T>::count_mismatches(std::span<const T> a, std::span<const T> b, Tolerance tolerance) {
  if (a.size() != b.size()) refuse_sizes(a.size(), b.size());
  return a.size_bytes() < 2 * kBytesPerChunk ? count_serially(a.data(), b.data(), a.size(), tolerance)
                                             : count_in_parallel(a.data(), b.data(), a.size(), tolerance);
}

template <Element T>
std::vector<std::size_t> Arrays<T>::find_mismatches(std::span<const T> a, std::span<const T> b, std::size_t limit,
                                                    Tolerance tolerance) {
  if (a.size() != b.size()) refuse_sizes(a.size(), b.size());
  std::vector<std::size_t> positions;
  for (std::size_t first = 0; first < a.size() && positions.size() < limit; first += kSearchBlock) {
    const std::size_t end = std::min(first + kSearchBlock, a.size());
    if (count_serially(&a[first], &b[first], end - first, tolerance) == 0) continue;
    for (std::size_t i = first; i < end && positions.size() < limit; ++i) {
      if (!almost_equal(a[i], b[i], tolerance)) positions.push_back(i);
    }
  }
  return positions;
}

template struct Arrays<double>;
template struct Arrays<float>;
template struct Arrays<Half>;
template struct Arrays<BFloat16>;
template struct Arrays<Float8E4M3>;
template struct Arrays<Float8E5M2>;
template struct Arrays<Float8E4M3Fnuz>;
template struct Arrays<Float8E5M2Fnuz>;
template struct Arrays<std::int8_t>;
template struct Arrays<std::int32_t>;
template struct Arrays<std::uint32_t>;
template struct Arrays<std::complex<float>>;
template struct Arrays<std::complex<double>>;

}  // namespace detail
}  // namespace hiptape::numerics
