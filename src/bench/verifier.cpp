#include "src/bench/verifier.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <span>

#include "src/numerics/almost_equal.hpp"

namespace hiptape::bench {
namespace {

constexpr std::size_t kMismatchesShown = 5;
constexpr std::array kAllcloseSteps = {1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 1e-1};

/// Calls visit(offset in D's buffer, offset when packed, length) for each column of each batch, in bytes.
template <typename Visitor>
void for_each_column(const Matrix& d, Visitor visit) {
  const kernels::Layout& layout = d.contents.layout;
  const std::int64_t size = kernels::size_of(d.type());
  const std::int64_t length = layout.rows * size;
  std::int64_t packed = 0;
  for (std::int64_t batch = 0; batch < layout.batches && length > 0; ++batch) {
    for (std::int64_t column = 0; column < layout.columns; ++column, packed += length) {
      visit(layout.offset(0, column, batch) * size, packed, length);
    }
  }
}

/// NaN where there is one. Any integer may be the right answer somewhere, so those get its complement.
Bytes make_poison(const Matrix& d, const Bytes& expected) {
  const bool is_fnuz = d.type() == DataType::kE4M3Fnuz || d.type() == DataType::kE5M2Fnuz;
  Bytes poison(static_cast<std::size_t>(d.bytes()), is_fnuz ? std::byte{0x80} : std::byte{0xff});
  if (kernels::is_integer(d.type())) {
    for_each_column(d, [&](std::int64_t offset, std::int64_t packed, std::int64_t length) {
      std::transform(expected.begin() + packed, expected.begin() + packed + length, poison.begin() + offset,
                     std::bit_not());
    });
  }
  return poison;
}

struct Mismatches {
  std::size_t count;
  std::vector<std::size_t> first;
};

Mismatches compare(DataType type, const Bytes& expected, const Bytes& actual) {
  return kernels::visit_type(type, [&]<typename T>(T) -> Mismatches {
    const std::span cpu(reinterpret_cast<const T*>(expected.data()), expected.size() / sizeof(T));
    const std::span gpu(reinterpret_cast<const T*>(actual.data()), actual.size() / sizeof(T));
    const std::size_t count = numerics::count_mismatches(cpu, gpu);
    return {count, numerics::find_mismatches(cpu, gpu, std::min(count, kMismatchesShown))};
  });
}

std::string describe(const Mismatches& mismatches, const Problem& problem, const Bytes& expected, const Bytes& actual) {
  std::string text =
      fmt::format("{} of {} elements of D are wrong", mismatches.count, problem.m * problem.n * problem.batch_count);
  for (const std::size_t position : mismatches.first) {
    const auto i = static_cast<std::int64_t>(position);
    text +=
        fmt::format("\n  batch {}, row {}, column {}: expected {}, got {}", i / problem.m / problem.n, i % problem.m,
                    i / problem.m % problem.n, kernels::load<double>(expected.data(), problem.d.type(), i),
                    kernels::load<double>(actual.data(), problem.d.type(), i));
  }
  return text;
}

Accuracy measure(const Problem& problem, const Bytes& expected, const Bytes& actual, double cpu_us) {
  Accuracy accuracy = {cpu_us, 0, std::nullopt};
  std::array<double, kAllcloseSteps.size()> atol_needed{};  // For each rtol.
  const std::int64_t batch_size = problem.m * problem.n;
  for (std::int64_t first = 0; first < batch_size * problem.batch_count; first += batch_size) {
    double error_squared = 0;
    double norm_squared = 0;
    for (std::int64_t i = first; i < first + batch_size; ++i) {
      const auto cpu = kernels::load<double>(expected.data(), problem.d.type(), i);
      const auto gpu = kernels::load<double>(actual.data(), problem.d.type(), i);
      if (std::isinf(cpu)) continue;  // And so is `gpu`, since it passed.
      error_squared += (gpu - cpu) * (gpu - cpu);
      norm_squared += cpu * cpu;
      for (std::size_t r = 0; r < kAllcloseSteps.size(); ++r) {
        atol_needed[r] = std::max(atol_needed[r], std::abs(gpu - cpu) - kAllcloseSteps[r] * std::abs(gpu));
      }
    }
    if (error_squared > 0) accuracy.norm_error += std::sqrt(error_squared / norm_squared);
  }
  for (const double atol : kAllcloseSteps) {
    for (std::size_t r = 0; r < kAllcloseSteps.size() && !accuracy.allclose; ++r) {
      if (atol_needed[r] <= atol) accuracy.allclose = {atol, kAllcloseSteps[r]};
    }
  }
  return accuracy;
}

}  // namespace

Verifier::Verifier(const Problem& problem) : problem_(problem) {
  const auto start = std::chrono::steady_clock::now();
  expected_ = reference_result(problem);
  cpu_us_ = std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
  poison_ = make_poison(problem.d, expected_);
}

Accuracy Verifier::check(Bytes buffer) const {
  Bytes actual(expected_.size());
  for_each_column(problem_.d, [&](std::int64_t offset, std::int64_t packed, std::int64_t length) {
    std::copy_n(buffer.begin() + offset, length, actual.begin() + packed);
  });
  const Mismatches mismatches = compare(problem_.d.type(), expected_, actual);
  if (mismatches.count > 0) throw WrongResult(describe(mismatches, problem_, expected_, actual));

  for_each_column(problem_.d, [&](std::int64_t offset, std::int64_t, std::int64_t length) {
    std::copy_n(poison_.begin() + offset, length, buffer.begin() + offset);
  });
  if (buffer != poison_) {
    const auto stray = std::ranges::mismatch(buffer, poison_).in1 - buffer.begin();
    throw WrongResult(fmt::format("element {} of D's buffer was written, but is in no matrix",
                                  stray / kernels::size_of(problem_.d.type())));
  }
  return measure(problem_, expected_, actual, cpu_us_);
}

}  // namespace hiptape::bench
