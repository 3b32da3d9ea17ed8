// Reading a node's parameters back, and a kernel node's attributes.
#include "device/runtime/calls/handlers.hpp"
#include "device/runtime/graph.hpp"

namespace hiptape::calls {
namespace {

constexpr int kPersistingAccess = 2;

// Null unless the handle names a node of this type.
template <class NodeWork>
NodeWork* work_of(const Caller& caller, Handle handle) {
  Node* node = graphs_of(caller).nodes.find(handle);
  return node != nullptr ? std::get_if<NodeWork>(&node->work) : nullptr;
}

bool is_valid(const Caller& caller, const AccessPolicyWindow& window) {
  const bool fits_device = std::cmp_less_equal(window.num_bytes, caller.profile().accessPolicyMaxWindowSize);
  if (is_strict(caller) && (!fits_device || (window.num_bytes > 0 && window.hitRatio == 0))) return false;
  return window.hitRatio >= 0 && window.hitRatio <= 1 && window.missProp != kPersistingAccess;
}

// HIP keeps a node's attributes in one union.
bool holds_another(const Caller& caller, const work::Kernel& kernel, KernelNodeAttribute attribute) {
  return is_strict(caller) && kernel.last_attribute != KernelNodeAttribute{} && kernel.last_attribute != attribute;
}

}  // namespace

Error hipGraphKernelNodeGetParams(Caller& caller, Handle node, KernelNodeParams* params) {
  const auto* kernel = work_of<work::Kernel>(caller, node);
  return kernel != nullptr ? answer(params, kernel->params) : InvalidValue;
}

Error hipGraphMemcpyNodeGetParams(Caller& caller, Handle node, Memcpy3DParams* params) {
  const auto* copy = work_of<work::Memcpy>(caller, node);
  return copy != nullptr ? answer(params, copy->params) : InvalidValue;
}

// HIP would misread a node that was given in the other style.
Error hipDrvGraphMemcpyNodeGetParams(Caller& caller, Handle node, DriverCopy3D* params) {
  const auto* copy = work_of<work::Memcpy>(caller, node);
  return copy != nullptr && copy->driver_params ? answer(params, *copy->driver_params) : InvalidValue;
}

Error hipGraphMemsetNodeGetParams(Caller& caller, Handle node, MemsetParams* params) {
  const Fill* fill = work_of<Fill>(caller, node);
  if (fill == nullptr) return InvalidValue;
  const std::uint32_t size = fill->element_size;
  const std::uint32_t value = fill->pattern >> (32 - 8 * size);
  return answer(params,
                {fill->to.address, size, fill->extent.height, fill->to.pitch, value, fill->extent.width / size});
}

Error hipGraphHostNodeGetParams(Caller& caller, Handle node, HostNodeParams* params) {
  const HostCall* call = work_of<HostCall>(caller, node);
  return call != nullptr ? answer(params, {call->host_function, call->user_data}) : InvalidValue;
}

Error hipGraphBatchMemOpNodeGetParams(Caller& caller, Handle node, BatchNodeParams* params) {
  const auto* batch = work_of<work::Batch>(caller, node);
  if (batch == nullptr) return InvalidValue;
  return answer(params,
                {batch->context, static_cast<std::uint32_t>(batch->operations.size()), batch->operations.data(), 0});
}

Error hipGraphEventRecordNodeGetEvent(Caller& caller, Handle node, Handle* event) {
  const auto* record = work_of<work::RecordEvent>(caller, node);
  return record != nullptr ? answer(event, record->event) : InvalidValue;
}

Error hipGraphEventWaitNodeGetEvent(Caller& caller, Handle node, Handle* event) {
  const auto* wait = work_of<work::WaitEvent>(caller, node);
  return wait != nullptr ? answer(event, wait->event) : InvalidValue;
}

Error hipGraphChildGraphNodeGetGraph(Caller& caller, Handle node, Handle* graph) {
  const auto* child = work_of<work::Child>(caller, node);
  if (child == nullptr || graph == nullptr) return InvalidValue;
  caller.reveal(graphs_of(caller).graphs, child->graph, graph);
  return Success;
}

Error hipGraphMemAllocNodeGetParams(Caller& caller, Handle node, AllocNodeParams* params) {
  const auto* work = work_of<work::Allocate>(caller, node);
  if (work == nullptr) return InvalidValue;
  return answer(params,
                {work->properties, work->access.data(), work->access.size(), work->block->size, work->block->address});
}

Error hipGraphMemFreeNodeGetParams(Caller& caller, Handle node, Address* pointer) {
  const auto* work = work_of<work::Free>(caller, node);
  return work != nullptr ? answer(pointer, work->block->address) : InvalidValue;
}

Error hipGraphKernelNodeSetAttribute(Caller& caller, Handle node, KernelNodeAttribute attribute,
                                     const KernelAttributeValue* value) {
  auto* kernel = work_of<work::Kernel>(caller, node);
  if (kernel == nullptr || value == nullptr) return InvalidValue;
  switch (attribute) {
    case KernelNodeAttribute::access_policy_window:
      if (!is_valid(caller, value->window)) return InvalidValue;
      kernel->window = value->window;
      break;
    case KernelNodeAttribute::cooperative: kernel->cooperative = value->number != 0; break;
    case KernelNodeAttribute::priority:
      if (is_strict_hip_6(caller)) return InvalidValue;  // Its bounds are the wrong way round, so none passes.
      kernel->priority = value->number;
      break;
    default: return InvalidValue;
  }
  return answer(&kernel->last_attribute, attribute);
}

Error hipGraphKernelNodeGetAttribute(Caller& caller, Handle node, KernelNodeAttribute attribute, int* value) {
  const auto* kernel = work_of<work::Kernel>(caller, node);
  if (kernel == nullptr || value == nullptr) return InvalidValue;
  if (holds_another(caller, *kernel, attribute)) return InvalidValue;
  switch (attribute) {
    case KernelNodeAttribute::access_policy_window: store(value, kernel->window); return Success;
    case KernelNodeAttribute::cooperative: return answer(value, kernel->cooperative ? 1 : 0);
    case KernelNodeAttribute::priority: return answer(value, kernel->priority);
    default: return InvalidValue;
  }
}

Error hipGraphKernelNodeCopyAttributes(Caller& caller, Handle source, Handle target) {
  const auto* from = work_of<work::Kernel>(caller, source);
  auto* to = work_of<work::Kernel>(caller, target);
  if (from == nullptr || to == nullptr) return InvalidValue;
  if (holds_another(caller, *to, from->last_attribute)) return InvalidContext;
  to->last_attribute = from->last_attribute;
  to->window = from->window;
  to->cooperative = from->cooperative;
  to->priority = from->priority;
  return Success;
}

}  // namespace hiptape::calls
