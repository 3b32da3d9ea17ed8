// Plans and executes a transform with rocFFT, which compiles its kernels at run time.
#include <hip/hip_runtime_api.h>
#include <rocfft/rocfft.h>

#include <cstdio>

int main() {
  constexpr std::size_t kLength = 4096;
  rocfft_plan plan = nullptr;
  void* data = nullptr;
  const bool worked = rocfft_setup() == rocfft_status_success &&
                      hipMalloc(&data, kLength * 2 * sizeof(float)) == hipSuccess &&
                      rocfft_plan_create(&plan, rocfft_placement_inplace, rocfft_transform_type_complex_forward,
                                         rocfft_precision_single, 1, &kLength, 1, nullptr) == rocfft_status_success &&
                      rocfft_execute(plan, &data, nullptr, nullptr) == rocfft_status_success &&
                      hipDeviceSynchronize() == hipSuccess && rocfft_plan_destroy(plan) == rocfft_status_success &&
                      hipFree(data) == hipSuccess && rocfft_cleanup() == rocfft_status_success;
  std::puts(worked ? "transformed" : "failed");
  return worked ? 0 : 1;
}
