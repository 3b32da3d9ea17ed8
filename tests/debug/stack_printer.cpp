// Stands in for the HIP runtime in kernels.hip. Each call prints its callers within the program, as hexadecimal
// offsets.
#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>

#include <array>
#include <cstdio>

namespace {

[[gnu::noinline]] int print_callers() {
  constexpr int kOwnFrames = 2;
  std::array<void*, 32> stack{};
  const int depth = backtrace(stack.data(), stack.size());
  for (int i = kOwnFrames; i < depth; ++i) {
    Dl_info info;
    link_map* module = nullptr;
    dladdr1(stack[i], &info, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP);
    if (module == _r_debug.r_map) std::printf(" %lx", reinterpret_cast<ElfW(Addr)>(stack[i]) - module->l_addr);
  }
  return 0;
}

}  // namespace

extern "C" {
int hipDeviceSynchronize() { return print_callers(); }
int hipLaunchKernel() { return print_callers(); }
int hipMalloc() { return print_callers(); }
int __hipPopCallConfiguration() { return 0; }
int __hipPushCallConfiguration() { return 0; }
void* __hipRegisterFatBinary() { return nullptr; }
void __hipRegisterFunction() {}
void __hipUnregisterFatBinary() {}
}
