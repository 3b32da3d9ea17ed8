#include "device/cuda/driver.hpp"

#include <dlfcn.h>

#include "device/support/format.hpp"

namespace hiptape::cuda {
namespace {

// CUresult values that HIP lacks, or reports otherwise.
constexpr int kIllegalAddress = 700;
constexpr int kAssert = 710;
constexpr int kHardwareStackError = 714;
constexpr int kMisalignedAddress = 716;
constexpr int kInvalidAddressSpace = 717;
constexpr int kLaunchFailed = 719;

}  // namespace

Driver::Driver() {
  void* library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw Failure("the cuda back end needs NVIDIA's driver: {}", dlerror());
  const auto find = [&](const char* symbol) {
    if (void* function = dlsym(library, symbol)) return function;
    throw Failure("NVIDIA's driver lacks {}; the cuda back end needs CUDA 12.5 or later", symbol);
  };
#define HIPTAPE_LOAD(member, symbol, ...) member = reinterpret_cast<decltype(member)>(find(#symbol));
  HIPTAPE_CUDA_FUNCTIONS(HIPTAPE_LOAD)
#undef HIPTAPE_LOAD
}

const char* Driver::name_of(Result result) const {
  const char* name = nullptr;
  return error_name(result, &name) == Result::success ? name : "an unknown error";
}

Error to_hip(Result result) {
  const auto code = static_cast<int>(result);
  if (code == kMisalignedAddress || code == kInvalidAddressSpace) return Error::IllegalAddress;
  if (code == kAssert || (code >= kHardwareStackError && code <= kLaunchFailed)) return Error::LaunchFailure;
  return hiptape::name_of(code, kErrorNames).empty() ? Error::Unknown : Error{code};
}

bool is_fault(Result result) {
  const auto code = static_cast<int>(result);
  return code == kIllegalAddress || code == kAssert || (code >= kHardwareStackError && code <= kLaunchFailed) ||
         Error{code} == Error::ECCNotCorrectable || Error{code} == Error::LaunchTimeOut;
}

}  // namespace hiptape::cuda
