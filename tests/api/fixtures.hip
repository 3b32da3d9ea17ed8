// Device code for the API tests. hip.hpp describes it.
#include <hip/hip_runtime.h>

template <class T, int Dimensions>
struct __attribute__((device_builtin_surface_type)) Surface {
  hipSurfaceObject_t object;
};

extern "C" {

__device__ int table[4] = {1, 2, 3, 4};
__managed__ int counter = 41;
texture<float, 2> image;
Surface<void, 2> canvas;

__global__ void store(int* target, int value) { *target = value + table[threadIdx.x % 4] + counter; }

__global__ void __launch_bounds__(128) bounded() {
  __shared__ int scratch[256];
  scratch[threadIdx.x] = table[0];
  __syncthreads();
  table[1] = scratch[255 - threadIdx.x];
}

__global__ void slow() {}

const void* store_kernel() { return reinterpret_cast<const void*>(store); }
const void* bounded_kernel() { return reinterpret_cast<const void*>(bounded); }
const void* slow_kernel() { return reinterpret_cast<const void*>(slow); }
const void* table_symbol() { return &table; }
textureReference* texture_reference() { return &image; }
const void* surface_symbol() { return &canvas; }
int* managed_variable() { return &counter; }
}
