// AMD's launch extensions for nvcc. They exist only so that host code parses and instantiates its kernels.
#pragma once

#include <hip/hip_runtime.h>

hipError_t hipExtModuleLaunchKernel(hipFunction_t function, uint32_t global_x, uint32_t global_y, uint32_t global_z,
                                    uint32_t local_x, uint32_t local_y, uint32_t local_z, size_t shared,
                                    hipStream_t stream, void** params, void** extra, hipEvent_t start = nullptr,
                                    hipEvent_t stop = nullptr, uint32_t flags = 0);

template <typename Kernel, typename... Args>
void hipExtLaunchKernelGGL(Kernel kernel, dim3 grid, dim3 block, uint32_t shared, hipStream_t stream, hipEvent_t,
                           hipEvent_t, uint32_t, Args... args) {
  kernel<<<grid, block, shared, stream>>>(args...);
}
