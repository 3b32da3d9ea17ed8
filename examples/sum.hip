#include <hip/hip_runtime.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "sum.hpp"

__global__ void add_up(const float* values, std::size_t count, float* total) {
  float part = 0;
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) part += values[i];
  atomicAdd(total, part);
}

static void check(hipError_t error) {
  if (error != hipSuccess) throw std::runtime_error(hipGetErrorName(error));
}

static std::unique_ptr<float, hipError_t (*)(void*)> allocate(std::size_t count) {
  float* buffer = nullptr;
  check(hipMalloc(&buffer, count * sizeof(float)));
  return {buffer, hipFree};
}

float sum(const std::vector<float>& values) {
  if (values.empty()) return 0;
  const auto input = allocate(values.size());
  const auto total = allocate(1);
  check(hipMemcpy(input.get(), values.data(), values.size() * sizeof(float), hipMemcpyHostToDevice));
  check(hipMemset(total.get(), 0, sizeof(float)));

  // No more blocks than the device has compute units.
  constexpr std::size_t kBlock = 256;
  int units = 0;
  check(hipDeviceGetAttribute(&units, hipDeviceAttributeMultiprocessorCount, 0));
  const std::size_t blocks = std::min((values.size() + kBlock - 1) / kBlock, static_cast<std::size_t>(units));
  add_up<<<static_cast<unsigned>(blocks), kBlock>>>(input.get(), values.size(), total.get());
  check(hipGetLastError());

  float result = 0;
  check(hipMemcpy(&result, total.get(), sizeof result, hipMemcpyDeviceToHost));
  return result;
}
