// Graphs that the program builds itself.
#include <fstream>

#include "tests/api/graphs.hpp"

namespace hiptape::test {
namespace {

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
  EXPECT_EQ(hipGraphLaunch(instantiate(graph), kUnknownHandle), Success);  // An empty graph never looks at its stream.
  add(hipGraphAddEmptyNode, {});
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
  Handle executable{};
  EXPECT_EQ(hipGraphInstantiateWithParams(&executable, graph, &params), InvalidValue);
  params.flags = 2;
  executable = made<Handle>(hipGraphInstantiateWithParams, graph, &params);
  EXPECT_EQ(std::tuple(params.result_out, params.uploadStream), std::tuple(0, stream));
  Word flags = 0;
  EXPECT_EQ(hipGraphExecGetFlags(executable, &flags), Success);
  EXPECT_EQ(flags, 2U);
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
  value.window.hitRatio = 1;
  EXPECT_EQ(hipGraphKernelNodeSetAttribute(from, access_policy_window, &value), InvalidValue);  // No GPU has room.
  value.number = 1;
  EXPECT_EQ(hipGraphKernelNodeSetAttribute(from, priority, &value), InvalidValue);
  EXPECT_EQ(hipGraphKernelNodeSetAttribute(from, cooperative, &value), Success);
  EXPECT_EQ(hipGraphKernelNodeCopyAttributes(from, to), Success);
  int found = 0;
  EXPECT_EQ(hipGraphKernelNodeGetAttribute(to, priority, &found), InvalidValue);
  EXPECT_EQ(hipGraphKernelNodeGetAttribute(to, cooperative, &found), Success);
  EXPECT_EQ(found, 1);
  value.window = {};
  EXPECT_EQ(hipGraphKernelNodeSetAttribute(to, access_policy_window, &value), Success);
  EXPECT_EQ(hipGraphKernelNodeCopyAttributes(from, to), InvalidContext);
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
  EXPECT_EQ(hipGraphExecMemsetNodeSetParams(executable, node, &kept), InvalidValue);  // It cannot gain rows.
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

  EXPECT_EQ(type_of(add(hipDrvGraphAddMemsetNode, {node}, &driver, Handle::null)), 2);
  EXPECT_EQ(hipMemset(memory, 0, 8), Success);
  EXPECT_EQ(after(instantiate(graph)), (Ints{2, 1}));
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
  params.srcPtr.ptr = at(0);
  EXPECT_EQ(hipGraphMemcpyNodeSetParams(node, &params), Success);
  params.srcPtr.ptr = at(4);
  params.extent.width = 4;
  EXPECT_EQ(type_of(add(hipGraphAddMemcpyNode, {node}, &params)), 1);
  EXPECT_EQ(after(instantiate(graph)), (Ints{5, 2}));

  const Address other = device_memory(8);
  EXPECT_EQ(hipGraphExecMemcpyNodeSetParams1D(executable, node, memory, other, 8, device_to_device), InvalidValue);
  EXPECT_EQ(hipGraphMemcpyNodeSetParams1D(node, memory, memory, 8, device_to_device), InvalidValue);
  EXPECT_EQ(try_add(hipGraphAddMemcpyNode1D, memory, at(0), 8U, device_to_host), InvalidValue);
  EXPECT_EQ(try_add(hipGraphAddMemcpyNode1D, memory, at(0), 9U, host_to_device), InvalidValue);
  EXPECT_EQ(try_add(hipGraphAddMemcpyNode1D, memory, at(0), 0U, host_to_device), InvalidValue);
}

TEST_F(GraphTest, MemcpyNodesTakeTheDriversStyle) {
  const Ints values{1, 2, 3, 4};
  const Handle context = made(hipCtxGetCurrent);
  DriverCopy3D copy{{0, 0, 0, 0, kTypes.host, address_of(values.data()), 0, {}, 8, 0},
                    {0, 0, 0, 0, kTypes.device, 0, memory, {}, 4, 0},
                    4,
                    2,
                    1};
  EXPECT_EQ(try_add(hipDrvGraphAddMemcpyNode, &copy, Handle::null), InvalidValue);
  const Handle node = add(hipDrvGraphAddMemcpyNode, {}, &copy, context);
  const Handle executable = instantiate(graph);
  EXPECT_EQ(after(executable), (Ints{1, 3}));
  copy.src.XInBytes = 4;
  EXPECT_EQ(hipDrvGraphExecMemcpyNodeSetParams(executable, node, &copy, context), Success);
  EXPECT_EQ(after(executable), (Ints{2, 4}));
  EXPECT_EQ(hipDrvGraphMemcpyNodeGetParams(node, &copy), Success);
  EXPECT_EQ(std::tuple(copy.src.XInBytes, copy.src.Pitch, copy.dst.Device), std::tuple(0U, 8U, memory));
  copy.src.Pitch = 12;
  EXPECT_EQ(hipDrvGraphMemcpyNodeSetParams(node, &copy), Success);
  EXPECT_EQ(after(instantiate(graph)), (Ints{1, 4}));

  copy.Height = 3;
  EXPECT_EQ(hipDrvGraphMemcpyNodeSetParams(node, &copy), InvalidValue);
  copy.Height = 0;
  EXPECT_EQ(hipDrvGraphExecMemcpyNodeSetParams(executable, node, &copy, context), Success);
  EXPECT_EQ(after(executable), (Ints{1, 4}));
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
  EXPECT_EQ(hipGraphMemcpyNodeSetParamsToSymbol(to, table, host, 4, 12, host_to_device), Success);
  EXPECT_EQ(hipGraphMemcpyNodeSetParamsFromSymbol(from, memory, table, 4, 12, device_to_device), Success);
  EXPECT_EQ(after(instantiate(graph)), (Ints{7, 4}));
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
  EXPECT_EQ(hipGraphExecChildGraphNodeSetParams(executable, child, new_graph()), Unknown);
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

  const Address host = address_of(pinned_memory(2));
  const Handle node = add(hipGraphAddMemcpyNode1D, {}, memory, host, 8U, host_to_device);
  const Handle upload = instantiate(graph);
  EXPECT_EQ(hipGraphMemcpyNodeSetParams1D(node, host, memory, 8, device_to_host), Success);
  EXPECT_EQ(hipGraphExecUpdate(upload, graph, &culprit, &result), GraphExecUpdateFailure);
  EXPECT_EQ(std::pair(result, culprit), std::pair(UpdateResult::parameters_changed, node));
}

TEST_F(GraphTest, OneCallAddsANodeOfAnyType) {
  NodeParams params{};
  params.type = NodeType::empty;
  EXPECT_EQ(try_add(hipGraphAddNode, &params), InvalidValue);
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
  EXPECT_EQ(hipUserObjectRelease(object, 1), Success);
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
