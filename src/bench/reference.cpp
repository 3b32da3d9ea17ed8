#include "src/bench/reference.hpp"

#include <cblas.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace hiptape::bench {
namespace {

using Doubles = std::vector<double>;

/// One batch as the device holds it, but packed, unswizzled and widened. It owes nothing to the fill kernel.
Doubles initial_values(const Matrix& matrix, std::int64_t batch) {
  const kernels::Contents& contents = matrix.contents;
  const kernels::Layout& layout = contents.layout;
  Doubles values;
  values.reserve(static_cast<std::size_t>(layout.rows * layout.columns));
  kernels::visit_type(contents.type, [&]<typename T>(T) {
    for (std::int64_t column = 0; column < layout.columns; ++column) {
      for (std::int64_t row = 0; row < layout.rows; ++row) {
        values.push_back(kernels::widen<double>(kernels::narrow<T>(contents.value(layout.offset(row, column, batch)))));
      }
    }
  });
  return values;
}

/// sums += op(a) * op(b)
void add_product(const Problem& problem, const Doubles& a, const Doubles& b, Doubles& sums) {
  if (problem.flops() == 0) return;
  const auto op = [](const Matrix& matrix) { return matrix.transpose == Transpose::kNone ? CblasNoTrans : CblasTrans; };
  const auto rows = [](const Matrix& matrix) { return static_cast<int>(matrix.contents.layout.rows); };
  cblas_dgemm(CblasColMajor, op(problem.a), op(problem.b), static_cast<int>(problem.m), static_cast<int>(problem.n),
              static_cast<int>(problem.k), 1, a.data(), rows(problem.a), b.data(), rows(problem.b), 1, sums.data(),
              rows(problem.d));
}

/// Leaves each value with what lies more than `bits` binary places below the largest, and returns what it took away.
Doubles take_high_parts(Doubles& values, int bits) {
  double largest = 0x1p-500;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  const double unit = std::ldexp(1.0, std::ilogb(largest) + 1 - bits);
  Doubles high(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    high[i] = std::trunc(values[i] / unit) * unit;
    values[i] -= high[i];
  }
  return high;
}

Doubles product(const Problem& problem, std::int64_t batch) {
  Doubles a = initial_values(problem.a, batch);
  Doubles b = initial_values(problem.b, batch);
  Doubles sums(static_cast<std::size_t>(problem.m * problem.n));
  if (problem.compute_type != DataType::kF64) {
    add_product(problem, a, b, sums);
    return sums;
  }

  // Ozaki's splitting. The high parts are so short that k of their products add up exactly, in any order. Only the
  // products with a low part are rounded, and they are smaller by a factor of 2^bits.
  const int bits = (53 - static_cast<int>(std::bit_width(static_cast<std::uint64_t>(problem.k)))) / 2;
  Doubles small(sums.size());
  const Doubles a_high = take_high_parts(a, bits);
  add_product(problem, a, b, small);
  const Doubles b_high = take_high_parts(b, bits);
  add_product(problem, a_high, b, small);
  add_product(problem, a_high, b_high, sums);
  std::ranges::transform(sums, small, sums.begin(), std::plus());
  return sums;
}

}  // namespace

Bytes fill_on_host(const kernels::Contents& contents) {
  const std::int64_t size = contents.size();
  Bytes bytes(static_cast<std::size_t>(size * kernels::size_of(contents.type)));
  for (std::int64_t i = 0; i < size; ++i) contents.write(bytes.data(), i);
  return bytes;
}

Bytes reference_result(const Problem& problem) {
  const DataType type = problem.d.type();
  Bytes result(static_cast<std::size_t>(problem.m * problem.n * problem.batch_count * kernels::size_of(type)));
  std::int64_t next = 0;
  for (std::int64_t batch = 0; batch < problem.batch_count; ++batch) {
    const Doubles sums = product(problem, batch);
    const Doubles c = problem.reads_c() ? initial_values(problem.c, batch) : Doubles();
    for (std::size_t i = 0; i < sums.size(); ++i) {
      kernels::store(result.data(), type, next++,
                     std::fma(problem.alpha, sums[i], c.empty() ? 0 : problem.beta * c[i]));
    }
  }
  return result;
}

}  // namespace hiptape::bench
