// The calls that add a node, or change its work in a graph or in an executable one.
#include "device/runtime/calls/arrays.hpp"
#include "device/runtime/calls/node_work.hpp"

namespace hiptape::calls {
namespace {

// An executable graph's copy nodes have one code for every fault in their parameters.
Described or_invalid_value(Described described) {
  return described.error == Success ? std::move(described) : InvalidValue;
}

Described describe_new_copy(Caller& caller, Address to, Address from, std::uint64_t size, CopyKind kind) {
  return to == from && is_strict(caller) ? InvalidValue : describe_copy(caller, to, from, size, kind);
}

}  // namespace

Error hipGraphAddEmptyNode(Caller& caller, Handle* node, Handle graph, const Handle* dependencies,
                           std::uint64_t count) {
  return add(caller, {node, graph, dependencies, count}, Work());
}

Error hipGraphAddKernelNode(Caller& caller, Handle* node, Handle graph, const Handle* dependencies, std::uint64_t count,
                            const KernelNodeParams* params) {
  return add(caller, {node, graph, dependencies, count}, describe(caller, params));
}

Error hipGraphKernelNodeSetParams(Caller& caller, Handle node, const KernelNodeParams* params) {
  return change(caller, node, describe(caller, params));
}

Error hipGraphExecKernelNodeSetParams(Caller& caller, Handle executable, Handle node, const KernelNodeParams* params) {
  return change(caller, executable, node, describe(caller, params));
}

Error hipGraphAddMemcpyNode(Caller& caller, Handle* node, Handle graph, const Handle* dependencies, std::uint64_t count,
                            const Memcpy3DParams* params) {
  return add(caller, {node, graph, dependencies, count}, describe(caller, params));
}

Error hipGraphMemcpyNodeSetParams(Caller& caller, Handle node, const Memcpy3DParams* params) {
  return change(caller, node, describe(caller, params));
}

Error hipGraphExecMemcpyNodeSetParams(Caller& caller, Handle executable, Handle node, const Memcpy3DParams* params) {
  return change(caller, executable, node, or_invalid_value(describe(caller, params)));
}

Error hipDrvGraphAddMemcpyNode(Caller& caller, Handle* node, Handle graph, const Handle* dependencies,
                               std::uint64_t count, const DriverCopy3D* params, Handle context) {
  if (context == Handle::null && is_strict(caller)) return InvalidValue;
  return add(caller, {node, graph, dependencies, count}, describe(caller, params));
}

Error hipDrvGraphAddMemcpyNode_v5(Caller& caller, Handle* node, Handle graph, const Handle* dependencies,
                                  std::uint64_t count, const OldDriverCopy3D* params, Handle context) {
  if (params == nullptr) return InvalidValue;
  const DriverCopy3D wide = widened(*params);
  return hipDrvGraphAddMemcpyNode(caller, node, graph, dependencies, count, &wide, context);
}

Error hipDrvGraphMemcpyNodeSetParams(Caller& caller, Handle node, const DriverCopy3D* params) {
  return change(caller, node, describe(caller, params));
}

Error hipDrvGraphExecMemcpyNodeSetParams(Caller& caller, Handle executable, Handle node, const DriverCopy3D* params,
                                         Handle) {
  return change(caller, executable, node, or_invalid_value(describe(caller, params)));
}

Error hipGraphAddMemsetNode(Caller& caller, Handle* node, Handle graph, const Handle* dependencies, std::uint64_t count,
                            const MemsetParams* params) {
  return add(caller, {node, graph, dependencies, count}, describe(caller, params));
}

Error hipGraphMemsetNodeSetParams(Caller& caller, Handle node, const MemsetParams* params) {
  return change(caller, node, describe(caller, params));
}

Error hipGraphExecMemsetNodeSetParams(Caller& caller, Handle executable, Handle node, const MemsetParams* params) {
  return change(caller, executable, node, describe(caller, params));
}

Error hipGraphAddHostNode(Caller& caller, Handle* node, Handle graph, const Handle* dependencies, std::uint64_t count,
                          const HostNodeParams* params) {
  return add(caller, {node, graph, dependencies, count}, describe(caller, params));
}

Error hipGraphHostNodeSetParams(Caller& caller, Handle node, const HostNodeParams* params) {
  return change(caller, node, describe(caller, params));
}

Error hipGraphExecHostNodeSetParams(Caller& caller, Handle executable, Handle node, const HostNodeParams* params) {
  return change(caller, executable, node, describe(caller, params));
}

Error hipGraphAddBatchMemOpNode(Caller& caller, Handle* node, Handle graph, const Handle* dependencies,
                                std::uint64_t count, const BatchNodeParams* params) {
  return add(caller, {node, graph, dependencies, count}, describe(caller, params));
}

Error hipGraphBatchMemOpNodeSetParams(Caller& caller, Handle node, const BatchNodeParams* params) {
  return change(caller, node, describe(caller, params));
}

Error hipGraphExecBatchMemOpNodeSetParams(Caller& caller, Handle executable, Handle node,
                                          const BatchNodeParams* params) {
  return change(caller, executable, node, describe(caller, params));
}

Error hipGraphAddMemcpyNode1D(Caller& caller, Handle* node, Handle graph, const Handle* dependencies,
                              std::uint64_t count, Address to, Address from, std::uint64_t size, CopyKind kind) {
  return add(caller, {node, graph, dependencies, count}, describe_copy(caller, to, from, size, kind));
}

Error hipGraphMemcpyNodeSetParams1D(Caller& caller, Handle node, Address to, Address from, std::uint64_t size,
                                    CopyKind kind) {
  return change(caller, node, describe_new_copy(caller, to, from, size, kind));
}

Error hipGraphExecMemcpyNodeSetParams1D(Caller& caller, Handle executable, Handle node, Address to, Address from,
                                        std::uint64_t size, CopyKind kind) {
  return change(caller, executable, node, describe_new_copy(caller, to, from, size, kind));
}

Error hipGraphAddMemcpyNodeToSymbol(Caller& caller, Handle* node, Handle graph, const Handle* dependencies,
                                    std::uint64_t count, Address symbol, Address from, std::uint64_t size,
                                    std::uint64_t offset, CopyKind kind) {
  return add(caller, {node, graph, dependencies, count}, describe_copy_to(caller, symbol, from, size, offset, kind));
}

Error hipGraphMemcpyNodeSetParamsToSymbol(Caller& caller, Handle node, Address symbol, Address from, std::uint64_t size,
                                          std::uint64_t offset, CopyKind kind) {
  return change(caller, node, describe_copy_to(caller, symbol, from, size, offset, kind));
}

Error hipGraphExecMemcpyNodeSetParamsToSymbol(Caller& caller, Handle executable, Handle node, Address symbol,
                                              Address from, std::uint64_t size, std::uint64_t offset, CopyKind kind) {
  return change(caller, executable, node, describe_copy_to(caller, symbol, from, size, offset, kind));
}

Error hipGraphAddMemcpyNodeFromSymbol(Caller& caller, Handle* node, Handle graph, const Handle* dependencies,
                                      std::uint64_t count, Address to, Address symbol, std::uint64_t size,
                                      std::uint64_t offset, CopyKind kind) {
  return add(caller, {node, graph, dependencies, count}, describe_copy_from(caller, to, symbol, size, offset, kind));
}

Error hipGraphMemcpyNodeSetParamsFromSymbol(Caller& caller, Handle node, Address to, Address symbol, std::uint64_t size,
                                            std::uint64_t offset, CopyKind kind) {
  return change(caller, node, describe_copy_from(caller, to, symbol, size, offset, kind));
}

Error hipGraphExecMemcpyNodeSetParamsFromSymbol(Caller& caller, Handle executable, Handle node, Address to,
                                                Address symbol, std::uint64_t size, std::uint64_t offset,
                                                CopyKind kind) {
  return change(caller, executable, node, describe_copy_from(caller, to, symbol, size, offset, kind));
}

Error hipGraphAddEventRecordNode(Caller& caller, Handle* node, Handle graph, const Handle* dependencies,
                                 std::uint64_t count, Handle event) {
  return add(caller, {node, graph, dependencies, count}, describe_event<work::RecordEvent>(caller, event));
}

Error hipGraphEventRecordNodeSetEvent(Caller& caller, Handle node, Handle event) {
  return change(caller, node, describe_event<work::RecordEvent>(caller, event));
}

Error hipGraphExecEventRecordNodeSetEvent(Caller& caller, Handle executable, Handle node, Handle event) {
  return change(caller, executable, node, describe_event<work::RecordEvent>(caller, event));
}

Error hipGraphAddEventWaitNode(Caller& caller, Handle* node, Handle graph, const Handle* dependencies,
                               std::uint64_t count, Handle event) {
  return add(caller, {node, graph, dependencies, count}, describe_event<work::WaitEvent>(caller, event));
}

Error hipGraphEventWaitNodeSetEvent(Caller& caller, Handle node, Handle event) {
  return change(caller, node, describe_event<work::WaitEvent>(caller, event));
}

Error hipGraphExecEventWaitNodeSetEvent(Caller& caller, Handle executable, Handle node, Handle event) {
  return change(caller, executable, node, describe_event<work::WaitEvent>(caller, event));
}

Error hipDrvGraphAddMemsetNode(Caller& caller, Handle* node, Handle graph, const Handle* dependencies,
                               std::uint64_t count, const DriverMemsetParams* params, Handle) {
  return add(caller, {node, graph, dependencies, count}, describe(caller, params));
}

Error hipDrvGraphExecMemsetNodeSetParams(Caller& caller, Handle executable, Handle node,
                                         const DriverMemsetParams* params, Handle) {
  return change(caller, executable, node, describe(caller, params));
}

Error hipGraphAddChildGraphNode(Caller& caller, Handle* node, Handle graph, const Handle* dependencies,
                                std::uint64_t count, Handle child) {
  return add(caller, {node, graph, dependencies, count}, describe_child(caller, child));
}

Error hipGraphExecChildGraphNodeSetParams(Caller& caller, Handle executable, Handle node, Handle child) {
  return change(caller, executable, node, describe_child(caller, child));
}

Error hipGraphAddMemAllocNode(Caller& caller, Handle* node, Handle graph, const Handle* dependencies,
                              std::uint64_t count, AllocNodeParams* params) {
  return add_allocation(caller, {node, graph, dependencies, count}, params);
}

Error hipGraphAddMemFreeNode(Caller& caller, Handle* node, Handle graph, const Handle* dependencies,
                             std::uint64_t count, Address pointer) {
  if (dependencies != nullptr && count == 0 && is_strict(caller)) return InvalidValue;
  return add(caller, {node, graph, dependencies, count}, describe_free(caller, pointer));
}

Error hipDrvGraphAddMemFreeNode(Caller& caller, Handle* node, Handle graph, const Handle* dependencies,
                                std::uint64_t count, Address pointer) {
  return hipGraphAddMemFreeNode(caller, node, graph, dependencies, count, pointer);
}

Error hipGraphAddNode(Caller& caller, Handle* node, Handle graph, const Handle* dependencies, std::uint64_t count,
                      NodeParams* params) {
  const Placement placement{node, graph, dependencies, count};
  if (params != nullptr && params->type == NodeType::allocate) return add_allocation(caller, placement, &params->alloc);
  return add(caller, placement, describe(caller, params));
}

Error hipGraphNodeSetParams(Caller& caller, Handle node, const NodeParams* params) {
  return change(caller, node, describe(caller, params));
}

Error hipGraphExecNodeSetParams(Caller& caller, Handle executable, Handle node, const NodeParams* params) {
  return change(caller, executable, node, describe(caller, params));
}

}  // namespace hiptape::calls
