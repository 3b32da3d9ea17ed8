#include <gtest/gtest-spi.h>
#include <hip/hip_runtime_api.h>

#include <hiptape/testing/gtest.hpp>
#include <thread>

void launch_fill(int* data, int value, hipStream_t stream);
const void* counter_symbol();

namespace hiptape::mock {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::ThrowsMessage;

using Mock = GpuTest;

int* allocate() {
  int* data = nullptr;
  EXPECT_EQ(hipMalloc(&data, 16), hipSuccess);
  return data;
}

TEST_F(Mock, StartsAfreshAndRefusesWhatAnEarlierDeviceMade) {
  int* old_data = allocate();
  hipEvent_t old_event = nullptr;
  ASSERT_EQ(hipEventCreate(&old_event), hipSuccess);
  int value = 1;
  ASSERT_EQ(hipMemcpyToSymbol(counter_symbol(), &value, sizeof value), hipSuccess);
  launch_fill(old_data, 1, nullptr);
  ASSERT_EQ(hipSetDevice(9), hipErrorInvalidDevice);

  gpu.reset();
  EXPECT_EQ(hipGetLastError(), hipSuccess);
  EXPECT_THAT(gpu.launches(), IsEmpty());
  EXPECT_THAT(gpu.leaks(), IsEmpty());
  ASSERT_EQ(hipMemcpyFromSymbol(&value, counter_symbol(), sizeof value), hipSuccess);
  EXPECT_EQ(value, 7);
  hipEvent_t event = nullptr;
  ASSERT_EQ(hipEventCreate(&event), hipSuccess);
  launch_fill(allocate(), 1, nullptr);
  EXPECT_EQ(hipGetLastError(), hipSuccess);
  EXPECT_NE(hipFree(old_data), hipSuccess);
  EXPECT_NE(hipEventDestroy(old_event), hipSuccess);
}

TEST_F(Mock, IsTheDeviceThatWasAskedFor) {
  gpu.reset({.device = "MI300X", .set = {"totalGlobalMem=1MiB", "isLargeBar=0"}, .device_count = 2});
  hipDeviceProp_t device{};
  ASSERT_EQ(hipGetDeviceProperties(&device, 1), hipSuccess);
  EXPECT_THAT(device.gcnArchName, HasSubstr("gfx942"));
  EXPECT_EQ(device.isLargeBar, 0);
  void* data = nullptr;
  EXPECT_EQ(hipMalloc(&data, 2 << 20), hipErrorOutOfMemory);
  EXPECT_THAT([&] { gpu.reset({.set = {"warpSise=32"}}); }, ThrowsMessage<std::runtime_error>(HasSubstr("warpSize?")));
}

TEST_F(Mock, RunsStandInsInStreamOrder) {
  gpu.stand_in("fill", [](const Launch& launch, int* data, int value) {
    for (unsigned i = 0; i < launch.block[0]; ++i) data[i] = data[i] * 10 + value;
  });
  hipStream_t stream = nullptr;
  ASSERT_EQ(hipStreamCreate(&stream), hipSuccess);
  int* data = allocate();
  std::array<int, 4> host{1, 2, 3, 4};
  ASSERT_EQ(hipMemcpyAsync(data, host.data(), sizeof host, hipMemcpyHostToDevice, stream), hipSuccess);
  launch_fill(data, 5, stream);
  ASSERT_EQ(hipMemsetAsync(data, 0, sizeof(int), stream), hipSuccess);
  launch_fill(data, 6, stream);
  ASSERT_EQ(hipMemcpy(host.data(), data, sizeof host, hipMemcpyDeviceToHost), hipSuccess);
  EXPECT_THAT(host, ElementsAre(6, 256, 356, 456));
}

TEST_F(Mock, FailsTheTestForAStandInOfOtherArguments) {
  gpu.stand_in("fill", [](const Launch&, int*, double) {});
  EXPECT_NONFATAL_FAILURE_ON_ALL_THREADS(
      {
        launch_fill(allocate(), 1, nullptr);
        std::ignore = hipDeviceSynchronize();
      },
      "argument 1 has 4 bytes, not 8");
}

TEST_F(Mock, MatchesLaunches) {
  int* data = allocate();
  std::thread(launch_fill, data, 5, nullptr).join();
  const Launch launch = gpu.launches().at(0);
  EXPECT_THAT(launch, LaunchOf("^fill$", Grid(2, 3), Block(4), SharedBytes(16), OnStream(nullptr),
                               Argument<int*>(0, data), Argument<int>(1, testing::Gt(4))));
  EXPECT_THAT(launch, AllOf(Not(Kernel("^fil$")), Not(Grid(2)), Not(Argument<int>(1, 6)), Not(Argument<long>(1, 5)),
                            Not(Argument<int>(2, 0))));
  EXPECT_EQ(testing::PrintToString(launch), "fill(int*, int) with grid {2, 3, 1} and block {4, 1, 1}");
}

TEST_F(Mock, ListsLeaks) {
  hipStream_t stream = nullptr;
  ASSERT_EQ(hipStreamCreate(&stream), hipSuccess);
  ASSERT_EQ(hipFree(allocate()), hipSuccess);
  launch_fill(allocate(), 1, hipStreamPerThread);
  EXPECT_THAT(gpu.leaks(), ElementsAre(Leak("device memory", 16), Leak("stream")));
}

TEST_F(Mock, InjectsForOneScopeCountingFromItsStart) {
  allocate();
  {
    const Fault fault("hipMalloc:error=hipErrorOutOfMemory:when=2+");
    allocate();
    void* data = nullptr;
    EXPECT_EQ(hipMalloc(&data, 1), hipErrorOutOfMemory);
    EXPECT_EQ(hipGetLastError(), hipErrorOutOfMemory);
  }
  allocate();
  EXPECT_NONFATAL_FAILURE({ const Fault unused("hipFree:error=hipErrorInvalidValue"); }, "never fired");
  EXPECT_THROW(Fault("hipMaloc:error=hipErrorOutOfMemory"), std::runtime_error);
}

TEST_F(Mock, MakesAKernelFaultInPlaceOfItsStandIn) {
  gpu.reset({.rules = 7});
  int runs = 0;
  gpu.stand_in("fill", [&](const Launch&) { ++runs; });
  const Fault fault("launch:fault=illegal-address:when=2");
  int* data = allocate();
  launch_fill(data, 1, nullptr);
  launch_fill(data, 2, nullptr);
  EXPECT_EQ(hipDeviceSynchronize(), hipErrorIllegalAddress);
  EXPECT_EQ(runs, 1);
}

}  // namespace
}  // namespace hiptape::mock
