// HIP's common vector types for nvcc, without operators. They are CUDA's under the name of HIP's template,
// since that is part of the mangled name of a kernel that takes them.
#pragma once

#include <cuda_fp16.h>  // It must see CUDA's own vectors.

template <typename T, unsigned kSize>
struct HIP_vector_type;

#define HIPTAPE_TWIN_VECTOR(T, size, Cuda)                                                 \
  template <>                                                                              \
  struct alignas(size * sizeof(T)) HIP_vector_type<T, size> : Cuda {                       \
    HIP_vector_type() = default;                                                           \
    __host__ __device__ HIP_vector_type(const Cuda& vector) : Cuda(vector) {}              \
    template <typename... Lanes>                                                           \
    requires(sizeof...(Lanes) == size) __host__ __device__ HIP_vector_type(Lanes... lanes) \
        : Cuda{static_cast<T>(lanes)...} {}                                                \
  };                                                                                       \
  using hiptape_twin_##Cuda = HIP_vector_type<T, size>;

HIPTAPE_TWIN_VECTOR(unsigned char, 4, uchar4)
HIPTAPE_TWIN_VECTOR(int, 2, int2)
HIPTAPE_TWIN_VECTOR(int, 4, int4)
HIPTAPE_TWIN_VECTOR(unsigned, 2, uint2)
HIPTAPE_TWIN_VECTOR(unsigned, 4, uint4)
HIPTAPE_TWIN_VECTOR(float, 2, float2)
HIPTAPE_TWIN_VECTOR(float, 4, float4)
HIPTAPE_TWIN_VECTOR(double, 2, double2)

#define uchar4 hiptape_twin_uchar4
#define int2 hiptape_twin_int2
#define int4 hiptape_twin_int4
#define uint2 hiptape_twin_uint2
#define uint4 hiptape_twin_uint4
#define float2 hiptape_twin_float2
#define float4 hiptape_twin_float4
#define double2 hiptape_twin_double2
