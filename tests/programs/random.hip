// Uses Debian's librocrand, whose kernels are in its own fat binary.   random COUNT
// HIP 5.2's hip_fp16.h, which rocRAND includes, uses two builtins that clang-tidy's newer clang has dropped.
#ifdef __clang_analyzer__
#define __llvm_amdgcn_rcp_f16(x) (x)
#define __llvm_amdgcn_rcp_2f16(x) (x)
#endif
#include <rocrand/rocrand.h>

#include <vector>

#include "tests/programs/scenarios.hpp"

int main(int, char** words) {
  const std::size_t count = std::strtoul(words[1], nullptr, 10);
  auto* numbers = device_array<float>(count);
  for (const rocrand_rng_type type :
       {ROCRAND_RNG_PSEUDO_XORWOW, ROCRAND_RNG_PSEUDO_MTGP32, ROCRAND_RNG_QUASI_SOBOL32}) {
    rocrand_generator generator = nullptr;
    const rocrand_status created = rocrand_create_generator(&generator, type);
    const rocrand_status generated = rocrand_generate_uniform(generator, numbers, count);
    std::vector<float> host(count);
    CHECK(hipMemcpy(host.data(), numbers, count * sizeof(float), hipMemcpyDeviceToHost));
    std::printf("created %d, generated %d, destroyed %d: %g\n", created, generated,
                rocrand_destroy_generator(generator), host.back());
  }
  CHECK(hipFree(numbers));
}
