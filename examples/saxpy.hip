// y = a * x + y, timed with events and checked on the host.
//   saxpy [ELEMENTS [A]]
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

static void check(hipError_t error) {
  if (error == hipSuccess) return;
  std::fprintf(stderr, "saxpy: %s\n", hipGetErrorName(error));
  std::exit(2);
}

__global__ void saxpy(int n, float a, const float* x, float* y) {
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i < n) y[i] += a * x[i];
}

int main(int argc, char** argv) {
  const int n = argc > 1 ? std::stoi(argv[1]) : 1 << 20;
  const float a = argc > 2 ? std::stof(argv[2]) : 2.0F;
  const std::vector<float> x(static_cast<std::size_t>(n), 1.5F);
  std::vector<float> y(x.size(), 1.0F);
  const std::size_t bytes = x.size() * sizeof(float);

  hipDeviceProp_t device;
  check(hipGetDeviceProperties(&device, 0));
  float* device_x = nullptr;
  float* device_y = nullptr;
  check(hipMalloc(&device_x, bytes));
  check(hipMalloc(&device_y, bytes));
  check(hipMemcpy(device_x, x.data(), bytes, hipMemcpyHostToDevice));
  check(hipMemcpy(device_y, y.data(), bytes, hipMemcpyHostToDevice));

  hipEvent_t start = nullptr;
  hipEvent_t stop = nullptr;
  check(hipEventCreate(&start));
  check(hipEventCreate(&stop));
  check(hipEventRecord(start));
  saxpy<<<static_cast<unsigned>(n + 255) / 256, 256>>>(n, a, device_x, device_y);
  check(hipGetLastError());
  check(hipEventRecord(stop));
  check(hipMemcpy(y.data(), device_y, bytes, hipMemcpyDeviceToHost));
  float milliseconds = 0;
  check(hipEventElapsedTime(&milliseconds, start, stop));

  check(hipEventDestroy(start));
  check(hipEventDestroy(stop));
  check(hipFree(device_x));
  check(hipFree(device_y));
  std::printf("%s: %d elements in %.1f us; y[0] = %g, expected %g\n", device.name, n, milliseconds * 1000, y[0],
              a * x[0] + 1);
}
