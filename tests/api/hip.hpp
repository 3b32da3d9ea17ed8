// These tests call the exports of the HIP 6 stand-in, or in hip7/ of HIP 7's, under `hiptape run` on two mock MI210s,
// and then again recorded and replayed (tests/e2e/api_test.cpp). The declarations come from the API table, since Debian
// 12's headers are HIP 5's.
#pragma once

#include <gtest/gtest.h>

#include "device/api/roles.hpp"

namespace hiptape {

inline std::ostream& operator<<(std::ostream& stream, Error error) { return stream << error_name(error); }

namespace test {

using namespace role;
using enum Error;
using enum CopyKind;

extern "C" {
#define HIPTAPE_ROW(family, Result, id, name, node, traits, errors, ...) \
  Result::Type name(HIPTAPE_EACH(HIPTAPE_PARAM_TYPE, __VA_ARGS__));
#define HIPTAPE_SPT_ROW(spt_node, id, name, ...) decltype(name) name##_spt;
#define HIPTAPE_ALIAS_ROW(name, symbol, node) decltype(name) symbol;
#define HIPTAPE_EVENT_ROW(...)
#include "device/api/table.inc"

// The host keys of what fixtures.hip defines.
Address store_kernel();    // store(int* target, int value)
Address bounded_kernel();  // bounded(), with a launch bound of 128 and 1 KiB of static LDS
Address slow_kernel();     // slow(), which the mock is told takes 10 ms
Address table_symbol();    // int table[4] = {1, 2, 3, 4}
int* managed_variable();   // __managed__ int, initially 41

TextureReference* texture_reference();  // texture<float, 2> image
Address surface_symbol();
}

// The same code as a file for hipModuleLoad. Its kernels are extern "C".
inline constexpr const char* kModulePath = HIPTAPE_FIXTURE_MODULE;

using Ints = std::vector<int>;

inline constexpr ChannelFormat kInt{32, 0, 0, 0, 0};
inline constexpr MemoryTypeNumbers kTypes = memory_type_numbers(hip_version(6));
inline constexpr Handle kNoStream = Handle::null;
inline constexpr Handle kUnknownHandle{0x1234'5670};

// Gives each test device 0, with nothing left over from the last.
class HipTest : public testing::Test {
 protected:
  void TearDown() override {
    for (const int device : {1, 0}) {
      EXPECT_EQ(hipSetDevice(device), Success);
      EXPECT_EQ(hipDeviceReset(), Success);
    }
  }

  static Address device_memory(std::uint64_t size) { return made<Address>(hipMalloc, size); }
  static Handle new_stream(std::uint32_t flags = 0) { return made<Handle>(hipStreamCreateWithFlags, flags); }
  static Handle new_event(std::uint32_t flags = 0) { return made<Handle>(hipEventCreateWithFlags, flags); }

  template <class T = int>
  static T* pinned_memory(std::uint64_t count) {
    return pointer_to<T>(made<Address>(hipHostMalloc, count * sizeof(T), 0U));
  }

  // The first output of a call that has to succeed.
  template <class T, class... Params, class... Args>
  static T made(Error (*call)(T*, Params...), Args... args) {
    T output{};
    EXPECT_EQ(call(&output, args...), Success);
    return output;
  }

  template <class T>
  static void upload(Address target, const std::vector<T>& values) {
    EXPECT_EQ(hipMemcpy(target, address_of(values.data()), values.size() * sizeof(T), host_to_device), Success);
  }

  template <class T = int>
  static std::vector<T> download(Address source, std::size_t count) {
    std::vector<T> values(count);
    EXPECT_EQ(hipMemcpy(address_of(values.data()), source, count * sizeof(T), device_to_host), Success);
    return values;
  }

  // A launch of the slow kernel has succeeded, and is all that the stream is busy with.
  static void expect_running(Error launched, Handle stream) {
    EXPECT_EQ(launched, Success);
    EXPECT_EQ(hipStreamQuery(stream), NotReady);
    EXPECT_EQ(hipStreamSynchronize(stream), Success);
  }

  // Keeps the stream busy for 10 ms of virtual time.
  static void occupy(Handle stream) { EXPECT_EQ(hipLaunchKernel(slow_kernel(), {}, {}, nullptr, 0, stream), Success); }
};

}  // namespace test
}  // namespace hiptape
