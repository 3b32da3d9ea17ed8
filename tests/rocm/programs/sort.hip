// Sorts keys with rocPRIM.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <iostream>
#include <rocprim/device/device_radix_sort.hpp>

int main() {
  constexpr std::size_t kCount = 1 << 22;
  unsigned* keys = nullptr;
  unsigned* sorted = nullptr;
  void* scratch = nullptr;
  std::size_t scratch_size = 0;
  const auto sort = [&] { return rocprim::radix_sort_keys(scratch, scratch_size, keys, sorted, kCount) == hipSuccess; };
  const bool worked = hipMalloc(&keys, kCount * sizeof *keys) == hipSuccess &&
                      hipMalloc(&sorted, kCount * sizeof *sorted) == hipSuccess && sort() &&
                      hipMallocAsync(&scratch, scratch_size, nullptr) == hipSuccess && sort() &&
                      hipFreeAsync(scratch, nullptr) == hipSuccess && hipDeviceSynchronize() == hipSuccess;
  std::printf("%s with %zu bytes of scratch\n", worked ? "sorted" : "failed", scratch_size);
  return worked ? 0 : 1;
}
