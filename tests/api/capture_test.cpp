#include <thread>

#include "tests/api/graphs.hpp"

namespace hiptape::test {
namespace {

using CaptureTest = GraphTest;

TEST_F(CaptureTest, WorkRunsAtEachLaunchWithTheDataOfThatTime) {
  int* source = pinned_memory(2);
  Ints result(2);
  int calls = 0;
  begin();
  EXPECT_EQ(hipMemcpyAsync(memory, address_of(source), 8, host_to_device, stream), Success);
  EXPECT_EQ(hipMemsetD32Async(memory + 4, 9, 1, stream), Success);
  EXPECT_EQ(hipMemcpyAsync(address_of(result.data()), memory, 8, device_to_host, stream), Success);
  EXPECT_EQ(hipLaunchHostFunc(stream, count_up, &calls), Success);
  const Handle executable = instantiate(end());
  EXPECT_EQ(hipDeviceSynchronize(), Success);
  EXPECT_EQ(result, (Ints{0, 0}));
  for (const int round : {1, 2}) {
    source[0] = round;
    launch(executable);
    EXPECT_EQ(result, (Ints{round, 9}));
    EXPECT_EQ(calls, round);
  }
}

TEST_F(CaptureTest, ACopyReadsWhatEarlierNodesLeftInPageableMemory) {
  Ints staging(2);
  begin();
  EXPECT_EQ(hipLaunchHostFunc(stream, count_up, staging.data()), Success);
  EXPECT_EQ(hipMemcpyAsync(memory, address_of(staging.data()), 4, host_to_device, stream), Success);
  EXPECT_EQ(hipMemcpyAsync(address_of(&staging[1]), memory, 4, device_to_host, stream), Success);
  EXPECT_EQ(hipMemcpyAsync(memory + 4, address_of(&staging[1]), 4, host_to_device, stream), Success);
  const Handle executable = instantiate(end());
  EXPECT_EQ(after(executable), (Ints{1, 1}));
  EXPECT_EQ(after(executable), (Ints{2, 2}));
}

TEST_F(CaptureTest, ForkedBranchesRunSideBySide) {
  const Handle other = new_stream();
  begin();
  order(other, stream);
  EXPECT_EQ(status_of(other), CaptureStatus::active);
  occupy(stream);
  occupy(other);
  order(stream, other);
  occupy(stream);
  Handle captured{};
  EXPECT_EQ(hipStreamEndCapture(other, &captured), StreamCaptureUnmatched);
  captured = end();
  EXPECT_EQ(status_of(other), CaptureStatus::none);
  const Handles nodes = listed(hipGraphGetNodes, captured);
  ASSERT_EQ(nodes.size(), 3U);
  EXPECT_EQ(listed(hipGraphNodeGetDependencies, nodes[2]), (Handles{nodes[0], nodes[1]}));
  EXPECT_NEAR(milliseconds_of(instantiate(captured)), 20, 0.1);
}

TEST_F(CaptureTest, AnOpenForkIsRefused) {
  const Handle other = new_stream();
  begin();
  order(other, stream);
  occupy(other);
  end(StreamCaptureUnjoined);
}

TEST_F(CaptureTest, ChecksItsArguments) {
  Handle captured{};
  CaptureStatus status{};
  EXPECT_EQ(hipStreamBeginCapture(kUnknownHandle, CaptureMode::global), ContextIsDestroyed);
  EXPECT_EQ(hipStreamBeginCapture(kNoStream, CaptureMode::global), StreamCaptureUnsupported);
  EXPECT_EQ(hipStreamBeginCapture(stream, CaptureMode{3}), InvalidValue);
  EXPECT_EQ(hipStreamEndCapture(stream, nullptr), InvalidValue);
  EXPECT_EQ(hipStreamEndCapture(stream, &captured), IllegalState);
  EXPECT_EQ(hipStreamIsCapturing(stream, nullptr), InvalidValue);
  EXPECT_EQ(hipStreamUpdateCaptureDependencies(stream, nullptr, 0, 0), IllegalState);
  begin();
  EXPECT_EQ(hipStreamBeginCapture(stream, CaptureMode::global), IllegalState);
  EXPECT_EQ(hipStreamIsCapturing(kNoStream, &status), StreamCaptureImplicit);
  std::thread([&] { EXPECT_EQ(hipStreamEndCapture(stream, &captured), StreamCaptureWrongThread); }).join();
  end();
}

TEST_F(CaptureTest, ForbiddenCallsInvalidateIt) {
  const Handle event = new_event();
  Address pointer = 0;
  const auto expect_spoilt = [&](const std::function<Error()>& call, Error refusal) {
    begin();
    EXPECT_EQ(hipEventRecord(event, stream), Success);
    EXPECT_EQ(call(), refusal);
    EXPECT_EQ(status_of(stream), CaptureStatus::invalidated);
    EXPECT_EQ(hipMemsetAsync(memory, 0, 8, stream), StreamCaptureInvalidated);
    end(StreamCaptureInvalidated);
  };
  expect_spoilt([&] { return hipMalloc(&pointer, 8); }, StreamCaptureUnsupported);
  expect_spoilt([&] { return hipFree(memory); }, StreamCaptureUnsupported);
  expect_spoilt([&] { return hipMemset(memory, 0, 8); }, StreamCaptureImplicit);
  expect_spoilt([&] { return hipStreamSynchronize(stream); }, StreamCaptureUnsupported);
  expect_spoilt([&] { return hipStreamQuery(kNoStream); }, StreamCaptureUnsupported);
  expect_spoilt([&] { return hipEventQuery(event); }, CapturedEvent);
  const Handle array = made(hipMallocArray, &kInt, 4U, 0U, 0U);
  expect_spoilt([&] { return hipArrayGetInfo(nullptr, nullptr, nullptr, array); }, StreamCaptureUnsupported);
  expect_spoilt(hipDeviceSynchronize, StreamCaptureUnsupported);
  EXPECT_EQ(hipFree(memory), Success);
}

TEST_F(CaptureTest, TheModesDecideWhoMayAllocate) {
  Address pointer = 0;
  const auto allocate_elsewhere = [&](Error expected) {
    std::thread([&] { EXPECT_EQ(hipMalloc(&pointer, 8), expected); }).join();
  };
  begin(CaptureMode::per_thread);
  allocate_elsewhere(Success);
  CaptureMode mode = CaptureMode::relaxed;
  EXPECT_EQ(hipThreadExchangeStreamCaptureMode(&mode), Success);
  EXPECT_EQ(mode, CaptureMode::global);
  EXPECT_EQ(hipMalloc(&pointer, 8), Success);
  EXPECT_EQ(hipThreadExchangeStreamCaptureMode(&mode), Success);
  EXPECT_EQ(mode, CaptureMode::relaxed);
  end();
  begin(CaptureMode::relaxed);
  EXPECT_EQ(hipMalloc(&pointer, 8), Success);
  end();
  begin();
  allocate_elsewhere(StreamCaptureUnsupported);
  end(StreamCaptureInvalidated);
}

TEST_F(CaptureTest, AProgramCanSpliceInNodes) {
  const Handle first = add(hipGraphAddEmptyNode, {});
  EXPECT_EQ(hipStreamBeginCaptureToGraph(stream, graph, &first, nullptr, 0, CaptureMode::global), InvalidValue);
  EXPECT_EQ(hipStreamBeginCaptureToGraph(stream, graph, &first, nullptr, 1, CaptureMode::global), Success);
  EXPECT_EQ(hipMemsetD32Async(memory, 1, 2, stream), Success);
  CaptureStatus status{};
  std::uint64_t id = 0;
  std::uint64_t same_id = 0;
  std::uint64_t count = 0;
  Handle captured{};
  const Handle* tips = nullptr;
  EXPECT_EQ(hipStreamGetCaptureInfo(stream, &status, &id), Success);
  ASSERT_EQ(hipStreamGetCaptureInfo_v2(stream, &status, &same_id, &captured, &tips, &count), Success);
  EXPECT_EQ(std::tuple(same_id, captured, count), std::tuple(id, graph, 1U));
  EXPECT_EQ(listed(hipGraphNodeGetDependentNodes, first), Handles{tips[0]});
  const MemsetParams fill = fill_with(2);
  const Handle spliced = add(hipGraphAddMemsetNode, {tips[0]}, &fill);
  EXPECT_EQ(hipStreamUpdateCaptureDependencies(stream, &spliced, 1, 1), Success);
  EXPECT_EQ(hipMemsetD32Async(memory, 3, 1, stream), Success);
  EXPECT_EQ(hipGraphDestroy(graph), IllegalState);
  EXPECT_EQ(after(instantiate(end())), (Ints{3, 2}));
}

TEST_F(CaptureTest, ThePerThreadStreamCanCapture) {
  std::vector<CaptureStatus> status(3);
  std::uint64_t id = 0;
  Handle captured{};
  EXPECT_EQ(hipStreamBeginCapture_spt(kNoStream, CaptureMode::global), Success);
  EXPECT_EQ(hipMemsetAsync_spt(memory, 1, 8, kNoStream), Success);
  EXPECT_EQ(hipStreamIsCapturing_spt(kNoStream, status.data()), Success);
  EXPECT_EQ(hipStreamGetCaptureInfo_spt(kNoStream, &status[1], &id), Success);
  EXPECT_EQ(hipStreamGetCaptureInfo_v2_spt(kNoStream, &status[2], &id, nullptr, nullptr, nullptr), Success);
  EXPECT_EQ(status, std::vector(3, CaptureStatus::active));
  EXPECT_EQ(hipStreamEndCapture_spt(kNoStream, &captured), Success);
  EXPECT_EQ(hipGraphLaunch_spt(instantiate(captured), kNoStream), Success);
  EXPECT_EQ(download(memory, 1), Ints{0x01010101});
}

TEST_F(CaptureTest, StreamOrderedMemoryBecomesTheGraphs) {
  begin();
  const auto scratch = made<Address>(hipMallocAsync, 8U, stream);
  EXPECT_EQ(hipMemsetD32Async(scratch, 6, 2, stream), Success);
  EXPECT_EQ(hipMemcpyAsync(memory, scratch, 8, device_to_device, stream), Success);
  EXPECT_EQ(hipFreeAsync(memory, stream), InvalidValue);
  EXPECT_EQ(hipFreeAsync(scratch, stream), Success);
  const Handle captured = end();
  const Handle executable = instantiate(captured);
  EXPECT_EQ(hipGraphDestroy(captured), Success);
  launch(executable);
  EXPECT_EQ(after(executable), (Ints{6, 6}));
  EXPECT_EQ(hipGraphExecDestroy(executable), Success);
  EXPECT_EQ(hipMemset(scratch, 0, 8), InvalidValue);
}

}  // namespace
}  // namespace hiptape::test
