// Checks device/cuda/driver.hpp against NVIDIA's own header, where that is installed. It is done once it compiles.
#if __has_include(<cuda.h>)
#include <cuda.h>

#include <cstddef>

#include "device/cuda/driver.hpp"

namespace hiptape::cuda {
namespace {

template <class... Ours, class... Theirs>
constexpr bool is_passed_alike(Result (*)(Ours...), CUresult (*)(Theirs...)) {
  return ((sizeof(Ours) == sizeof(Theirs) && std::is_pointer_v<Ours> == std::is_pointer_v<Theirs>)&&...);
}

#define HIPTAPE_CHECK(member, symbol, ...) \
  static_assert(is_passed_alike(decltype(Driver::member){}, decltype(&symbol){}));
HIPTAPE_CUDA_FUNCTIONS(HIPTAPE_CHECK)

static_assert(sizeof(Resource) == sizeof(CUdevResource));
static_assert(offsetof(Resource, multiprocessors) == offsetof(CUdevResource, sm.smCount));
static_assert(sizeof(MemoryProperties) == sizeof(CUmemAllocationProp));
static_assert(std::has_unique_object_representations_v<MemoryProperties>);
static_assert(sizeof(Copy2D) == sizeof(CUDA_MEMCPY2D));
static_assert(offsetof(Copy2D, from.device) == offsetof(CUDA_MEMCPY2D, srcDevice));
static_assert(offsetof(Copy2D, to.pitch) == offsetof(CUDA_MEMCPY2D, dstPitch));
static_assert(static_cast<int>(Result::not_ready) == CUDA_ERROR_NOT_READY);

}  // namespace
}  // namespace hiptape::cuda
#endif
