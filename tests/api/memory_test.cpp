#include <gmock/gmock.h>

#include <numeric>

#include "tests/api/hip.hpp"

namespace hiptape::test {
namespace {

using testing::Each;
using testing::ElementsAre;

std::vector<int> counting(std::size_t count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

using Allocations = HipTest;

TEST_F(Allocations, OfDeviceMemory) {
  Address untouched = 77;
  EXPECT_EQ(hipMalloc(nullptr, 1), InvalidValue);
  EXPECT_EQ(made(hipMalloc, 0), 0);
  EXPECT_EQ(hipMalloc(&untouched, UINT64_MAX), OutOfMemory);
  EXPECT_EQ(hipMalloc(&untouched, 64 * kGiB), OutOfMemory);
  EXPECT_EQ(untouched, 77);

  std::uint64_t before = 0;
  std::uint64_t after = 0;
  EXPECT_EQ(hipMemGetInfo(&before, nullptr), Success);
  const Address block = device_memory(kGiB);
  EXPECT_EQ(hipMemGetInfo(&after, nullptr), Success);
  EXPECT_EQ(before - after, kGiB);
  EXPECT_EQ(block % 256, 0);
  EXPECT_EQ(hipFree(0), Success);
  EXPECT_EQ(hipFree(block + 8), Success);
  EXPECT_EQ(hipFree(block), InvalidValue);

  EXPECT_EQ(hipExtMallocWithFlags(&untouched, 8, 5), InvalidValue);
  EXPECT_EQ(hipExtMallocWithFlags(&untouched, 16, 2), InvalidValue);
  EXPECT_NE(made(hipExtMallocWithFlags, 16, 1U), 0);
}

TEST_F(Allocations, Pitched) {
  Address block = 0;
  std::uint64_t pitch = 0;
  EXPECT_EQ(hipMallocPitch(&block, &pitch, 257, 3), Success);
  EXPECT_EQ(pitch, 512);
  EXPECT_EQ(hipMemset2D(block, pitch, 0, 1, 4), InvalidValue);
  EXPECT_EQ(hipMallocPitch(&block, &pitch, 1ULL << 40, 1ULL << 40), OutOfMemory);
  EXPECT_EQ(hipMemAllocPitch(&block, &pitch, 10, 10, 3), InvalidValue);
  EXPECT_EQ(hipMemAllocPitch(&block, &pitch, 10, 10, 4), Success);
  EXPECT_EQ(pitch, 256);
  const PitchedPointer volume = made(hipMalloc3D, Extent{10, 2, 3});
  std::uint64_t size = 0;
  EXPECT_EQ(hipMemPtrGetInfo(volume.ptr, &size), Success);
  EXPECT_EQ(std::tuple(volume.pitch, volume.ysize, size), std::tuple(256, 2, 256 * 6));
}

TEST_F(Allocations, OnTheHost) {
  Address block = 0;
  EXPECT_EQ(hipHostMalloc(&block, 8, 0xc000'0000), InvalidValue);
  EXPECT_EQ(hipHostAlloc(&block, 8, 8), InvalidValue);
  EXPECT_EQ(hipMallocManaged(&block, 0, 1), InvalidValue);
  EXPECT_EQ(hipMallocManaged(&block, 8, 4), InvalidValue);
  const Address pinned = made(hipHostAlloc, 64, 2U);
  EXPECT_EQ(made(hipHostGetFlags, pinned), 2);
  EXPECT_EQ(made(hipHostGetDevicePointer, pinned + 8, 0U), pinned + 8);
  EXPECT_EQ(hipHostFree(pinned), Success);
  EXPECT_EQ(hipFreeHost(made(hipMallocHost, 8)), Success);
  EXPECT_EQ(hipFree(made(hipMemAllocHost, 8)), Success);

  std::vector<int> own(16);
  const Address host = address_of(own.data());
  std::uint32_t flags = 0;
  EXPECT_EQ(hipHostUnregister(host), HostMemoryNotRegistered);
  EXPECT_EQ(hipHostRegister(host, 64, 16), InvalidValue);
  EXPECT_EQ(hipHostRegister(host, 64, 0), Success);
  EXPECT_EQ(made(hipHostGetDevicePointer, host + 4, 0U), host + 4);
  EXPECT_EQ(hipHostGetFlags(&flags, host), InvalidValue);
  EXPECT_EQ(hipHostFree(host), InvalidValue);
  EXPECT_EQ(hipMemsetD32Async(host, 6, 16, kNoStream), Success);
  EXPECT_EQ(hipHostUnregister(host), Success);
  EXPECT_THAT(own, Each(6));
}

TEST_F(Allocations, HaveAttributes) {
  EXPECT_EQ(hipSetDevice(1), Success);
  const Address device = device_memory(64);
  const Address managed = made(hipMallocManaged, 64, 1U);
  const auto facts = [](Address pointer) {
    const PointerAttributes attributes = made(hipPointerGetAttributes, pointer);
    return std::tuple(attributes.type, attributes.device, attributes.devicePointer, attributes.hostPointer);
  };
  EXPECT_EQ(facts(device + 4), std::tuple(2, 1, device + 4, 0));
  EXPECT_EQ(facts(managed), std::tuple(3, 1, managed, managed));
  EXPECT_EQ(facts(address_of(&device)), std::tuple(0, -2, 0, 0));

  std::uint8_t bytes[8] = {9, 9, 9, 9, 9, 9, 9, 9};
  EXPECT_EQ(hipPointerGetAttribute(bytes, PointerAttribute::is_managed, managed), Success);
  EXPECT_THAT(bytes, ElementsAre(1, 9, 9, 9, 9, 9, 9, 9));
  EXPECT_EQ(hipPointerGetAttribute(bytes, PointerAttribute::range_start, device + 9), Success);
  EXPECT_EQ(load<Address>(bytes), device);
  EXPECT_EQ(hipPointerGetAttribute(bytes, PointerAttribute::host_pointer, device), InvalidValue);
  EXPECT_EQ(hipPointerGetAttribute(bytes, PointerAttribute::p2p_tokens, device), NotSupported);
  EXPECT_EQ(made(hipMemGetAddressRange, nullptr, device + 63), device);
  EXPECT_EQ(hipMemGetAddressRange(nullptr, nullptr, device + 64), NotFound);
  EXPECT_EQ(hipMemPrefetchAsync(managed, 64, -1, kNoStream), Success);
  EXPECT_EQ(hipMemPrefetchAsync(managed, 65, 0, kNoStream), InvalidValue);
}

using Copies = HipTest;

TEST_F(Copies, MoveRealBytesUnderEveryName) {
  const std::vector<int> source = counting(4);
  const Address first = device_memory(16);
  const Address second = device_memory(16);
  const Handle stream = new_stream();
  std::vector<int> back(4);
  const Address host = address_of(back.data());
  EXPECT_EQ(hipMemcpyHtoD(first, address_of(source.data()), 16), Success);
  EXPECT_EQ(hipMemcpyDtoD(second, first + 4, 4), Success);
  EXPECT_EQ(hipMemcpyDtoDAsync(second + 4, first + 8, 4, stream), Success);
  EXPECT_EQ(hipMemcpyPeer(second + 8, 0, first + 12, 0, 4), Success);
  EXPECT_EQ(hipMemcpyPeerAsync(second + 12, 0, first, 0, 4, stream), Success);
  EXPECT_EQ(hipMemcpyDtoH(host, second, 16), Success);
  EXPECT_THAT(back, ElementsAre(1, 2, 3, 0));
  EXPECT_EQ(hipMemcpyHtoDAsync(first, host, 8, stream), Success);
  EXPECT_EQ(hipMemcpyDtoHAsync(host, first, 16, stream), Success);
  EXPECT_THAT(back, ElementsAre(1, 2, 2, 3));
  EXPECT_EQ(hipMemcpyWithStream(host, second + 8, 8, host_to_device, stream), Success);  // The kind is wrong.
  EXPECT_EQ(hipMemcpy_spt(host + 8, address_of(source.data()), 8, inferred), Success);
  EXPECT_THAT(back, ElementsAre(3, 0, 0, 1));
}

TEST_F(Copies, AreChecked) {
  const Address block = device_memory(16);
  int values[8] = {};
  const Address host = address_of(values);
  EXPECT_EQ(hipMemcpy(0, 0, 0, CopyKind{7}), Success);
  EXPECT_EQ(hipMemcpy(block, 0, 4, host_to_device), InvalidValue);
  EXPECT_EQ(hipMemcpy(block, host, 4, CopyKind{7}), InvalidMemcpyDirection);
  EXPECT_EQ(hipMemcpy(block + 4, host, 16, host_to_device), InvalidValue);
  EXPECT_EQ(hipMemcpy(host, block, UINT64_MAX, device_to_host), InvalidValue);
  EXPECT_EQ(hipMemcpy(host, host + 16, 4, host_to_device), InvalidValue);
  EXPECT_EQ(hipMemcpyAsync(block, host, 4, host_to_device, kUnknownHandle), ContextIsDestroyed);
  EXPECT_EQ(hipMemcpyPeer(block, 2, block, 0, 4), InvalidDevice);
  EXPECT_EQ(hipMemcpy2D(block, 4, host, 8, 8, 2, host_to_device), InvalidPitchValue);
  EXPECT_EQ(hipMemcpy2D(block, 12, host, 8, 8, 2, host_to_device), InvalidValue);
  EXPECT_EQ(hipMemcpy2D(host, 8, block, 8, 8, 2, host_to_device), InvalidValue);
  EXPECT_EQ(hipMemset(host, 0, 4), InvalidValue);
  EXPECT_EQ(hipMemsetD32(block, 0, 5), InvalidValue);
  EXPECT_EQ(hipMemsetD32(block, 0, 1ULL << 62), InvalidValue);
}

TEST_F(Copies, KeepTheGapsBetweenRows) {
  const Address block = device_memory(64);
  upload(block, counting(16));
  std::vector<int> host(6, -1);
  EXPECT_EQ(hipMemcpy2D(address_of(host.data()), 12, block + 4, 16, 8, 2, device_to_host), Success);
  EXPECT_THAT(host, ElementsAre(1, 2, -1, 5, 6, -1));
  EXPECT_EQ(hipMemcpy2DAsync(block, 8, address_of(host.data()), 12, 4, 2, host_to_device, kNoStream), Success);
  EXPECT_THAT(download(block, 4), ElementsAre(1, 1, 5, 3));

  Memcpy3DParams params{};
  params.srcPtr = {block, 16, 16, 2};
  params.srcPos = {12, 1, 0};
  params.dstPtr = {address_of(host.data()), 8, 8, 1};
  params.extent = {4, 1, 2};
  params.kind = device_to_host;
  EXPECT_EQ(hipMemcpy3D(&params), Success);
  EXPECT_THAT(host, ElementsAre(7, 2, 15, 5, 6, -1));
  params.srcPos.x = 8;
  EXPECT_EQ(hipMemcpy3DAsync(&params, kNoStream), Success);
  EXPECT_THAT(host, ElementsAre(6, 2, 14, 5, 6, -1));
  params.extent.depth = 3;
  EXPECT_EQ(hipMemcpy3DAsync(&params, kNoStream), InvalidValue);
}

TEST_F(Copies, ToPinnedMemoryArriveOnlyWithTheWait) {
  const Address block = device_memory(4);
  int* pinned = pinned_memory(1);
  const Handle stream = new_stream();
  upload(block, std::vector{5});
  occupy(stream);
  EXPECT_EQ(hipMemcpyAsync(address_of(pinned), block, 4, device_to_host, stream), Success);
  EXPECT_EQ(*pinned, 0);
  int staged = 6;
  EXPECT_EQ(hipMemcpyAsync(block, address_of(&staged), 4, host_to_device, stream), Success);
  staged = 7;
  EXPECT_EQ(hipStreamSynchronize(stream), Success);
  EXPECT_EQ(*pinned, 5);
  EXPECT_THAT(download(block, 1), ElementsAre(6));
}

TEST_F(Copies, ReachDeviceVariables) {
  const int nine = 9;
  std::vector<int> back(4);
  EXPECT_EQ(hipMemcpyToSymbol(table_symbol(), address_of(&nine), 4, 4, host_to_device), Success);
  EXPECT_EQ(hipMemcpyToSymbolAsync(table_symbol(), address_of(&nine), 4, 13, host_to_device, kNoStream), InvalidValue);
  EXPECT_EQ(hipMemcpyToSymbol(table_symbol(), address_of(&nine), 4, 0, device_to_host), InvalidMemcpyDirection);
  EXPECT_EQ(hipMemcpyFromSymbol(address_of(back.data()), 8, 4, 0, device_to_host), InvalidSymbol);
  EXPECT_EQ(hipMemcpyFromSymbolAsync(address_of(back.data()), table_symbol(), 16, 0, device_to_host, kNoStream),
            Success);
  EXPECT_THAT(back, ElementsAre(1, 9, 3, 4));
  EXPECT_EQ(made(hipGetSymbolSize, table_symbol()), 16);
  const Address variable = made(hipGetSymbolAddress, table_symbol());
  EXPECT_THAT(download(variable + 4, 2), ElementsAre(9, 3));
  EXPECT_EQ(hipMemcpyToSymbolAsync(table_symbol(), address_of(&nine), 4, 12, host_to_device, kNoStream), Success);
  EXPECT_EQ(hipMemcpyFromSymbol(address_of(back.data()), table_symbol(), 8, 8, device_to_host), Success);
  EXPECT_THAT(back, ElementsAre(3, 9, 3, 4));
  EXPECT_EQ(hipFree(variable), InvalidValue);
  EXPECT_EQ(*managed_variable(), 41);
}

using Sets = HipTest;

TEST_F(Sets, RepeatElementsOfEachSize) {
  const Address block = device_memory(16);
  const Handle stream = new_stream();
  EXPECT_EQ(hipMemset(block, 0x1ee, 16), Success);
  EXPECT_EQ(hipMemsetAsync(block, 1, 1, stream), Success);
  EXPECT_EQ(hipMemsetD8(block + 1, 2, 1), Success);
  EXPECT_EQ(hipMemsetD8Async(block + 2, 3, 1, stream), Success);
  EXPECT_EQ(hipMemsetD16(block + 3, 0x0504, 2), Success);
  EXPECT_EQ(hipMemsetD16Async(block + 8, 0x0706, 1, stream), Success);
  EXPECT_EQ(hipMemsetD32(block + 10, 0x0b0a0908, 1), Success);
  EXPECT_THAT(download<std::uint8_t>(block, 16),
              ElementsAre(1, 2, 3, 4, 5, 4, 5, 0xee, 6, 7, 8, 9, 10, 11, 0xee, 0xee));
}

TEST_F(Sets, KeepTheGapsBetweenRows) {
  const Address block = device_memory(12);
  EXPECT_EQ(hipMemset3D({block, 3, 3, 2}, 1, {3, 2, 2}), Success);
  EXPECT_EQ(hipMemset3DAsync({block + 2, 3, 1, 2}, 2, {1, 1, 2}, kNoStream), Success);
  EXPECT_EQ(hipMemset2DAsync(block, 4, 3, 2, 2, kNoStream), Success);
  EXPECT_EQ(hipMemset2D(block + 9, 2, 4, 1, 2), Success);
  EXPECT_THAT(download<std::uint8_t>(block, 12), ElementsAre(3, 3, 2, 1, 3, 3, 1, 1, 2, 4, 1, 4));
}

}  // namespace
}  // namespace hiptape::test
