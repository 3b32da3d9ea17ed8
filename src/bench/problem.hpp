// A benchmark with its defaults applied, checked, and ready to run.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kernels/fill.hpp"
#include "src/bench/request.hpp"

namespace hiptape::bench {

struct Matrix {
  kernels::Contents contents;
  Transpose transpose;
  /// The CSV shows these, as hipblaslt-bench's does, even where they play no part: a single batch, a swizzled A.
  std::int64_t shown_ld;
  std::int64_t shown_stride;

  DataType type() const { return contents.type; }
  std::int64_t bytes() const { return contents.size() * kernels::size_of(type()); }
};

struct Problem {
  std::int64_t m, n, k;
  std::int32_t batch_count;
  double alpha, beta;
  Matrix a, b, c, d;
  DataType compute_type, bias_type, aux_type;
  Settings settings;
  std::vector<std::string> notes;  ///< Where the request was not taken literally.

  bool reads_c() const { return beta != 0; }
  double flops() const;
  /// The bytes of one set of matrices.
  std::int64_t footprint() const { return a.bytes() + b.bytes() + (reads_c() ? c.bytes() : 0) + d.bytes(); }
  /// The sets of matrices that launches cycle through.
  std::int64_t rotating_blocks() const;
};

/// Throws UsageError.
Problem resolve(const Request& request);

/// Whether two batches have an element in common.
bool batches_overlap(const kernels::Layout& layout);

}  // namespace hiptape::bench
