// HIP's host API for nvcc. nvcc parses a program's host code, but a twin keeps none of it, so AMD's declarations serve.
#pragma once

// These headers would redefine what nvcc has already declared.
#define HIP_INCLUDE_HIP_HIP_COMMON_H
#define HIP_INCLUDE_HIP_AMD_DETAIL_HOST_DEFINES_H
#define HIP_INCLUDE_HIP_AMD_DETAIL_HIP_VECTOR_TYPES_H

#define __HIPCC__
#ifdef __CUDA_ARCH__
#define __HIP_DEVICE_COMPILE__ 1
#endif
#define HIP_PUBLIC_API

// <<<...>>> wants CUDA's stream. hiptape_twin_runtime_api.h is the installed hip_runtime_api.h less its dim3.
#define ihipStream_t CUstream_st
#define __HIP_PLATFORM_AMD__
#include <hip/library_types.h>
#include <hiptape_twin_runtime_api.h>
#undef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_NVIDIA__

// AMD's header declares this overload for clang only.
template <typename Kernel>
hipError_t hipOccupancyMaxPotentialBlockSize(int* grid, int* block, Kernel* kernel, size_t shared = 0, int limit = 0);
