#include <hip/hip_runtime.h>

#include "../../examples/sum.hip"  // NOLINT(bugprone-suspicious-include): its tests are built here too.

__device__ int counter = 7;

__global__ void fill(int* data, int value) { data[threadIdx.x] = value + counter; }

void launch_fill(int* data, int value, hipStream_t stream) { fill<<<dim3(2, 3), 4, 16, stream>>>(data, value); }

const void* counter_symbol() { return &counter; }
