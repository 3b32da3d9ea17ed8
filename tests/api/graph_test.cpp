// Stream capture and graphs.
#include <fstream>
#include <thread>

#include "tests/api/hip.hpp"

namespace hiptape::test {
namespace {

using Handles = std::vector<Handle>;
using Ints = std::vector<int>;

void count_up(void* counter) { ++*static_cast<int*>(counter); }

class GraphTest : public HipTest {
 protected:
  static Handle new_graph() { return made<Handle>(hipGraphCreate, 0U); }
  static Handle instantiate(Handle from, Word flags = 0) {
    return made<Handle>(hipGraphInstantiateWithFlags, from, flags);
  }
  static int type_of(Handle node) {
    int type = -1;
    EXPECT_EQ(hipGraphNodeGetType(node, &type), Success);
    return type;
  }

  template <class Adder, class... Args>
  Handle add(Adder adder, const Handles& after, Args... args) const {
    return made<Handle>(adder, graph, after.data(), after.size(), args...);
  }

  // Why the node is refused.
  template <class Adder, class... Args>
  Error try_add(Adder adder, Args... args) const {
    Handle node{};
    return adder(&node, graph, nullptr, 0, args...);
  }

  static Handles listed(Error (*lister)(Handle, Handle*, std::uint64_t*), Handle owner) {
    std::uint64_t count = 0;
    EXPECT_EQ(lister(owner, nullptr, &count), Success);
    Handles nodes(count);
    EXPECT_EQ(lister(owner, nodes.data(), &count), Success);
    return nodes;
  }

  void launch(Handle executable) const {
    EXPECT_EQ(hipGraphLaunch(executable, stream), Success);
    EXPECT_EQ(hipStreamSynchronize(stream), Success);
  }

  // What `memory` holds after a launch.
  Ints after(Handle executable) const {
    launch(executable);
    return download(memory, 2);
  }

  float milliseconds_of(Handle executable) const {
    const Handle start = new_event();
    const Handle stop = new_event();
    EXPECT_EQ(hipEventRecord(start, stream), Success);
    EXPECT_EQ(hipGraphLaunch(executable, stream), Success);
    EXPECT_EQ(hipEventRecord(stop, stream), Success);
    EXPECT_EQ(hipEventSynchronize(stop), Success);
    return made<float>(hipEventElapsedTime, start, stop);
  }

  MemsetParams fill_with(std::uint32_t value) const { return {memory, 4, 1, 0, value, 2}; }

  void begin(CaptureMode mode = CaptureMode::global) const { EXPECT_EQ(hipStreamBeginCapture(stream, mode), Success); }

  Handle end(Error expected = Success) const {
    Handle captured = kUnknownHandle;
    EXPECT_EQ(hipStreamEndCapture(stream, &captured), expected);
    EXPECT_EQ(captured == Handle::null, expected != Success);
    return captured;
  }

  static CaptureStatus status_of(Handle of) {
    CaptureStatus status{};
    EXPECT_EQ(hipStreamIsCapturing(of, &status), Success);
    return status;
  }

  static void order(Handle later, Handle earlier) {
    const Handle event = new_event();
    EXPECT_EQ(hipEventRecord(event, earlier), Success);
    EXPECT_EQ(hipStreamWaitEvent(later, event, 0), Success);
  }

  const Handle stream = new_stream();
  const Handle graph = new_graph();
  const Address memory = device_memory(8);
  const KernelNodeParams slow{{}, nullptr, slow_kernel(), {}, nullptr, 0};
};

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
  CaptureStatus status{};
  std::uint64_t id = 0;
  Handle captured{};
  EXPECT_EQ(hipStreamBeginCapture_spt(kNoStream, CaptureMode::global), Success);
  EXPECT_EQ(hipMemsetAsync_spt(memory, 1, 8, kNoStream), Success);
  EXPECT_EQ(hipStreamIsCapturing_spt(kNoStream, &status), Success);
  EXPECT_EQ(hipStreamGetCaptureInfo_spt(kNoStream, &status, &id), Success);
  EXPECT_EQ(hipStreamGetCaptureInfo_v2_spt(kNoStream, &status, &id, nullptr, nullptr, nullptr), Success);
  EXPECT_EQ(status, CaptureStatus::active);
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

TEST_F(GraphTest, EdgesAreCheckedAndListed) {
  const Handle a = add(hipGraphAddEmptyNode, {});
  const Handle b = add(hipGraphAddEmptyNode, {});
  const Handle foreign = made<Handle>(hipGraphAddEmptyNode, new_graph(), nullptr, 0U);
  Handle node{};
  EXPECT_EQ(hipGraphAddEmptyNode(&node, graph, Handles{a, a}.data(), 2), InvalidValue);
  EXPECT_EQ(hipGraphAddEmptyNode(&node, graph, &foreign, 1), InvalidValue);
  EXPECT_EQ(hipGraphAddDependencies(graph, &a, &a, 1), InvalidValue);
  EXPECT_EQ(hipGraphRemoveDependencies(graph, &b, &a, 1), InvalidValue);
  EXPECT_EQ(hipGraphAddDependencies(graph, &b, &a, 1), Success);
  EXPECT_EQ(hipGraphAddDependencies(graph, &b, &a, 1), InvalidValue);
  EXPECT_EQ(listed(hipGraphGetRootNodes, graph), Handles{b});

  Handles from(2, kUnknownHandle);
  Handles to(3, kUnknownHandle);
  std::uint64_t count = 2;
  EXPECT_EQ(hipGraphGetEdges(graph, from.data(), to.data(), &count), Success);
  EXPECT_EQ(std::tuple(count, from[0], to[0], from[1]), std::tuple(1U, b, a, Handle::null));
  count = 3;
  EXPECT_EQ(hipGraphGetNodes(graph, to.data(), &count), Success);
  EXPECT_EQ(to, (Handles{b, a, Handle::null}));

  EXPECT_EQ(hipGraphAddDependencies(graph, &a, &b, 1), Success);
  EXPECT_EQ(hipGraphInstantiate(&node, graph, nullptr, nullptr, 0), InvalidValue);
  EXPECT_EQ(hipGraphRemoveDependencies(graph, &b, &a, 1), Success);
  EXPECT_EQ(hipGraphDestroyNode(a), Success);
  EXPECT_EQ(hipGraphDestroyNode(a), InvalidValue);
  EXPECT_EQ(listed(hipGraphGetRootNodes, graph), Handles{b});
}

TEST_F(GraphTest, StaleAndNullHandlesAreRefused) {
  Handle handle{};
  EXPECT_EQ(hipGraphCreate(&handle, 1), InvalidValue);
  EXPECT_EQ(hipGraphInstantiateWithFlags(&handle, graph, 4), InvalidValue);
  const Handle executable = made<Handle>(hipGraphInstantiate, graph, nullptr, nullptr, 0U);
  EXPECT_EQ(hipGraphDestroy(Handle::null), InvalidValue);
  EXPECT_EQ(hipGraphDestroy(graph), Success);
  EXPECT_EQ(hipGraphDestroy(graph), IllegalState);
  EXPECT_EQ(hipGraphUpload(executable, kUnknownHandle), ContextIsDestroyed);
  EXPECT_EQ(hipGraphUpload(executable, stream), Success);
  EXPECT_EQ(hipGraphLaunch(executable, kUnknownHandle), ContextIsDestroyed);
  EXPECT_EQ(hipGraphExecDestroy(executable), Success);
  EXPECT_EQ(hipGraphLaunch(executable, stream), InvalidValue);
}

TEST_F(GraphTest, InstantiationTakesFlags) {
  InstantiateParams params{kUnknownHandle, 2 | 8, -1, stream};
  const auto executable = made<Handle>(hipGraphInstantiateWithParams, graph, &params);
  EXPECT_EQ(std::tuple(params.result_out, params.uploadStream), std::tuple(0, stream));
  Word flags = 0;
  EXPECT_EQ(hipGraphExecGetFlags(executable, &flags), Success);
  EXPECT_EQ(flags, 8U);
}

TEST_F(GraphTest, AKernelNodeKeepsACopyOfItsArguments) {
  Address target = memory;
  int value = 7;
  void* arguments[] = {&target, &value};
  KernelNodeParams params{{64}, nullptr, store_kernel(), {2}, arguments, 0};
  const Handle node = add(hipGraphAddKernelNode, {}, &params);
  value = 8;
  KernelNodeParams kept{};
  ASSERT_EQ(hipGraphKernelNodeGetParams(node, &kept), Success);
  EXPECT_EQ(std::tuple(kept.func, kept.gridDim.x, load<int>(kept.kernelParams[1])), std::tuple(store_kernel(), 2U, 7));
  EXPECT_EQ(hipGraphKernelNodeSetParams(node, &kept), Success);

  const Handle executable = instantiate(graph);
  EXPECT_LT(milliseconds_of(executable), 1);
  EXPECT_EQ(hipGraphExecKernelNodeSetParams(executable, node, &slow), Success);
  EXPECT_NEAR(milliseconds_of(executable), 10, 0.1);

  params.blockDim = {2048};
  EXPECT_EQ(hipGraphKernelNodeSetParams(node, &params), InvalidValue);
  params.func = 16;
  EXPECT_EQ(try_add(hipGraphAddKernelNode, &params), InvalidDeviceFunction);
}

TEST_F(GraphTest, KernelNodesHaveAttributes) {
  using enum KernelNodeAttribute;
  const Handle from = add(hipGraphAddKernelNode, {}, &slow);
  const Handle to = add(hipGraphAddKernelNode, {}, &slow);
  KernelAttributeValue value{.window = {memory, 0, 2.0F, 0, 8}};
  EXPECT_EQ(hipGraphKernelNodeSetAttribute(from, access_policy_window, &value), InvalidValue);
  value.number = -1;
  EXPECT_EQ(hipGraphKernelNodeSetAttribute(from, priority, &value), Success);
  EXPECT_EQ(hipGraphKernelNodeCopyAttributes(from, to), Success);
  int found = 0;
  EXPECT_EQ(hipGraphKernelNodeGetAttribute(to, priority, &found), Success);
  EXPECT_EQ(found, -1);
}

TEST_F(GraphTest, MemsetNodesCanBeChangedAndDisabled) {
  MemsetParams params{memory, 2, 2, 4, 0x0102, 1};
  const Handle node = add(hipGraphAddMemsetNode, {}, &params);
  MemsetParams kept{};
  EXPECT_EQ(hipGraphMemsetNodeGetParams(node, &kept), Success);
  EXPECT_EQ(std::tuple(kept.value, kept.width, kept.height, kept.pitch), std::tuple(0x0102U, 1U, 2U, 4U));
  const Handle executable = instantiate(graph);
  params = fill_with(1);
  EXPECT_EQ(hipGraphMemsetNodeSetParams(node, &params), Success);
  EXPECT_EQ(after(executable), (Ints{0x0102, 0x0102}));
  EXPECT_EQ(hipGraphExecMemsetNodeSetParams(executable, node, &params), Success);
  EXPECT_EQ(after(executable), (Ints{1, 1}));

  const DriverMemsetParams driver{memory, 0, 2, 4, 1, 1};
  std::uint32_t enabled = 1;
  EXPECT_EQ(hipDrvGraphExecMemsetNodeSetParams(executable, node, &driver, Handle::null), Success);
  EXPECT_EQ(hipGraphNodeSetEnabled(executable, node, 0), Success);
  EXPECT_EQ(hipGraphNodeGetEnabled(executable, node, &enabled), Success);
  EXPECT_EQ(enabled, 0U);
  EXPECT_EQ(after(executable), (Ints{1, 1}));
  EXPECT_EQ(hipGraphNodeSetEnabled(executable, node, 1), Success);
  EXPECT_EQ(after(executable), (Ints{2, 1}));

  EXPECT_EQ(type_of(add(hipDrvGraphAddMemsetNode, {}, &driver, Handle::null)), 2);
  params.width = 3;
  EXPECT_EQ(try_add(hipGraphAddMemsetNode, &params), InvalidValue);
  EXPECT_EQ(hipGraphKernelNodeSetParams(node, &slow), InvalidValue);
  EXPECT_EQ(hipFree(memory), Success);
  EXPECT_EQ(hipGraphLaunch(executable, stream), InvalidValue);
}

TEST_F(GraphTest, MemcpyNodesTakeEverySpelling) {
  const Ints values{1, 2, 3, 4, 5};
  const auto at = [&](std::size_t index) { return address_of(&values[index]); };
  const Handle node = add(hipGraphAddMemcpyNode1D, {}, memory, at(0), 8U, host_to_device);
  const Handle executable = instantiate(graph);
  EXPECT_EQ(after(executable), (Ints{1, 2}));
  EXPECT_EQ(hipGraphExecMemcpyNodeSetParams1D(executable, node, memory, at(1), 8, host_to_device), Success);
  EXPECT_EQ(after(executable), (Ints{2, 3}));
  EXPECT_EQ(hipGraphMemcpyNodeSetParams1D(node, memory, at(2), 8, host_to_device), Success);
  EXPECT_EQ(after(instantiate(graph)), (Ints{3, 4}));

  Memcpy3DParams params{};
  EXPECT_EQ(hipGraphMemcpyNodeGetParams(node, &params), Success);
  EXPECT_EQ(std::tuple(params.srcPtr.ptr, params.extent.width, params.kind), std::tuple(at(2), 8U, host_to_device));
  params.srcPtr.ptr = at(3);
  EXPECT_EQ(hipGraphExecMemcpyNodeSetParams(executable, node, &params), Success);
  EXPECT_EQ(after(executable), (Ints{4, 5}));
  EXPECT_EQ(hipGraphMemcpyNodeSetParams(node, &params), Success);
  EXPECT_EQ(type_of(add(hipGraphAddMemcpyNode, {}, &params)), 1);
  EXPECT_EQ(try_add(hipGraphAddMemcpyNode1D, memory, at(0), 9U, host_to_device), InvalidValue);
  EXPECT_EQ(try_add(hipGraphAddMemcpyNode1D, memory, at(0), 0U, host_to_device), InvalidValue);
}

TEST_F(GraphTest, MemcpyNodesReachVariables) {
  const Ints values{7, 8};
  const Address host = address_of(values.data());
  const Address table = table_symbol();
  const Handle to = add(hipGraphAddMemcpyNodeToSymbol, {}, table, host, 4U, 0U, host_to_device);
  const Handle from = add(hipGraphAddMemcpyNodeFromSymbol, {to}, memory, table, 8U, 0U, device_to_device);
  const Handle executable = instantiate(graph);
  EXPECT_EQ(after(executable), (Ints{7, 2}));
  EXPECT_EQ(hipGraphExecMemcpyNodeSetParamsToSymbol(executable, to, table, host, 8, 4, host_to_device), Success);
  EXPECT_EQ(hipGraphExecMemcpyNodeSetParamsFromSymbol(executable, from, memory, table, 8, 8, device_to_device),
            Success);
  EXPECT_EQ(after(executable), (Ints{8, 4}));
  EXPECT_EQ(hipGraphMemcpyNodeSetParamsToSymbol(to, table, host, 8, 12, host_to_device), InvalidValue);
  EXPECT_EQ(hipGraphMemcpyNodeSetParamsFromSymbol(from, memory, 16, 8, 0, device_to_device), InvalidSymbol);
}

TEST_F(GraphTest, HostNodesRunAtEachLaunch) {
  Ints calls(3);
  HostNodeParams params{count_up, calls.data()};
  const Handle node = add(hipGraphAddHostNode, {}, &params);
  HostNodeParams kept{};
  EXPECT_EQ(hipGraphHostNodeGetParams(node, &kept), Success);
  EXPECT_TRUE(kept.fn == count_up && kept.userData == calls.data());
  const Handle executable = instantiate(graph);
  launch(executable);
  launch(executable);
  params.userData = &calls[1];
  EXPECT_EQ(hipGraphExecHostNodeSetParams(executable, node, &params), Success);
  launch(executable);
  params.userData = &calls[2];
  EXPECT_EQ(hipGraphHostNodeSetParams(node, &params), Success);
  launch(instantiate(graph));
  EXPECT_EQ(calls, (Ints{2, 1, 1}));
  params.fn = nullptr;
  EXPECT_EQ(try_add(hipGraphAddHostNode, &params), InvalidValue);
}

TEST_F(GraphTest, EventNodesOrderItAgainstOtherStreams) {
  const Handle unused = new_event();
  const Handle awaited = new_event();
  const Handle done = new_event();
  const Handle start = new_event();
  const Handle wait = add(hipGraphAddEventWaitNode, {}, awaited);
  const Handle record = add(hipGraphAddEventRecordNode, {wait}, done);
  EXPECT_EQ(hipGraphEventWaitNodeSetEvent(wait, unused), Success);
  EXPECT_EQ(hipGraphEventRecordNodeSetEvent(record, unused), Success);
  Handles kept(2);
  EXPECT_EQ(hipGraphEventWaitNodeGetEvent(wait, kept.data()), Success);
  EXPECT_EQ(hipGraphEventRecordNodeGetEvent(record, &kept[1]), Success);
  EXPECT_EQ(kept, Handles(2, unused));
  EXPECT_EQ(hipGraphEventWaitNodeSetEvent(record, unused), InvalidValue);

  const Handle executable = instantiate(graph);
  EXPECT_EQ(hipGraphExecEventWaitNodeSetEvent(executable, wait, awaited), Success);
  EXPECT_EQ(hipGraphExecEventRecordNodeSetEvent(executable, record, done), Success);
  const Handle other = new_stream();
  EXPECT_EQ(hipEventRecord(start, other), Success);
  occupy(other);
  EXPECT_EQ(hipEventRecord(awaited, other), Success);
  launch(executable);
  EXPECT_NEAR(made<float>(hipEventElapsedTime, start, done), 10, 0.1);
}

TEST_F(GraphTest, BatchNodesWriteValues) {
  MemoryOperation write{MemoryOperation::Type::write_64, memory, {}, 0, {}};
  write.value64 = 0x2'0000'0001;
  BatchNodeParams params{Handle::null, 1, &write, 0};
  const Handle node = add(hipGraphAddBatchMemOpNode, {}, &params);
  const Handle executable = instantiate(graph);
  write.value64 = 3;
  EXPECT_EQ(after(executable), (Ints{1, 2}));
  EXPECT_EQ(hipGraphExecBatchMemOpNodeSetParams(executable, node, &params), Success);
  EXPECT_EQ(after(executable), (Ints{3, 0}));
  EXPECT_EQ(hipGraphBatchMemOpNodeSetParams(node, &params), Success);
  ASSERT_EQ(hipGraphBatchMemOpNodeGetParams(node, &params), Success);
  EXPECT_EQ(params.paramArray[0].value64, 3U);
}

TEST_F(GraphTest, ChildrenAndClonesAreCopies) {
  MemsetParams params = fill_with(1);
  const Handle inner = new_graph();
  const auto fill = made<Handle>(hipGraphAddMemsetNode, inner, nullptr, 0U, &params);
  const Handle child = add(hipGraphAddChildGraphNode, {}, inner);
  const auto copy = made<Handle>(hipGraphClone, inner);
  params = fill_with(2);
  EXPECT_EQ(hipGraphMemsetNodeSetParams(made<Handle>(hipGraphNodeFindInClone, fill, copy), &params), Success);
  const Handle executable = instantiate(graph);
  EXPECT_EQ(after(executable), (Ints{1, 1}));
  EXPECT_EQ(hipGraphExecChildGraphNodeSetParams(executable, child, new_graph()), InvalidValue);
  EXPECT_EQ(hipGraphExecChildGraphNodeSetParams(executable, child, copy), Success);
  EXPECT_EQ(after(executable), (Ints{2, 2}));

  Handle owned{};
  EXPECT_EQ(hipGraphChildGraphNodeGetGraph(child, &owned), Success);
  params = fill_with(3);
  EXPECT_EQ(hipGraphMemsetNodeSetParams(listed(hipGraphGetNodes, owned).at(0), &params), Success);
  EXPECT_EQ(after(instantiate(graph)), (Ints{3, 3}));
  EXPECT_EQ(hipGraphNodeFindInClone(&owned, child, copy), InvalidValue);
}

TEST_F(GraphTest, ChildrenNestAtMost64Deep) {
  Handle inner = graph;
  Handle node{};
  for (int depth = 0; depth <= 64; ++depth) {
    const Handle outer = new_graph();
    ASSERT_EQ(hipGraphAddChildGraphNode(&node, outer, nullptr, 0, inner), depth < 64 ? Success : NotSupported);
    inner = outer;
  }
}

TEST_F(GraphTest, AnUpdateNeedsTheSameShape) {
  const auto capture = [&](int value, int kernels) {
    begin();
    if (value != 0) {
      EXPECT_EQ(hipMemsetD32Async(memory, value, 2, stream), Success);
    }
    for (int i = 0; i < kernels; ++i) occupy(stream);
    return end();
  };
  const Handle executable = instantiate(capture(1, 1));
  Handle culprit{};
  UpdateResult result{};
  EXPECT_EQ(hipGraphExecUpdate(executable, capture(2, 2), &culprit, &result), GraphExecUpdateFailure);
  EXPECT_EQ(result, UpdateResult::topology_changed);
  const Handle kernels = capture(0, 2);
  EXPECT_EQ(hipGraphExecUpdate(executable, kernels, &culprit, &result), GraphExecUpdateFailure);
  EXPECT_EQ(result, UpdateResult::node_type_changed);
  EXPECT_EQ(listed(hipGraphGetRootNodes, kernels), Handles{culprit});
  EXPECT_EQ(after(executable), (Ints{1, 1}));
  EXPECT_EQ(hipGraphExecUpdate(executable, capture(2, 1), &culprit, &result), Success);
  EXPECT_EQ(after(executable), (Ints{2, 2}));
}

TEST_F(GraphTest, OneCallAddsANodeOfAnyType) {
  NodeParams params{};
  params.type = NodeType::allocate;
  params.alloc = {{kPinnedAllocation, 0, {1, 0}, 0, 0, {}}, nullptr, 0, 8, 0};
  const Handle allocation = add(hipGraphAddNode, {}, &params);
  EXPECT_EQ(hipMemset(params.alloc.dptr, 0, 9), InvalidValue);
  EXPECT_EQ(type_of(add(hipDrvGraphAddMemFreeNode, {allocation}, params.alloc.dptr)), 11);
  int calls = 0;
  params.type = NodeType::host;
  params.host = {count_up, &calls};
  add(hipGraphAddNode, {}, &params);
  params.type = NodeType::kernel;
  params.kernel = slow;
  add(hipGraphAddNode, {}, &params);
  params.type = NodeType::memset;
  params.memset = fill_with(1);
  const Handle node = add(hipGraphAddNode, {}, &params);
  params.memset = fill_with(2);
  EXPECT_EQ(hipGraphNodeSetParams(node, &params), Success);
  const Handle executable = instantiate(graph);
  EXPECT_EQ(after(executable), (Ints{2, 2}));
  params.memset = fill_with(3);
  EXPECT_EQ(hipGraphExecNodeSetParams(executable, node, &params), Success);
  EXPECT_EQ(after(executable), (Ints{3, 3}));
  EXPECT_EQ(calls, 2);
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

TEST_F(GraphTest, AUserObjectGoesWithItsLastReference) {
  int destroyed = 0;
  Handle object{};
  EXPECT_EQ(hipUserObjectCreate(&object, &destroyed, count_up, 1, 0), InvalidValue);
  EXPECT_EQ(hipUserObjectCreate(&object, &destroyed, count_up, 1, 1), Success);
  EXPECT_EQ(hipUserObjectRetain(object, 1), Success);
  EXPECT_EQ(hipGraphRetainUserObject(graph, object, 1, 1), Success);
  EXPECT_EQ(hipGraphRetainUserObject(graph, object, 2, 0), Success);
  EXPECT_EQ(hipGraphReleaseUserObject(graph, object, 2), Success);
  EXPECT_EQ(hipUserObjectRelease(object, 1), Success);
  const Handle executable = instantiate(graph);
  EXPECT_EQ(hipGraphDestroy(graph), Success);
  EXPECT_EQ(destroyed, 0);
  EXPECT_EQ(hipGraphExecDestroy(executable), Success);
  EXPECT_EQ(destroyed, 1);
}

TEST_F(GraphTest, PrintsAsDot) {
  add(hipGraphAddEmptyNode, {add(hipGraphAddKernelNode, {}, &slow)});
  const std::string path = testing::TempDir() + "hiptape-graph-" + std::to_string(getpid());
  EXPECT_EQ(hipGraphDebugDotPrint(graph, path.c_str(), 0), Success);
  std::string text;
  std::getline(std::ifstream(path), text, '\0');
  EXPECT_EQ(std::remove(path.c_str()), 0);
  EXPECT_TRUE(text.find("[label=\"slow\"]") != text.npos && text.find(" -> ") != text.npos) << text;
  EXPECT_EQ(hipGraphDebugDotPrint(graph, (path + "/missing").c_str(), 0), OperatingSystem);
}

}  // namespace
}  // namespace hiptape::test
