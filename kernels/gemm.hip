#include "kernels/gemm.hpp"
#include "kernels/gemm_tile.hpp"

namespace hiptape::kernels {

template <typename Element, int kM, int kN>
__device__ void compute_tile(const GemmArguments& gemm, std::int64_t number) {
  __shared__ typename Tile<Element, kM, kN>::Shared shared;
  Tile<Element, kM, kN> tile(gemm, shared, number);
  tile.accumulate();
  tile.write();
}

template <typename Element, int kM, int kN>
__global__ void __launch_bounds__(kGemmThreads, 2) gemm_tiled(const GemmArguments gemm) {
  compute_tile<Element, kM, kN>(gemm, blockIdx.x);
}

template <typename Element, int kM, int kN>
__global__ void __launch_bounds__(kGemmThreads, 2) gemm_persistent(const GemmArguments gemm) {
  const std::int64_t tiles = tile_count(gemm.m, gemm.n, gemm.batches, kM, kN);
  for (std::int64_t tile = blockIdx.x; tile < tiles; tile += gridDim.x) compute_tile<Element, kM, kN>(gemm, tile);
}

namespace {

template <typename Element, int kM, int kN, Grid kGrid>
const void* instance() {
  if constexpr (kM * kN * sizeof(Accumulator<Element>) / kGemmThreads > 256) {
    return nullptr;  // The sums alone would take more than 64 registers of each thread.
  } else if constexpr (kGrid == Grid::kPersistent) {
    return reinterpret_cast<const void*>(gemm_persistent<Element, kM, kN>);
  } else {
    return reinterpret_cast<const void*>(gemm_tiled<Element, kM, kN>);
  }
}

template <int kM, int kN, Grid kGrid>
const void* kernel_for(DataType input) {
  if (is_float8(input)) return instance<AnyFloat8, kM, kN, kGrid>();
  switch (input) {
    case DataType::kF64: return instance<double, kM, kN, kGrid>();
    case DataType::kF32: return instance<float, kM, kN, kGrid>();
    case DataType::kF16:
    case DataType::kBf16: return instance<AnyFloat16, kM, kN, kGrid>();
    case DataType::kI8: return instance<std::int8_t, kM, kN, kGrid>();
    default: return nullptr;
  }
}

template <int kM, int kN, Grid kGrid>
Solution solution(const char* name) {
  return {name, kM, kN, kGrid, kernel_for<kM, kN, kGrid>};
}

}  // namespace

std::span<const Solution> solutions() {
  static const Solution kSolutions[] = {
      solution<64, 64, Grid::kBlockPerTile>("tiled_64x64"),
      solution<128, 128, Grid::kBlockPerTile>("tiled_128x128"),
      solution<128, 64, Grid::kPersistent>("persistent_128x64"),
  };
  return kSolutions;
}

}  // namespace hiptape::kernels
