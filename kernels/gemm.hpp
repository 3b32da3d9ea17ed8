// The host's view of the GEMM kernels: D = alpha * op(A) * op(B) + beta * C, column-major, strided batched.
#pragma once

#include <cstdint>
#include <span>

#include "kernels/data_type.hpp"
#include "kernels/layout.hpp"

namespace hiptape::kernels {

/// Which way an input's neighbouring elements run. The outer dimension is m for A, and n for B.
enum class Contiguity : std::int32_t { kAlongOuter, kAlongK, kSwizzled };

struct Input {
  const void* data;
  std::int64_t ld;  ///< Unused when swizzled.
  std::int64_t stride;
  DataType type;
  Contiguity contiguity;
};

struct GemmArguments {
  Input a;
  Input b;        ///< Of A's type, unless both are 8-bit floats.
  const void* c;  ///< Not read if beta is 0.
  std::int64_t ldc;
  std::int64_t stride_c;
  void* d;
  std::int64_t ldd;
  std::int64_t stride_d;
  std::int64_t m;
  std::int64_t n;
  std::int64_t k;
  double alpha;
  double beta;
  std::int32_t batches;
  DataType output_type;  ///< Of C and D.
};
static_assert(sizeof(GemmArguments) == 2 * 32 + 11 * 8 + 2 * 4, "padding would put stray bytes in launches");

inline constexpr int kGemmThreads = 256;

enum class Grid {
  kBlockPerTile,
  kPersistent,  ///< Any number of blocks, which share the tiles out.
};

/// One way to compute a GEMM: a tile size and a kind of grid.
struct Solution {
  const char* name;
  int tile_m;
  int tile_n;
  Grid grid;
  /// The kernel for inputs of a type, for hipLaunchKernel, or null if there is none. It takes a GemmArguments.
  const void* (*kernel)(DataType input);
};

std::span<const Solution> solutions();

constexpr std::int64_t tile_count(std::int64_t m, std::int64_t n, std::int64_t batches, int tile_m, int tile_n) {
  return ceil_div(m, tile_m) * ceil_div(n, tile_n) * batches;
}

}  // namespace hiptape::kernels
