// Passes a buffer round all the devices, with a kernel on each.
#include <hip/hip_runtime.h>

#include <cstdio>

#define CHECK(call) \
  if ((call) != hipSuccess) return std::puts("failed: " #call), 1

__global__ void touch(int* values) { values[threadIdx.x + 1] += 1; }

int main() {
  constexpr std::size_t kCount = 65;
  int devices = 0;
  CHECK(hipGetDeviceCount(&devices));
  int token = 1234;
  int* previous = nullptr;
  for (int device = 0; device < devices; ++device) {
    hipDeviceProp_t properties;
    CHECK(hipSetDevice(device));
    CHECK(hipGetDeviceProperties(&properties, device));
    int* own = nullptr;
    CHECK(hipMalloc(&own, kCount * sizeof(int)));
    if (device == 0) {
      CHECK(hipMemcpy(own, &token, sizeof token, hipMemcpyHostToDevice));
    } else {
      CHECK(hipDeviceEnablePeerAccess(device - 1, 0));
      CHECK(hipMemcpyPeer(own, device, previous, device - 1, kCount * sizeof(int)));
    }
    touch<<<1, kCount - 1>>>(own);
    CHECK(hipGetLastError());
    token = 0;
    CHECK(hipMemcpy(&token, own, sizeof token, hipMemcpyDeviceToHost));
    std::printf("device %d, %s, has %d\n", device, properties.gcnArchName, token);
    previous = own;
  }
}
