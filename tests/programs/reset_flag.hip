// A callback clears a flag, and the kernel behind it sets it again. The mock skips kernels, so with any argument the
// host writes what the kernel would.
#include <atomic>

#include "tests/programs/scenarios.hpp"

__global__ void set_flag(int* flag) { *flag = 1; }

int main(int count, char**) {
  static std::atomic<bool> has_launched;
  static std::atomic<bool> has_cleared;
  int* flag = pinned_array<int>(1);
  *flag = 1;
  const auto clear = [](hipStream_t, hipError_t, void* pointer) {
    has_launched.wait(false);
    *static_cast<int*>(pointer) = 0;
  };
  const auto announce = [](hipStream_t, hipError_t, void*) {
    has_cleared = true;
    has_cleared.notify_all();
  };
  CHECK(hipStreamAddCallback(nullptr, clear, flag, 0));
  CHECK(hipStreamAddCallback(nullptr, announce, nullptr, 0));
  set_flag<<<1, 1>>>(flag);
  has_launched = true;
  has_launched.notify_all();
  has_cleared.wait(false);
  if (count > 1) *flag = 1;
  CHECK(hipDeviceSynchronize());
  std::printf("%d\n", *flag);
}
