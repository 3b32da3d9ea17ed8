// A single-source HIP program with a kernel or variable of each linkage. It is built, never run: the test compares the
// names that hipcc and the twin give them.
#include <hip/hip_ext.h>
#include <hip/hip_runtime.h>

__device__ int plain_variable;
__constant__ int constant_table[4];
__managed__ int managed_variable;

namespace {
__device__ int unnamed_variable;
struct Unnamed {
  int* out;
};
__global__ void unnamed_kernel(Unnamed unnamed) { *unnamed.out = unnamed_variable; }
}  // namespace

namespace outer::inner {
static __device__ int static_variable;
static __global__ void nested_static_kernel(int* out) { *out = static_variable; }
}  // namespace outer::inner

static __global__ void static_kernel(int* out) { *out = plain_variable + constant_table[hipThreadIdx_x]; }
extern "C" __global__ void c_kernel(int* out) { *out = managed_variable; }

__global__ void vector_kernel(float4* out, const float4* in, int2 add) {
  const float4 value = *in;
  *out = make_float4(value.w, value.z, value.y, value.x);
  if (add.y != 0) *out = float4{1, 2, 3, static_cast<float>(add.x)};
}

#ifndef __clang_analyzer__  // clang-tidy is too new for HIP 5.2's header.
#include <hip/hip_fp16.h>
__global__ void half_kernel(__half* out) { *out = __float2half(1); }
#endif

template <typename T, int kValue>
static __global__ void template_kernel(T* out) {
  *out = kValue;
}

template <typename Function>
__global__ void lambda_kernel(Function function) {
  function();
}

int main() {
  int* out = nullptr;
  hipStream_t stream = nullptr;
  int grid = 0;
  int block = 0;
  if (hipMalloc(&out, sizeof *out) != hipSuccess || hipStreamCreate(&stream) != hipSuccess ||
      hipMemcpyToSymbol(HIP_SYMBOL(unnamed_variable), &grid, sizeof grid) != hipSuccess ||
      hipMemcpyToSymbol(HIP_SYMBOL(outer::inner::static_variable), &grid, sizeof grid) != hipSuccess ||
      hipOccupancyMaxPotentialBlockSize(&grid, &block, static_kernel) != hipSuccess) {
    return 1;
  }
  static_kernel<<<1, dim3(4), 0, stream>>>(out);
  unnamed_kernel<<<1, 1>>>({out});
  lambda_kernel<<<1, 1>>>([=] __device__() { *out = 0; });
  hipLaunchKernelGGL(HIP_KERNEL_NAME(template_kernel<int, 3>), 1, 1, 0, stream, out);
  hipExtLaunchKernelGGL(outer::inner::nested_static_kernel, 1, 1, 0, stream, nullptr, nullptr, 0, out);
  void* arguments[] = {&out};
  return hipLaunchKernel(reinterpret_cast<const void*>(static_kernel), dim3(1), dim3(1), arguments, 0, stream);
}
