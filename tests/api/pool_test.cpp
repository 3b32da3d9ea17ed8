// Memory pools, graphs' memory, virtual memory and stream memory operations.
#include "tests/api/graphs.hpp"

namespace hiptape::test {
namespace {

using enum PoolAttribute;

constexpr MemoryLocation kFirstDevice{MemoryLocation::kDevice, 0};
constexpr MemoryLocation kSecondDevice{MemoryLocation::kDevice, 1};

class PoolTest : public HipTest {
 protected:
  static Handle new_pool(MemoryLocation location, std::uint64_t max_size = 0) {
    const PoolProperties properties{kPinnedAllocation, 0, location, 0, max_size, {}};
    return made<Handle>(hipMemPoolCreate, &properties);
  }

  static std::uint64_t get(Handle pool, PoolAttribute attribute) {
    std::uint64_t value = 0;
    EXPECT_EQ(hipMemPoolGetAttribute(pool, attribute, reinterpret_cast<std::uint8_t*>(&value)), Success);
    return value;
  }

  static Error set(Handle pool, PoolAttribute attribute, std::uint64_t value) {
    return hipMemPoolSetAttribute(pool, attribute, reinterpret_cast<std::uint8_t*>(&value));
  }

  const Handle stream = new_stream();
};

TEST_F(PoolTest, AFreeWaitsItsTurnAndTheHostDoesNot) {
  int* result = pinned_memory(1);
  const auto block = made<Address>(hipMallocAsync, kMiB, stream);
  occupy(stream);
  EXPECT_EQ(hipMemsetD32Async(block, 5, 1, stream), Success);
  EXPECT_EQ(hipMemcpyAsync(address_of(result), block, 4, device_to_host, stream), Success);
  EXPECT_EQ(hipFreeAsync(block, stream), Success);
  EXPECT_EQ(hipStreamQuery(stream), NotReady);
  EXPECT_EQ(hipStreamSynchronize(stream), Success);
  EXPECT_EQ(*result, 5);
  EXPECT_EQ(hipFreeAsync(block, stream), InvalidValue);
}

TEST_F(PoolTest, AllocationChecksItsArguments) {
  Address pointer = 1;
  EXPECT_EQ(hipMallocAsync(nullptr, 8, stream), InvalidValue);
  EXPECT_EQ(hipMallocAsync(&pointer, 8, kUnknownHandle), InvalidHandle);
  EXPECT_EQ(hipMallocAsync(&pointer, 1024 * kGiB, stream), OutOfMemory);
  EXPECT_EQ(hipMallocFromPoolAsync(&pointer, 8, Handle::null, stream), InvalidValue);
  EXPECT_EQ(hipMallocFromPoolAsync(&pointer, 9, new_pool(kFirstDevice, 8), stream), OutOfMemory);
  EXPECT_EQ(made<Address>(hipMallocAsync, 0U, stream), 0U);
  EXPECT_EQ(hipFreeAsync(0, stream), InvalidValue);
  EXPECT_EQ(hipFreeAsync(device_memory(8), kUnknownHandle), InvalidHandle);
  EXPECT_EQ(hipFreeAsync(device_memory(8), stream), Success);
}

TEST_F(PoolTest, HoldsFreedMemoryUpToItsThreshold) {
  const Handle pool = new_pool(kFirstDevice);
  EXPECT_EQ(set(pool, release_threshold, kMiB), Success);
  const auto small = made<Address>(hipMallocFromPoolAsync, kMiB, pool, stream);
  EXPECT_EQ(hipFreeAsync(made<Address>(hipMallocFromPoolAsync, 2 * kMiB, pool, stream), stream), Success);
  EXPECT_EQ(std::tuple(get(pool, used_current), get(pool, reserved_current)), std::tuple(kMiB, 3 * kMiB));
  EXPECT_EQ(hipFree(small), Success);
  EXPECT_EQ(std::tuple(get(pool, used_current), get(pool, reserved_current)), std::tuple(0U, kMiB));
  EXPECT_EQ(hipMemPoolTrimTo(pool, 0), Success);
  EXPECT_EQ(std::tuple(get(pool, reserved_current), get(pool, used_high)), std::tuple(0U, 3 * kMiB));
  EXPECT_EQ(set(pool, used_current, 0), InvalidValue);
  EXPECT_EQ(set(pool, used_high, 1), InvalidValue);
  EXPECT_EQ(set(pool, used_high, 0), Success);
  EXPECT_EQ(std::tuple(get(pool, used_high), get(pool, allow_opportunistic)), std::tuple(0U, 1U));
}

TEST_F(PoolTest, EachDeviceHasACurrentPool) {
  const auto standard = made<Handle>(hipDeviceGetDefaultMemPool, 0);
  const Handle own = new_pool(kFirstDevice);
  Handle pool{};
  EXPECT_EQ(hipDeviceGetDefaultMemPool(&pool, 2), InvalidDevice);
  EXPECT_EQ(hipDeviceGetMemPool(&pool, 2), InvalidValue);
  EXPECT_EQ(hipDeviceSetMemPool(1, own), InvalidDevice);
  EXPECT_EQ(hipDeviceSetMemPool(0, own), Success);
  const auto block = made<Address>(hipMallocAsync, 64U, stream);
  EXPECT_EQ(get(own, used_current), 64U);
  EXPECT_EQ(hipMemPoolDestroy(standard), InvalidValue);
  EXPECT_EQ(hipMemPoolDestroy(own), Success);
  EXPECT_EQ(made<Handle>(hipDeviceGetMemPool, 0), standard);
  EXPECT_EQ(hipFreeAsync(block, stream), Success);
}

TEST_F(PoolTest, OtherDevicesNeedAccess) {
  const Handle pool = new_pool(kSecondDevice);
  EXPECT_EQ(made<Access>(hipMemPoolGetAccess, pool, &kSecondDevice), Access::read_write);
  EXPECT_EQ(made<Access>(hipMemPoolGetAccess, pool, &kFirstDevice), Access::none);
  AccessDescription grant{kFirstDevice, Access::read_write};
  EXPECT_EQ(hipMemPoolSetAccess(pool, &grant, 1), Success);
  EXPECT_EQ(made<Access>(hipMemPoolGetAccess, pool, &kFirstDevice), Access::read_write);
  grant.location.id = 2;
  EXPECT_EQ(hipMemPoolSetAccess(pool, &grant, 1), InvalidValue);
}

TEST_F(GraphTest, AnAllocationLastsUntilItIsFreed) {
  using enum GraphMemoryAttribute;
  const auto counter = [](GraphMemoryAttribute attribute) {
    std::uint64_t value = 1;
    EXPECT_EQ(hipDeviceGetGraphMemAttribute(0, attribute, &value), Success);
    return value;
  };
  AllocNodeParams params{{kPinnedAllocation, 0, {1, 0}, 0, 0, {}}, nullptr, 0, 4096, 0};
  const Handle node = add(hipGraphAddMemAllocNode, {}, &params);
  AllocNodeParams kept{};
  EXPECT_EQ(hipGraphMemAllocNodeGetParams(node, &kept), Success);
  EXPECT_EQ(kept.dptr, params.dptr);
  const Handle executable = instantiate(graph);
  Handle other{};
  EXPECT_EQ(hipGraphInstantiateWithFlags(&other, graph, 0), NotSupported);
  EXPECT_EQ(hipGraphClone(&other, graph), NotSupported);
  launch(executable);
  EXPECT_EQ(counter(used_current), 4096U);
  EXPECT_EQ(hipGraphLaunch(executable, stream), InvalidValue);
  EXPECT_EQ(hipFree(params.dptr), Success);
  EXPECT_EQ(hipFree(params.dptr), InvalidValue);
  launch(executable);

  const Handle freeing = new_graph();
  Address freed = 0;
  EXPECT_EQ(try_add(hipGraphAddMemFreeNode, memory), InvalidValue);
  EXPECT_EQ(hipGraphMemFreeNodeGetParams(made<Handle>(hipGraphAddMemFreeNode, freeing, nullptr, 0U, kept.dptr), &freed),
            Success);
  EXPECT_EQ(freed, params.dptr);
  launch(instantiate(freeing));
  const std::uint64_t zero = 0;
  EXPECT_EQ(hipDeviceGraphMemTrim(0), Success);
  EXPECT_EQ(hipDeviceSetGraphMemAttribute(0, used_high, &zero), Success);
  EXPECT_EQ(hipDeviceSetGraphMemAttribute(0, used_current, &zero), InvalidValue);
  EXPECT_EQ(std::tuple(counter(reserved_current), counter(used_high), counter(reserved_high)),
            std::tuple(0U, 0U, 4096U));

  EXPECT_EQ(hipGraphExecDestroy(executable), Success);
  const Handle self_freeing = instantiate(graph, 1);
  launch(self_freeing);
  launch(self_freeing);
}

class VirtualMemoryTest : public HipTest {
 protected:
  static constexpr AllocationProperties kProperties{kPinnedAllocation, 0, kFirstDevice, 0, 0};
  static constexpr AccessDescription kReadWrite{kFirstDevice, Access::read_write};

  Handle new_memory() const { return made<Handle>(hipMemCreate, page, &kProperties, 0U); }

  void map(Address address, Handle memory) const {
    EXPECT_EQ(hipMemMap(address, page, 0, memory, 0), Success);
    EXPECT_EQ(hipMemSetAccess(address, page, &kReadWrite, 1), Success);
  }

  const std::uint64_t page = made<std::uint64_t>(hipMemGetAllocationGranularity, &kProperties, 0);
  const Address base = made<Address>(hipMemAddressReserve, 1024 * kGiB, kGiB, 0U, 0U);
};

TEST_F(VirtualMemoryTest, BytesBelongToTheMemoryAndNotTheAddress) {
  EXPECT_EQ(base % kGiB, 0U);
  const Handle second = new_memory();
  map(base, new_memory());
  map(base + page, second);
  upload(base + page - 4, Ints{1, 2});
  map(base + 8 * page, second);
  EXPECT_EQ(hipMemRelease(second), Success);
  EXPECT_EQ(hipMemUnmap(base, 2 * page), Success);
  EXPECT_EQ(download(base + 8 * page, 1), Ints{2});

  EXPECT_EQ(made<Handle>(hipMemRetainAllocationHandle, base + 8 * page + 1), second);
  EXPECT_EQ(hipMemUnmap(base + 8 * page, page), Success);
  EXPECT_EQ(made<AllocationProperties>(hipMemGetAllocationPropertiesFromHandle, second).type, kPinnedAllocation);
  EXPECT_EQ(hipMemRelease(second), Success);
  EXPECT_EQ(hipMemRelease(second), InvalidValue);
  EXPECT_EQ(hipMemAddressFree(base, 1024 * kGiB), Success);
}

TEST_F(VirtualMemoryTest, OnlyMappedMemoryWithAccessCanBeUsed) {
  const Handle memory = new_memory();
  EXPECT_EQ(hipMemset(base, 0, 4), InvalidValue);
  EXPECT_EQ(hipMemMap(base, page, 0, memory, 0), Success);
  EXPECT_EQ(made<Word>(hipMemGetAccess, &kFirstDevice, base), 0U);
  EXPECT_EQ(hipMemset(base, 0, 4), Unknown);
  EXPECT_EQ(hipMemSetAccess(base, 2 * page, &kReadWrite, 1), InvalidValue);
  EXPECT_EQ(hipMemSetAccess(base, page, &kReadWrite, 1), Success);
  EXPECT_EQ(made<Word>(hipMemGetAccess, &kFirstDevice, base), 3U);
  EXPECT_EQ(hipMemset(base, 0, page), Success);
  EXPECT_EQ(hipMemset(base, 0, page + 1), InvalidValue);

  Handle handle{};
  Address address = 0;
  EXPECT_EQ(hipMemMap(base, page, 0, memory, 0), InvalidValue);
  EXPECT_EQ(hipMemMap(base + page, 2 * page, 0, memory, 0), InvalidValue);
  EXPECT_EQ(hipMemUnmap(base, page / 2), InvalidValue);
  EXPECT_EQ(hipMemAddressFree(base, 1024 * kGiB), InvalidValue);
  EXPECT_EQ(hipFree(base), InvalidValue);
  EXPECT_EQ(hipMemCreate(&handle, page + 1, &kProperties, 0), InvalidValue);
  EXPECT_EQ(hipMemCreate(&handle, 1024 * kGiB, &kProperties, 0), OutOfMemory);
  EXPECT_EQ(hipMemAddressReserve(&address, page, 3, 0, 0), OutOfMemory);
}

TEST_F(VirtualMemoryTest, ArraysCannotBeMapped) {
  std::array<Word, 19> mapping{};
  EXPECT_EQ(hipMemMapArrayAsync(mapping.data(), 0, kNoStream), InvalidValue);
  EXPECT_EQ(hipMemMapArrayAsync(mapping.data(), 1, kNoStream), NotSupported);
}

using StreamValueTest = PoolTest;

TEST_F(StreamValueTest, AWaitHoldsItsStreamUntilAnotherWrites) {
  const Handle other = new_stream();
  const Address flag = device_memory(8);
  int* result = pinned_memory(2);
  EXPECT_EQ(hipStreamWaitValue64(stream, flag, 1ULL << 32, 0, UINT64_MAX), Success);
  EXPECT_EQ(hipStreamWriteValue32(stream, address_of(&result[1]), 2, 0), Success);
  EXPECT_EQ(hipStreamWriteValue64(other, flag, 5, 0), Success);
  EXPECT_EQ(hipStreamSynchronize(other), Success);
  EXPECT_EQ(hipStreamQuery(stream), NotReady);
  EXPECT_EQ(hipMemsetD32Async(address_of(result), 1, 1, other), Success);
  EXPECT_EQ(hipStreamWriteValue64(other, flag, 1ULL << 32, 0), Success);
  EXPECT_EQ(hipStreamSynchronize(stream), Success);
  EXPECT_EQ(Ints(result, result + 2), (Ints{1, 2}));
}

TEST_F(StreamValueTest, TheHostCanEndEachKindOfWait) {
  int* flag = pinned_memory(1);
  // With a mask of 0xf and a value of 6: what holds the wait up, and what ends it.
  const std::pair<int, int> cases[] = {{0x15, 7}, {7, 0x16}, {0x19, 2}, {9, 8}};
  for (std::uint32_t comparison = 0; comparison < 4; ++comparison) {
    *flag = cases[comparison].first;
    EXPECT_EQ(hipStreamWaitValue32(stream, address_of(flag), 6, comparison, 0xf), Success);
    EXPECT_EQ(hipStreamQuery(stream), NotReady);
    *flag = cases[comparison].second;
    EXPECT_EQ(hipStreamSynchronize(stream), Success);
  }
}

TEST_F(StreamValueTest, BatchesRunInOrderAndAreChecked) {
  using enum MemoryOperation::Type;
  const Address words = device_memory(8);
  MemoryOperation batch[] = {
      {write_32, words, {3}, 0, {}}, {wait_32, words, {3}, 1, {}}, {write_32, words + 4, {4}, 0, {}}};
  EXPECT_EQ(hipStreamBatchMemOp(stream, 3, batch, 0), Success);
  EXPECT_EQ(download(words, 2), (Ints{3, 4}));
  EXPECT_EQ(hipStreamBatchMemOp(stream, 3, batch, 1), InvalidValue);
  EXPECT_EQ(hipStreamBatchMemOp(stream, 0, batch, 0), InvalidValue);
  EXPECT_EQ(hipStreamWaitValue32(stream, words, 0, 4, 0), InvalidValue);
  EXPECT_EQ(hipStreamWriteValue64(stream, words + 4, 0, 0), InvalidValue);
  EXPECT_EQ(hipStreamWriteValue32(stream, address_of(batch), 0, 0), InvalidValue);
  EXPECT_EQ(hipStreamWriteValue32(kUnknownHandle, words, 0, 0), ContextIsDestroyed);
}

}  // namespace
}  // namespace hiptape::test
