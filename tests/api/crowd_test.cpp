// Many edges, streams and rows at once.
#include <numeric>
#include <thread>

#include "tests/api/hip.hpp"

namespace hiptape::test {
namespace {

using Handles = std::vector<Handle>;

class Crowds : public HipTest {
 protected:
  static Handles listed(Error (*lister)(Handle, Handle*, std::uint64_t*), Handle owner) {
    Handles nodes(100);
    std::uint64_t count = nodes.size();
    EXPECT_EQ(lister(owner, nodes.data(), &count), Success);
    nodes.resize(count);
    return nodes;
  }
};

TEST_F(Crowds, EdgesKeepTheirOrderThroughEditsAndCloning) {
  const auto graph = made<Handle>(hipGraphCreate, 0U);
  Handles nodes(5);
  for (Handle& node : nodes) node = made<Handle>(hipGraphAddEmptyNode, graph, nullptr, 0U);
  for (const std::size_t end : {3U, 1U, 4U, 2U})
    EXPECT_EQ(hipGraphAddDependencies(graph, &nodes[0], &nodes[end], 1), Success);
  EXPECT_EQ(hipGraphRemoveDependencies(graph, &nodes[0], &nodes[1], 1), Success);

  const auto clone = made<Handle>(hipGraphClone, graph);
  Handles copies;
  for (const Handle node : nodes) copies.push_back(made<Handle>(hipGraphNodeFindInClone, node, clone));
  EXPECT_EQ(hipGraphAddDependencies(clone, &copies[0], &copies[3], 1), InvalidValue);
  EXPECT_EQ(hipGraphAddDependencies(clone, &copies[0], &copies[1], 1), Success);
  EXPECT_EQ(hipGraphDestroyNode(copies[4]), Success);
  EXPECT_EQ(hipGraphNodeFindInClone(&copies[4], nodes[4], clone), InvalidValue);
  EXPECT_EQ(listed(hipGraphNodeGetDependentNodes, copies[0]), (Handles{copies[3], copies[2], copies[1]}));
  EXPECT_EQ(listed(hipGraphNodeGetDependentNodes, nodes[0]), (Handles{nodes[3], nodes[4], nodes[2]}));
}

TEST_F(Crowds, RepeatedJoinsInACaptureMakeOneEdgeEach) {
  const Handle streams[] = {new_stream(), new_stream()};
  const Handle event = new_event();
  EXPECT_EQ(hipStreamBeginCapture(streams[0], CaptureMode::global), Success);
  for (std::size_t turn = 0; turn < 200; ++turn) {
    EXPECT_EQ(hipEventRecord(event, streams[turn % 2]), Success);
    EXPECT_EQ(hipStreamWaitEvent(streams[1 - turn % 2], event, 0), Success);
    if (turn == 0) std::ranges::for_each(streams, occupy);
  }
  occupy(streams[0]);
  Handle graph{};
  EXPECT_EQ(hipStreamEndCapture(streams[0], &graph), Success);
  const Handles nodes = listed(hipGraphGetNodes, graph);
  ASSERT_EQ(nodes.size(), 3U);
  EXPECT_EQ(listed(hipGraphNodeGetDependencies, nodes[2]), (Handles{nodes[0], nodes[1]}));
}

TEST_F(Crowds, AGraphsMemoryGoesWithTheLastGraphThatNamesIt) {
  const Handle stream = new_stream();
  EXPECT_EQ(hipStreamBeginCapture(stream, CaptureMode::global), Success);
  const auto block = made<Address>(hipMallocAsync, 4096U, stream);
  EXPECT_EQ(hipFreeAsync(block, stream), Success);
  Handle graph{};
  EXPECT_EQ(hipStreamEndCapture(stream, &graph), Success);
  const auto executable = made<Handle>(hipGraphInstantiateWithFlags, graph, 0U);
  const auto other = made<Handle>(hipGraphCreate, 0U);
  Handle node{};
  EXPECT_EQ(hipGraphAddMemFreeNode(&node, graph, nullptr, 0, block), InvalidValue);
  EXPECT_EQ(hipGraphDestroy(graph), Success);
  EXPECT_EQ(hipGraphLaunch(executable, stream), Success);
  EXPECT_EQ(hipGraphExecDestroy(executable), Success);
  EXPECT_EQ(hipGraphAddMemFreeNode(&node, other, nullptr, 0, block), InvalidValue);
}

// The later a stream gets its download, the sooner that is due.
TEST_F(Crowds, StreamsFinishInTheOrderOfTime) {
  constexpr int kStreams = 8;
  std::vector<int> numbers(kStreams);
  std::iota(numbers.begin(), numbers.end(), 0);
  const Address source = device_memory(kStreams * sizeof(int));
  upload(source, numbers);
  int* last = pinned_memory(1);
  for (int number = kStreams - 1; number >= 0; --number) {
    const Handle stream = new_stream();
    for (int i = 0; i < number; ++i) occupy(stream);
    EXPECT_EQ(
        hipMemcpyAsync(address_of(last), source + to_word(number) * sizeof(int), sizeof(int), device_to_host, stream),
        Success);
  }
  EXPECT_EQ(hipDeviceSynchronize(), Success);
  EXPECT_EQ(*last, kStreams - 1);
}

// The recorder forgets streams that have fallen idle. They come back, and another thread waits for what it has seen.
TEST_F(Crowds, IdleStreamsGoOnDownloading) {
  constexpr std::size_t kStreams = 200;
  Handles streams(kStreams);
  std::ranges::generate(streams, [] { return new_stream(1); });
  const Address source = device_memory(sizeof(int));
  int* landed = pinned_memory(kStreams);
  const Handle event = new_event();
  for (int round = 1; round <= 3; ++round) {
    EXPECT_EQ(hipMemsetD32(source, round, 1), Success);
    EXPECT_EQ(hipDeviceSynchronize(), Success);
    for (std::size_t i = 0; i < kStreams; ++i) {
      EXPECT_EQ(hipMemcpyAsync(address_of(&landed[i]), source, sizeof(int), device_to_host, streams[i]), Success);
    }
    EXPECT_EQ(hipEventRecord(event, streams[0]), Success);
    const std::jthread other([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      EXPECT_EQ(hipEventSynchronize(event), Success);
      EXPECT_EQ(landed[0], round);
    });
    EXPECT_EQ(hipDeviceSynchronize(), Success);
    EXPECT_EQ(std::count(landed, landed + kStreams, round), kStreams);
  }
}

TEST_F(Crowds, OverlappingPrefetchesLeaveTheLastOnEachPage) {
  constexpr int kLastPrefetchLocation = 4;
  constexpr int kMixed = -2;
  const auto base = made<Address>(hipMallocManaged, 8 * kPageSize, 1U);
  const auto prefetch = [&](std::size_t first, std::size_t count, int device) {
    EXPECT_EQ(hipMemPrefetchAsync(base + first * kPageSize, count * kPageSize, device, kNoStream), Success);
  };
  const auto location = [&](std::size_t first, std::size_t count) {
    return made<int>(hipMemRangeGetAttribute, sizeof(int), kLastPrefetchLocation, base + first * kPageSize,
                     count * kPageSize);
  };
  prefetch(1, 6, 0);
  prefetch(2, 2, 1);
  prefetch(3, 2, -1);
  std::vector<int> pages(8);
  for (std::size_t page = 0; page < 8; ++page) pages[page] = location(page, 1);
  EXPECT_EQ(pages, (std::vector{kMixed, 0, 1, -1, -1, 0, 0, kMixed}));
  EXPECT_EQ(location(1, 6), kMixed);
  prefetch(2, 3, 0);
  EXPECT_EQ(location(1, 6), 0);
}

// The rows cross the mock's blocks of 256 KiB at every offset, and meet both real bytes and patterns.
TEST_F(Crowds, NarrowRowsAreSetAndCopied) {
  constexpr std::size_t kPitch = 13;
  constexpr std::size_t kHeight = 100'000;
  const Address first = device_memory(kPitch * kHeight);
  const Address second = device_memory(kPitch * kHeight);
  std::vector<std::uint8_t> bytes(kPitch * kHeight / 2);
  std::iota(bytes.begin(), bytes.end(), 0);
  upload(first, bytes);
  EXPECT_EQ(hipMemset2D(first + 8, kPitch, 7, 3, kHeight), Success);
  EXPECT_EQ(hipMemcpy2D(second, kPitch, first, kPitch, kPitch - 1, kHeight, device_to_device), Success);
  bytes.resize(kPitch * kHeight);
  for (std::size_t row = 0; row < bytes.size(); row += kPitch) {
    std::fill_n(&bytes[row + 8], 3, 7);
    bytes[row + kPitch - 1] = 0;
  }
  EXPECT_TRUE(download<std::uint8_t>(second, bytes.size()) == bytes);
}

}  // namespace
}  // namespace hiptape::test
