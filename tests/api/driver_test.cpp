// Contexts, hints about memory, several devices at once, and what the stand-in answers itself.
#include <cmath>
#include <thread>

#include "tests/api/hip.hpp"

namespace hiptape::test {
namespace {

using Contexts = HipTest;

TEST_F(Contexts, NameDevicesAndStack) {
  const Handle first = made(hipCtxGetCurrent);
  const Handle second = made(hipCtxCreate, 0U, 1);
  EXPECT_NE(first, second);
  EXPECT_EQ(made(hipDevicePrimaryCtxRetain, 1), second);
  EXPECT_EQ(hipCtxSetCurrent(second), Success);
  EXPECT_EQ(made(hipCtxGetDevice), 1);
  EXPECT_EQ(hipCtxPushCurrent(first), Success);
  EXPECT_EQ(made(hipGetDevice), 0);
  EXPECT_EQ(made(hipCtxPopCurrent), first);
  EXPECT_EQ(hipCtxDestroy(second), Success);
  EXPECT_EQ(hipCtxPopCurrent(nullptr), InvalidContext);
  EXPECT_EQ(hipCtxPushCurrent(Handle::null), InvalidContext);
  EXPECT_EQ(hipCtxDestroy(Handle::null), InvalidValue);
  Handle third{};
  EXPECT_EQ(hipCtxCreate(&third, 0, 2), InvalidValue);
  EXPECT_EQ(hipDevicePrimaryCtxRetain(&third, 2), InvalidDevice);
}

TEST_F(Contexts, HaveLittleStateOfTheirOwn) {
  const Handle context = made(hipCtxGetCurrent);
  int value = 0;
  std::uint32_t flags = 9;
  new_stream();
  EXPECT_EQ(hipDevicePrimaryCtxGetState(0, &flags, &value), Success);
  EXPECT_EQ(std::pair(flags, value), std::pair(0U, 1));
  EXPECT_EQ(hipDevicePrimaryCtxSetFlags(0, 0), ContextAlreadyInUse);
  EXPECT_EQ(hipDevicePrimaryCtxRelease(0), Success);
  EXPECT_EQ(hipDevicePrimaryCtxRelease(2), InvalidDevice);
  EXPECT_EQ(hipDevicePrimaryCtxReset(0), Success);
  EXPECT_EQ(hipCtxEnablePeerAccess(context, 0), Success);
  EXPECT_EQ(hipCtxDisablePeerAccess(context), Success);
  EXPECT_EQ(made(hipCtxGetSharedMemConfig), 1);
  for (const Error error : {hipCtxGetApiVersion(context, &value), hipCtxGetCacheConfig(&value), hipCtxGetFlags(&flags),
                            hipCtxSetCacheConfig(0), hipCtxSetSharedMemConfig(0), hipCtxSynchronize(),
                            hipProfilerStart(), hipProfilerStop()}) {
    EXPECT_EQ(error, NotSupported);
  }
}

class Hints : public HipTest {
 protected:
  int attribute(int which, std::uint64_t first_page, std::uint64_t pages) const {
    return made(hipMemRangeGetAttribute, 4U, which, memory + first_page * kPageSize, pages * kPageSize);
  }

  const Address memory = made(hipMallocManaged, 4 * kPageSize, 1U);
};

TEST_F(Hints, HoldForWholePages) {
  EXPECT_EQ(hipMemAdvise(memory + 10, kPageSize, 1, 99), Success);
  EXPECT_EQ(attribute(1, 0, 2), 1);
  EXPECT_EQ(attribute(1, 0, 3), 0);
  EXPECT_EQ(hipMemAdvise(memory, 4 * kPageSize, 3, 1), Success);
  EXPECT_EQ(hipMemAdvise(memory + kPageSize, 1, 4, 1), Success);
  EXPECT_EQ(attribute(2, 2, 2), 1);
  EXPECT_EQ(attribute(2, 0, 4), -2);
  EXPECT_EQ(hipMemAdvise(memory, kPageSize, 100, 0), Success);
  EXPECT_EQ(std::tuple(attribute(100, 0, 1), attribute(100, 1, 1), attribute(100, 0, 2)), std::tuple(1, 0, 2));

  EXPECT_EQ(hipMemAdvise(memory, 1, 5, -1), Success);
  EXPECT_EQ(hipMemAdvise(memory, 1, 5, 1), Success);
  EXPECT_EQ(hipMemPrefetchAsync(memory, 1, -1, kNoStream), Success);
  std::vector<int> accessors(3);
  int prefetched_to = 0;
  void* const outputs[] = {accessors.data(), &prefetched_to};
  const std::uint64_t sizes[] = {12, 4};
  const int attributes[] = {3, 4};
  EXPECT_EQ(hipMemRangeGetAttributes(outputs, sizes, attributes, 2, memory, 1), Success);
  EXPECT_EQ(accessors, (std::vector{1, -1, -2}));
  EXPECT_EQ(prefetched_to, -1);
}

TEST_F(Hints, AreChecked) {
  int value[2] = {};
  EXPECT_EQ(hipMemAdvise(memory, 5 * kPageSize, 1, 0), InvalidValue);
  EXPECT_EQ(hipMemAdvise(memory, 1, 7, 0), InvalidValue);
  EXPECT_EQ(hipMemAdvise(memory, 1, 3, 2), InvalidDevice);
  EXPECT_EQ(hipMemAdvise(device_memory(16), 16, 1, 0), InvalidValue);
  EXPECT_EQ(hipMemRangeGetAttribute(value, 8, 1, memory, 1), InvalidValue);
  EXPECT_EQ(hipMemRangeGetAttribute(value, 4, 5, memory, 1), InvalidValue);
  EXPECT_EQ(hipStreamAttachMemAsync(new_stream(), memory, 0, 4), Success);
  EXPECT_EQ(hipStreamAttachMemAsync(kNoStream, memory, 0, 4), InvalidValue);
  EXPECT_EQ(hipStreamAttachMemAsync(kNoStream, memory, 8, 1), InvalidValue);
}

TEST_F(Hints, PointerAttributesAreSetAndAskedTogether) {
  const Address device = device_memory(64);
  std::uint8_t syncs = 0;
  EXPECT_EQ(hipPointerSetAttribute(&syncs, PointerAttribute::sync_memops, device), Success);
  EXPECT_EQ(hipPointerSetAttribute(&syncs, PointerAttribute::mapped, device), InvalidValue);
  EXPECT_EQ(hipPointerSetAttribute(&syncs, PointerAttribute::sync_memops, address_of(&syncs)), InvalidDevicePointer);
  syncs = 9;
  Address start = 0;
  Address host = 9;
  using enum PointerAttribute;
  const PointerAttribute attributes[] = {sync_memops, host_pointer, range_start};
  void* const outputs[] = {&syncs, &host, &start};
  EXPECT_EQ(hipDrvPointerGetAttributes(3, attributes, outputs, device + 8), Success);
  EXPECT_EQ(std::tuple(syncs, host, start), std::tuple(0, 0, device));
  EXPECT_EQ(hipDrvPointerGetAttributes(0, attributes, outputs, device), InvalidValue);
}

using SeveralDevices = HipTest;

TEST_F(SeveralDevices, AreChosenAndLinked) {
  DeviceProperties wanted{};
  wanted.major = 9;
  const OldDeviceProperties anything{};
  EXPECT_EQ(made(hipChooseDeviceR0600, &wanted), 0);
  EXPECT_EQ(made(hipChooseDevice, &anything), 0);
  EXPECT_EQ(hipChooseDeviceR0000(nullptr, &anything), InvalidValue);
  std::thread([] {
    const int devices[] = {1, 2};
    EXPECT_EQ(hipSetValidDevices(devices, 2), InvalidDevice);
    EXPECT_EQ(hipSetValidDevices(devices, 1), Success);
    EXPECT_EQ(made(hipGetDevice), 1);
  }).join();

  int value = 0;
  std::uint32_t hops = 0;
  EXPECT_EQ(made(hipDeviceGetP2PAttribute, 1, 0, 1), 1);
  EXPECT_EQ(hipDeviceGetP2PAttribute(&value, 1, 0, 0), InvalidDevice);
  EXPECT_EQ(hipDeviceGetP2PAttribute(&value, 4, 0, 1), InvalidValue);
  std::uint32_t link = 0;
  EXPECT_EQ(hipExtGetLinkTypeAndHopCount(0, 1, &link, &hops), Success);
  EXPECT_EQ(std::pair(link, hops), std::pair(4U, 1U));
  EXPECT_EQ(hipExtGetLinkTypeAndHopCount(0, 2, &link, &hops), InvalidDevice);
}

TEST_F(SeveralDevices, TakeOnePartOfALaunchEach) {
  const Handle first = new_stream();
  EXPECT_EQ(hipSetDevice(1), Success);
  const Handle second = new_stream();
  const auto expect_both_busy = [&] {
    for (const Handle stream : {first, second}) EXPECT_EQ(hipStreamQuery(stream), NotReady);
    for (const Handle stream : {first, second}) EXPECT_EQ(hipStreamSynchronize(stream), Success);
  };
  LaunchParams parts[] = {{slow_kernel(), {}, {}, nullptr, 0, first}, {slow_kernel(), {}, {}, nullptr, 0, second}};
  EXPECT_EQ(hipExtLaunchMultiKernelMultiDevice(parts, 2, 0), Success);
  expect_both_busy();
  EXPECT_EQ(hipLaunchCooperativeKernelMultiDevice(parts, 2, 0), Success);
  expect_both_busy();
  const Handle slow = made(hipGetFuncBySymbol, slow_kernel());
  const FunctionLaunchParams functions[] = {{slow, {}, {}, 0, first, nullptr}, {slow, {}, {}, 0, second, nullptr}};
  EXPECT_EQ(hipModuleLaunchCooperativeKernelMultiDevice(functions, 2, 0), Success);
  expect_both_busy();
  EXPECT_EQ(made(hipGetDevice), 1);

  EXPECT_EQ(hipLaunchCooperativeKernelMultiDevice(parts, 2, 4), InvalidValue);
  parts[1].stream = first;
  EXPECT_EQ(hipLaunchCooperativeKernelMultiDevice(parts, 2, 0), InvalidDevice);
  parts[1].stream = kNoStream;
  EXPECT_EQ(hipLaunchCooperativeKernelMultiDevice(parts, 2, 0), InvalidHandle);
}

TEST_F(SeveralDevices, EventsAreRecordedWithFlagsOnTheirOwnDevice) {
  const Handle event = new_event();
  occupy(kNoStream);
  EXPECT_EQ(hipEventRecordWithFlags(event, kNoStream, 2), InvalidValue);
  EXPECT_EQ(hipEventRecordWithFlags(event, kNoStream, 0), Success);
  EXPECT_EQ(hipEventQuery(event), NotReady);
  EXPECT_EQ(hipSetDevice(1), Success);
  EXPECT_EQ(hipEventRecordWithFlags(event, kNoStream, 1), InvalidHandle);
}

using InProcess = HipTest;

TEST_F(InProcess, OldStyleLaunchesAreOrdinaryOnes) {
  const Handle stream = new_stream();
  const Address target = device_memory(4);
  const int value = 7;
  EXPECT_EQ(hipLaunchByPtr(slow_kernel()), MissingConfiguration);
  EXPECT_EQ(hipConfigureCall({}, {}, 0, stream), Success);
  EXPECT_EQ(hipSetupArgument(bytes_of(value).data(), 4, 8), Success);
  EXPECT_EQ(hipSetupArgument(bytes_of(target).data(), 8, 0), Success);
  EXPECT_EQ(hipLaunchByPtr(store_kernel()), Success);
  EXPECT_EQ(hipConfigureCall({}, {}, 0, stream), Success);
  EXPECT_EQ(hipLaunchByPtr(slow_kernel()), Success);
  EXPECT_EQ(hipStreamQuery(stream), NotReady);
  EXPECT_EQ(hipConfigureCall({}, {256}, 0, stream), Success);
  EXPECT_EQ(hipLaunchByPtr(bounded_kernel()), LaunchFailure);
}

TEST_F(InProcess, LookupsLeadToTheStandIn) {
  void* function = nullptr;
  int status = -1;
  EXPECT_EQ(hipGetProcAddress("hipGetDeviceProperties", &function, 600, 0, &status), Success);
  EXPECT_EQ(std::pair(address_of(function), status), std::pair(address_of(hipGetDevicePropertiesR0600), 0));
  EXPECT_EQ(hipGetProcAddress("hipGetDeviceProperties", &function, 507, 0, nullptr), Success);
  EXPECT_EQ(address_of(function), address_of(hipGetDeviceProperties));
  EXPECT_EQ(hipGetProcAddress("hipAbsent", &function, 600, 0, &status), InvalidValue);
  EXPECT_EQ(status, 1);
  EXPECT_EQ(hipGetProcAddress("", &function, 600, 0, &status), InvalidValue);
}

TEST_F(InProcess, HalvesRoundToEven) {
  EXPECT_EQ(__gnu_f2h_ieee(1.0F), 0x3c00);
  EXPECT_EQ(__gnu_f2h_ieee(2049.0F), 0x6800);
  EXPECT_EQ(__gnu_f2h_ieee(2051.0F), 0x6802);
  EXPECT_EQ(__gnu_f2h_ieee(-65520.0F), 0xfc00);
  EXPECT_EQ(__gnu_h2f_ieee(0x0001), 0x1p-24F);
  EXPECT_EQ(__gnu_h2f_ieee(0xc100), -2.5F);
  EXPECT_TRUE(std::isnan(__gnu_h2f_ieee(0x7e00)));
}

}  // namespace
}  // namespace hiptape::test
