#include <gmock/gmock.h>

#include <future>

#include "tests/api/hip.hpp"

namespace hiptape::test {
namespace {

using testing::ElementsAre;

using Streams = HipTest;

TEST_F(Streams, KeepTheirFlagsPriorityAndDevice) {
  EXPECT_EQ(hipSetDevice(1), Success);
  const Handle stream = made(hipStreamCreateWithPriority, 1U, -5);
  std::uint32_t flags = 0;
  int priority = 0;
  int device = 0;
  EXPECT_EQ(hipStreamGetFlags(stream, &flags), Success);
  EXPECT_EQ(hipStreamGetPriority(stream, &priority), Success);
  EXPECT_EQ(hipStreamGetDevice(stream, &device), Success);
  EXPECT_EQ(std::tuple(flags, priority, device), std::tuple(1, -1, 1));
  EXPECT_EQ(hipGetStreamDeviceId(made(hipStreamCreate)), 1);
  EXPECT_EQ(made(hipDeviceGetStreamPriorityRange, nullptr), 1);
  EXPECT_EQ(hipStreamGetFlags(kNoStream, &flags), InvalidValue);
  Handle other{};
  EXPECT_EQ(hipStreamCreateWithFlags(&other, 2), InvalidValue);
  EXPECT_EQ(hipStreamDestroy(kNoStream), InvalidHandle);
  EXPECT_EQ(hipStreamDestroy(stream), Success);
  EXPECT_EQ(hipStreamDestroy(stream), ContextIsDestroyed);
}

TEST_F(Streams, ReportTheirCuMask) {
  const auto mask_of = [](Handle stream) {
    std::vector<std::uint32_t> mask(5, 0xdead);
    EXPECT_EQ(hipExtStreamGetCUMask(stream, 5, mask.data()), Success);
    return mask;
  };
  const std::uint32_t asked[] = {0xf0, 0, 0, 0xffff, 1};
  const std::uint32_t none[] = {0};
  EXPECT_THAT(mask_of(kNoStream), ElementsAre(~0U, ~0U, ~0U, 0xff, 0xdead));
  EXPECT_THAT(mask_of(made(hipExtStreamCreateWithCUMask, 5U, asked)), ElementsAre(0xf0, 0, 0, 0xff, 0xdead));
  EXPECT_THAT(mask_of(made(hipExtStreamCreateWithCUMask, 1U, asked)),
              ElementsAre(0xf0, 0xdead, 0xdead, 0xdead, 0xdead));
  EXPECT_EQ(mask_of(made(hipExtStreamCreateWithCUMask, 1U, none)), mask_of(kNoStream));
  std::uint32_t too_short[3];
  EXPECT_EQ(hipExtStreamGetCUMask(kNoStream, 3, too_short), InvalidValue);
  EXPECT_EQ(hipExtStreamCreateWithCUMask(nullptr, 1, asked), InvalidHandle);
}

TEST_F(Streams, OnlyBlockingOnesAreOrderedWithTheDefault) {
  const Handle blocking = new_stream();
  const Handle free_running = new_stream(1);
  const Handle event = new_event();
  occupy(kNoStream);
  EXPECT_EQ(hipEventRecord(event, free_running), Success);
  EXPECT_EQ(hipEventQuery(event), Success);
  EXPECT_EQ(hipEventRecord(event, blocking), Success);
  EXPECT_EQ(hipEventQuery(event), NotReady);
  occupy(blocking);
  EXPECT_EQ(hipStreamSynchronize(kNoStream), Success);
  EXPECT_EQ(hipStreamQuery(blocking), Success);
  occupy(Handle::per_thread_stream);
  EXPECT_EQ(hipStreamQuery_spt(kNoStream), NotReady);
  EXPECT_EQ(hipDeviceSynchronize(), Success);
  EXPECT_EQ(hipStreamQuery_spt(kNoStream), Success);
}

TEST_F(Streams, ACallbackHoldsUpItsOwnStreamAlone) {
  struct Gate {
    std::promise<void> opened;
    int* value;
  } gate{{}, pinned_memory(1)};
  const Handle held = new_stream(1);
  const Handle other = new_stream(1);
  const Address block = device_memory(4);
  const auto wait_then_write = [](void* pointer) {
    static_cast<Gate*>(pointer)->opened.get_future().wait();
    *static_cast<Gate*>(pointer)->value = 8;
  };
  EXPECT_EQ(hipLaunchHostFunc(held, wait_then_write, &gate), Success);
  EXPECT_EQ(hipMemcpyAsync(block, address_of(gate.value), 4, host_to_device, held), Success);
  occupy(other);
  EXPECT_EQ(hipStreamSynchronize(other), Success);
  EXPECT_EQ(hipStreamQuery(held), NotReady);
  gate.opened.set_value();
  EXPECT_EQ(hipStreamSynchronize(held), Success);
  EXPECT_THAT(download(block, 1), ElementsAre(8));
}

TEST_F(Streams, ACallbackRunsWithoutAnyWait) {
  const Handle stream = new_stream();
  std::promise<Handle> called;
  const auto callback = [](Handle own, Error, void* promise) {
    static_cast<std::promise<Handle>*>(promise)->set_value(own);
  };
  occupy(stream);
  EXPECT_EQ(hipStreamAddCallback(stream, callback, &called, 1), InvalidValue);
  EXPECT_EQ(hipStreamAddCallback(stream, callback, &called, 0), Success);
  EXPECT_EQ(called.get_future().get(), stream);
  EXPECT_EQ(hipStreamSynchronize(stream), Success);
}

using Events = HipTest;

TEST_F(Events, TimeWorkAcrossStreams) {
  const Handle first = new_stream(1);
  const Handle second = new_stream(1);
  const Handle start = made(hipEventCreate);
  const Handle middle = new_event();
  const Handle stop = new_event();
  EXPECT_EQ(hipEventRecord(start, first), Success);
  occupy(first);
  EXPECT_EQ(hipEventRecord(middle, first), Success);
  EXPECT_EQ(hipStreamWaitEvent(second, middle, 0), Success);
  occupy(second);
  EXPECT_EQ(hipEventRecord(stop, second), Success);
  float milliseconds = -1;
  EXPECT_EQ(hipEventElapsedTime(&milliseconds, start, stop), NotReady);
  EXPECT_EQ(milliseconds, -1);
  EXPECT_EQ(hipEventSynchronize(stop), Success);
  EXPECT_EQ(made(hipEventElapsedTime, start, stop), 20);
  EXPECT_EQ(made(hipEventElapsedTime, middle, start), -10);
}

TEST_F(Events, AreChecked) {
  const Handle untimed = new_event(2);
  const Handle unrecorded = new_event();
  Handle event{};
  float milliseconds = 0;
  for (const std::uint32_t flags : {4U, 8U, 0xc000'0000U})
    EXPECT_EQ(hipEventCreateWithFlags(&event, flags), InvalidValue);
  EXPECT_EQ(hipEventQuery(unrecorded), Success);
  EXPECT_EQ(hipEventRecord(untimed, kUnknownHandle), ContextIsDestroyed);
  EXPECT_EQ(hipEventRecord(untimed, kNoStream), Success);
  EXPECT_EQ(hipEventElapsedTime(&milliseconds, untimed, untimed), InvalidHandle);
  EXPECT_EQ(hipEventElapsedTime(&milliseconds, unrecorded, unrecorded), InvalidHandle);
  EXPECT_EQ(hipStreamWaitEvent(kNoStream, untimed, 1), InvalidValue);
  EXPECT_EQ(hipSetDevice(1), Success);
  EXPECT_EQ(hipEventRecord(untimed, kNoStream), InvalidHandle);
  EXPECT_EQ(hipEventDestroy(Handle::null), InvalidHandle);
  EXPECT_EQ(hipEventDestroy(untimed), Success);
  EXPECT_EQ(hipEventDestroy(untimed), ContextIsDestroyed);
}

}  // namespace
}  // namespace hiptape::test
