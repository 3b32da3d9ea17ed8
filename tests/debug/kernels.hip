// Kernels and call sites whose debug information the tests read. It is linked to stack_printer.cpp, not to HIP.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <functional>

struct Padded {
  char tag;
  int value;
};
struct Empty {};
struct Derived : Empty, Padded {
  static int shared;
  const float* input;
  short count;
};
struct Nested {
  Padded grid[2][1];
  char last;
};
struct Bits {
  unsigned low : 8;
  unsigned high : 3;
  unsigned : 0;
  unsigned char flag;
};
union Either {
  char small;
  int large;
};
enum class Mode : char { fast };
// Clang describes a class only where it emits a constructor: here for the host but not for the device.
struct HostBuilt {
  explicit HostBuilt(int start) : value(start) {}
  char tag = 0;
  int value;
};
struct NeverBuilt {
  NeverBuilt();
  char tag;
  int value;
};
struct Holder {
  NeverBuilt opaque;
  HostBuilt built[1];
  char last;
};
template <typename T, unsigned kCount>
struct Tagged {
  char tag;
  T values[kCount];
};

__global__ void plain(Padded, int*, Empty, Mode) {}
extern "C" __global__ void unmangled(Padded, char) {}
static __global__ void internal(Derived) {}
namespace outer {
namespace {
__global__ void hidden(Nested) {}
}  // namespace
__global__ void overloaded(Bits) {}
__global__ void overloaded(Either) {}
}  // namespace outer
__global__ void vectors(float3, uchar2) {}
__global__ void declared(HostBuilt, NeverBuilt, Holder) {}
__global__ void tagged(Tagged<short, 2>) {}
template <typename Function, typename... Rest>
__global__ void apply(Function, Rest...) {}

#define SITE(label) std::printf("\n%s %d", label, __LINE__)

struct Timer {
  __attribute__((always_inline)) void stop() { SITE("inlined"), (void)hipDeviceSynchronize(); }
};

int main() {
  int* pointer = nullptr;
  char tag = 0;
  SITE("header"), (void)hipMalloc(&pointer, 4);
  Timer().stop();
  SITE("system"), (void)std::function<hipError_t()>(hipDeviceSynchronize)();
  SITE("chevrons"), plain<<<1, 1>>>({}, pointer, {}, {});
  SITE("template"), apply<<<1, 1>>>([tag, pointer] { return *pointer + tag; }, Padded{}, 1.0);
  SITE("unmangled"), unmangled<<<1, 1>>>({}, 0);
  SITE("other");
  apply<<<1, 1>>>([] {});
  internal<<<1, 1>>>({});
  outer::hidden<<<1, 1>>>({});
  const Tagged<short, 2> values{};
  tagged<<<1, 1>>>(values);
  return HostBuilt(0).value;
}
