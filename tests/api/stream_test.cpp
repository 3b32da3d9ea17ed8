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

// Each form for the thread's own stream does its work, and does it behind what that stream already has.
class OwnStream : public HipTest {
 protected:
  template <class Form, class... Args>
  static void expect_in_turn(Form form, Args... args) {
    const Handle busy = new_event();
    occupy(Handle::per_thread_stream);
    EXPECT_EQ(hipEventRecord(busy, Handle::per_thread_stream), Success);
    EXPECT_EQ(form(args...), Success);
    EXPECT_EQ(hipStreamSynchronize_spt(kNoStream), Success);
    EXPECT_EQ(hipEventQuery(busy), Success);
  }

  // Runs a call that is to change what `host` holds.
  template <class Form, class... Args>
  void expect_result(int expected, Form form, Args... args) const {
    *host = -1;
    expect_in_turn(form, args...);
    EXPECT_EQ(*host, expected);
  }

  int* const host = pinned_memory(1);
  const Address to = address_of(host);
};

TEST_F(OwnStream, TakesCopies) {
  const Ints values{1, 2, 3, 4};
  const Address from = device_memory(16);
  upload(from, values);
  const Memcpy3DParams volume{{}, {}, {from, 4, 4, 1}, {}, {}, {to, 4, 4, 1}, {4, 1, 1}, device_to_host};
  expect_result(2, hipMemcpyAsync_spt, to, from + 4, 4, device_to_host, kNoStream);
  expect_result(3, hipMemcpy2D_spt, to, 4, from + 8, 4, 4, 1, device_to_host);
  expect_result(4, hipMemcpy2DAsync_spt, to, 4, from + 12, 4, 4, 1, device_to_host, kNoStream);
  expect_result(1, hipMemcpy3D_spt, &volume);
  expect_result(1, hipMemcpy3DAsync_spt, &volume, kNoStream);

  expect_in_turn(hipMemcpyToSymbol_spt, table_symbol(), from + 8, 4, 0, device_to_device);
  expect_result(3, hipMemcpyFromSymbol_spt, to, table_symbol(), 4, 0, device_to_host);
  expect_in_turn(hipMemcpyToSymbolAsync_spt, table_symbol(), from + 12, 4, 0, device_to_device, kNoStream);
  expect_result(4, hipMemcpyFromSymbolAsync_spt, to, table_symbol(), 4, 0, device_to_host, kNoStream);

  const Handle array = made(hipMallocArray, &kInt, 1U, 1U, 0U);
  expect_in_turn(hipMemcpy2DToArray_spt, array, 0, 0, from, 4, 4, 1, device_to_device);
  expect_result(1, hipMemcpy2DFromArray_spt, to, 4, array, 0, 0, 4, 1, device_to_host);
  expect_in_turn(hipMemcpy2DToArrayAsync_spt, array, 0, 0, from + 4, 4, 4, 1, device_to_device, kNoStream);
  expect_result(2, hipMemcpy2DFromArrayAsync_spt, to, 4, array, 0, 0, 4, 1, device_to_host, kNoStream);
  expect_result(2, hipMemcpyFromArray_spt, to, array, 0, 0, 4, device_to_host);
}

TEST_F(OwnStream, TakesSets) {
  const PitchedPointer row{to, 4, 4, 1};
  expect_result(0x01010101, hipMemset_spt, to, 1, 4);
  expect_result(0x02020202, hipMemset2D_spt, to, 4, 2, 4, 1);
  expect_result(0x03030303, hipMemset2DAsync_spt, to, 4, 3, 4, 1, kNoStream);
  expect_result(0x04040404, hipMemset3D_spt, row, 4, Extent{4, 1, 1});
  expect_result(0x05050505, hipMemset3DAsync_spt, row, 5, Extent{4, 1, 1}, kNoStream);
}

TEST_F(OwnStream, TakesLaunchesCallbacksAndEvents) {
  const Handle own = Handle::per_thread_stream;
  expect_running(hipLaunchKernel_spt(slow_kernel(), {}, {}, nullptr, 0, kNoStream), own);
  expect_running(hipLaunchCooperativeKernel_spt(slow_kernel(), {}, {}, nullptr, 0, kNoStream), own);
  const HostFunction write_6 = [](void* target) { store(target, 6); };
  const StreamCallback write_7 = [](Handle, Error, void* target) { store(target, 7); };
  expect_result(6, hipLaunchHostFunc_spt, kNoStream, write_6, host);
  expect_result(7, hipStreamAddCallback_spt, kNoStream, write_7, host, 0U);

  const Handle event = new_event();
  const Handle other = new_stream(1);
  occupy(other);
  EXPECT_EQ(hipEventRecord(event, other), Success);
  EXPECT_EQ(hipStreamWaitEvent_spt(kNoStream, event, 0), Success);
  EXPECT_EQ(hipEventRecord_spt(event, kNoStream), Success);
  EXPECT_EQ(hipEventQuery(event), NotReady);
  EXPECT_EQ(hipStreamQuery(own), NotReady);
  std::uint32_t flags = 9;
  int priority = 9;
  EXPECT_EQ(hipStreamGetFlags_spt(kNoStream, &flags), Success);
  EXPECT_EQ(hipStreamGetPriority_spt(kNoStream, &priority), Success);
  EXPECT_EQ(std::pair(flags, priority), std::pair(0U, 0));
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
