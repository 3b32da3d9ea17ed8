// Compiled twice, plainly and for AVX2: Debian's static xxHash is built for SSE2 alone, at half the rate.
#include "device/support/digest.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace hiptape {

namespace avx2 {
Word hash64(Bytes bytes, Word seed);
Digest hash128(Bytes bytes);
}  // namespace avx2

#ifdef HIPTAPE_AVX2_VARIANT
namespace avx2 {
constexpr bool defer_to_avx2() { return false; }
#else
static bool defer_to_avx2() { return __builtin_cpu_supports("avx2"); }
#endif

Word hash64(Bytes bytes, Word seed) {
  if (defer_to_avx2()) return avx2::hash64(bytes, seed);
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

Digest hash128(Bytes bytes) {
  if (defer_to_avx2()) return avx2::hash128(bytes);
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.low64, hash.high64};
}

#ifdef HIPTAPE_AVX2_VARIANT
}  // namespace avx2
#endif

}  // namespace hiptape
