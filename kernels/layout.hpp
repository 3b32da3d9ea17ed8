// Where the elements of a batch of matrices lie. All figures count elements.
#pragma once

#include <cstdint>

#include "kernels/data_type.hpp"

namespace hiptape::kernels {

constexpr std::int64_t ceil_div(std::int64_t n, std::int64_t d) { return n / d + (n % d != 0); }
constexpr std::int64_t round_up(std::int64_t n, std::int64_t multiple) { return ceil_div(n, multiple) * multiple; }

/// Column-major matrices, `stride` apart. They may overlap or interleave; with a stride of 0 they are one matrix.
struct Layout {
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t ld;
  std::int64_t stride;
  std::int64_t batches;

  constexpr std::int64_t offset(std::int64_t row, std::int64_t column, std::int64_t batch) const {
    return row + column * ld + batch * stride;
  }

  /// The size of a buffer that holds them all.
  constexpr std::int64_t span() const {
    return rows == 0 || columns == 0 || batches == 0 ? 0 : offset(0, columns, batches - 1);
  }
};

/// hipBLASLt's COL16 orders for A. Sixteen rows of op(A) take turns with 16 bytes of k each, up to the end of k; then
/// come the next sixteen. M is padded to a multiple of 16 and K to 64 bytes, with zeros.
class Swizzle {
 public:
  struct Position {
    std::int64_t m;
    std::int64_t k;
  };

  constexpr Swizzle(std::int64_t element_size, std::int64_t k)
      : vector_(16 / element_size), padded_k_(round_up(k, 4 * vector_)) {}

  /// The size of one padded matrix.
  constexpr std::int64_t size(std::int64_t m) const { return round_up(m, kRows) * padded_k_; }

  constexpr std::int64_t offset(std::int64_t m, std::int64_t k) const {
    return m / kRows * kRows * padded_k_ + (k / vector_ * kRows + m % kRows) * vector_ + k % vector_;
  }

  /// The inverse of `offset`.
  constexpr Position position(std::int64_t offset) const {
    const std::int64_t band = offset / (kRows * padded_k_);
    const std::int64_t vector = offset % (kRows * padded_k_) / vector_;
    return {band * kRows + vector % kRows, vector / kRows * vector_ + offset % vector_};
  }

 private:
  static constexpr std::int64_t kRows = 16;

  std::int64_t vector_;
  std::int64_t padded_k_;
};

}  // namespace hiptape::kernels
