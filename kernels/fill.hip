#include "kernels/fill.hpp"

namespace hiptape::kernels {

__global__ void __launch_bounds__(kFillThreads) fill(const FillArguments arguments) {
  const std::int64_t size = arguments.contents.size();
  const std::int64_t step = std::int64_t{gridDim.x} * kFillThreads;
  for (std::int64_t i = std::int64_t{blockIdx.x} * kFillThreads + threadIdx.x; i < size; i += step) {
    arguments.contents.write(arguments.buffer, i);
  }
}

const void* fill_kernel() { return reinterpret_cast<const void*>(fill); }

}  // namespace hiptape::kernels
