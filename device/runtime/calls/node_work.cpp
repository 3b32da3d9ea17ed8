#include "device/runtime/calls/node_work.hpp"

#include <algorithm>

#include "device/runtime/allocating.hpp"
#include "device/runtime/calls/arrays.hpp"
#include "device/runtime/calls/launching.hpp"
#include "device/runtime/calls/transfers.hpp"
#include "device/runtime/signals.hpp"

namespace hiptape::calls {
namespace {

Error locate(const Caller& caller, const Placement& placement, Graph*& graph, std::vector<Node*>& dependencies) {
  graph = graphs_of(caller).graphs.find(placement.graph);
  if (placement.node == nullptr || graph == nullptr) return InvalidValue;
  return find_nodes(caller, *graph, placement.dependencies, placement.count, dependencies);
}

// Makes a child graph the node's own.
Error adopt(Caller& caller, const Graph& parent, Work& work) {
  auto* child = std::get_if<work::Child>(&work);
  if (child == nullptr) return Success;
  if (parent.depth + child->graph->height() >= Graph::kMaxDepth) return NotSupported;
  child->graph = clone(caller, *child->graph, parent.depth + 1);
  return Success;
}

// A kernel node's attributes are set apart from its parameters.
void replace(Caller& caller, Node& node, Work work) {
  if (auto* kernel = std::get_if<work::Kernel>(&node.work)) {
    kernel->params = std::get<work::Kernel>(work).params;
    kernel->arguments = std::get<work::Kernel>(work).arguments;
    return;
  }
  dispose(caller, std::exchange(node.work, std::move(work)));
}

Error check_replacement(const Node* node, const Described& described) {
  if (node == nullptr) return InvalidValue;
  HIPTAPE_TRY(described.error);
  if (type_of(described.work) == NodeType::free) return NotSupported;
  return described.work.index() == node->work.index() ? Success : InvalidValue;
}

// A captured copy does not keep the kind that it was given, so hipMemcpyDefault is taken to go with any.
bool changes_kind(const Work& before, const Work& after) {
  const auto* from = std::get_if<work::Memcpy>(&before);
  const auto* to = std::get_if<work::Memcpy>(&after);
  if (from == nullptr || to == nullptr || from->driver_params || to->driver_params) return false;
  const auto [first, second] = std::pair(from->params.kind, to->params.kind);
  return first != second && first != CopyKind::inferred && second != CopyKind::inferred;
}

// An executable graph keeps a set's device, and its shape if it has several rows.
bool changes_shape(const Caller& caller, const Work& before, const Work& after) {
  const auto* from = std::get_if<Fill>(&before);
  const auto* to = std::get_if<Fill>(&after);
  if (from == nullptr || to == nullptr) return false;
  const Allocation* target = caller.runtime.memory.locate(from->to.address).allocation;
  if (target != nullptr && target->device != to->to.allocation->device) return true;
  return to->extent.height > 1 && (to->extent.width != from->extent.width || to->extent.height != from->extent.height);
}

// A copy of nothing makes a node too.
Described drafted_copy(Caller& caller, CopyKind kind, const std::function<Error()>& call) {
  Described described = drafted(caller, call);
  if (described.error != Success) return described;
  if (type_of(described.work) == NodeType::empty) described.work = work::Memcpy({{}, {}, {}});
  std::get<work::Memcpy>(described.work).params.kind = kind;
  return described;
}

}  // namespace

Described drafted(Caller& caller, const std::function<Error()>& call) {
  Draft draft;
  caller.draft = &draft;
  const Error error = call();
  caller.draft = nullptr;
  return error == Success ? Described(std::move(draft.work)) : error;
}

Described describe(Caller& caller, const KernelNodeParams* params) {
  if (params == nullptr || params->func == 0) return InvalidValue;
  const Launch launch{caller.runtime.program.function_for(params->func),
                      params->gridDim,
                      params->blockDim,
                      params->sharedMemBytes,
                      {params->kernelParams, params->extra}};
  if (const Error error = resolve_kernel(caller, launch.function); error != Success) return error;
  for (const auto axis : {&Dim3::x, &Dim3::y, &Dim3::z}) {
    if (std::uint64_t{launch.grid.*axis} * launch.block.*axis > UINT32_MAX) return InvalidConfiguration;
  }
  if (const Error error = check_launch(caller, caller.profile(), launch); error != Success) return error;
  work::Kernel kernel(launch);
  kernel.params.func = params->func;
  return Work(std::move(kernel));
}

Described describe(Caller& caller, const Memcpy3DParams* params) {
  Described described =
      drafted_copy(caller, CopyKind::inferred, [&] { return hipMemcpy3DAsync(caller, params, Handle::null); });
  if (described.error == Success) std::get<work::Memcpy>(described.work).params = *params;
  return described;
}

Described describe(Caller& caller, const DriverCopy3D* params) {
  Described described =
      drafted_copy(caller, CopyKind::inferred, [&] { return hipDrvMemcpy3DAsync(caller, params, Handle::null); });
  if (described.error != Success) return described;
  std::get<work::Memcpy>(described.work).driver_params = std::make_shared<DriverCopy3D>(*params);
  return described;
}

// Unlike a plain copy, it minds the kind where just one side is pageable.
Described describe_copy(Caller& caller, Address to, Address from, std::uint64_t size, CopyKind kind) {
  if (size == 0) return InvalidValue;
  const bool is_upload = caller.runtime.memory.locate(from).is_pageable();
  if (is_strict(caller) && kind != CopyKind::inferred && is_valid(kind) &&
      is_upload != caller.runtime.memory.locate(to).is_pageable() &&
      kind != (is_upload ? CopyKind::host_to_device : CopyKind::device_to_host)) {
    return InvalidValue;
  }
  return drafted_copy(caller, kind, [&] { return hipMemcpyAsync(caller, to, from, size, kind, Handle::null); });
}

Described describe_copy_to(Caller& caller, Address symbol, Address from, std::uint64_t size, std::uint64_t offset,
                           CopyKind kind) {
  if (symbol != 0 && size == 0) return InvalidValue;
  const CopyKind plain = kind == CopyKind::inferred ? CopyKind::host_to_device : kind;
  return drafted_copy(caller, kind,
                      [&] { return hipMemcpyToSymbolAsync(caller, symbol, from, size, offset, plain, Handle::null); });
}

Described describe_copy_from(Caller& caller, Address to, Address symbol, std::uint64_t size, std::uint64_t offset,
                             CopyKind kind) {
  if (symbol != 0 && size == 0) return InvalidValue;
  const CopyKind plain = kind == CopyKind::inferred ? CopyKind::device_to_host : kind;
  return drafted_copy(caller, kind,
                      [&] { return hipMemcpyFromSymbolAsync(caller, to, symbol, size, offset, plain, Handle::null); });
}

Described describe(Caller& caller, const MemsetParams* params) {
  if (params == nullptr || params->width == 0 || params->height == 0) return InvalidValue;
  const std::uint32_t size = params->elementSize;
  if ((size != 1 && size != 2 && size != 4) || params->width > UINT64_MAX / size) return InvalidValue;
  const auto largest = static_cast<std::uint32_t>((1ULL << 8 * size) - 1);
  const Fill fill{pitched_place(caller, params->dst, params->pitch, params->height),
                  {params->width * size, params->height},
                  (params->value & largest) * (UINT32_MAX / largest),
                  size};
  if (params->height > 1 && fill.extent.width > params->pitch) return InvalidValue;
  if (fill.to.is_pageable() || !is_in_bounds(fill.to, fill.extent)) return InvalidValue;
  const bool rows_fit = params->pitch <= fill.to.allocation->size / params->height;  // The last one's gap too.
  if (!rows_fit && is_strict(caller)) return InvalidValue;
  return Work(fill);
}

Described describe(Caller& caller, const DriverMemsetParams* params) {
  if (params == nullptr) return InvalidValue;
  const MemsetParams plain =
      caller.runtime.is_before(7)
          ? MemsetParams{params->dst, params->elementSize, params->height, params->pitch, params->value, params->width}
          : load<MemsetParams>(params);
  return describe(caller, &plain);
}

Described describe(Caller&, const HostNodeParams* params) {
  if (params == nullptr || params->fn == nullptr) return InvalidValue;
  return Work(HostCall{.host_function = params->fn, .user_data = params->userData});
}

Described describe(Caller& caller, const BatchNodeParams* params) {
  if (params == nullptr || check_batch(caller, params->paramArray, params->count, params->flags) != Success) {
    return InvalidValue;
  }
  return Work(work::Batch{params->ctx, {params->paramArray, params->paramArray + params->count}});
}

Described describe_child(Caller& caller, Handle handle) {
  std::shared_ptr<Graph> graph = graphs_of(caller).graphs.share(handle);
  if (!graph) return InvalidValue;
  if (graph->has_memory_nodes()) return caller.unmodelled();
  return Work(work::Child{std::move(graph)});
}

Described describe_free(Caller& caller, Address pointer) {
  std::shared_ptr<GraphBlock> block = graph_block_at(caller, pointer);
  if (!block) return InvalidValue;
  return Work(work::Free{std::move(block)});
}

Described describe(Caller& caller, const NodeParams* params) {
  if (params == nullptr) return InvalidValue;
  switch (params->type) {
    case NodeType::kernel: return describe(caller, &params->kernel);
    case NodeType::memcpy: return describe(caller, &params->memcpy.copyParams);
    case NodeType::memset: return describe(caller, &params->memset);
    case NodeType::host: return describe(caller, &params->host);
    case NodeType::graph: return describe_child(caller, params->graph);
    case NodeType::empty: return is_strict_hip_6(caller) ? Described(InvalidValue) : Work();
    case NodeType::wait_event: return describe_event<work::WaitEvent>(caller, params->event);
    case NodeType::record_event: return describe_event<work::RecordEvent>(caller, params->event);
    case NodeType::free: return describe_free(caller, params->dptr);
    case NodeType::allocate:
    case NodeType::signal_semaphores:
    case NodeType::wait_semaphores: return NotSupported;
    default: return InvalidValue;
  }
}

Error add(Caller& caller, const Placement& placement, Described described) {
  Graph* graph = nullptr;
  std::vector<Node*> dependencies;
  HIPTAPE_TRY(locate(caller, placement, graph, dependencies));
  HIPTAPE_TRY(described.error);
  const auto* free = std::get_if<work::Free>(&described.work);
  if (free != nullptr && graph->freed_blocks.contains(free->block.get())) return InvalidValue;
  HIPTAPE_TRY(adopt(caller, *graph, described.work));
  Node& node = add_node(caller, *graph, std::move(described.work), dependencies);
  caller.publish(graphs_of(caller).nodes, node.shared_from_this(), placement.node);
  return Success;
}

Error add_allocation(Caller& caller, const Placement& placement, AllocNodeParams* params) {
  Graph* graph = nullptr;
  std::vector<Node*> dependencies;
  HIPTAPE_TRY(locate(caller, placement, graph, dependencies));
  if (params == nullptr || params->bytesize == 0) return InvalidValue;
  const PoolProperties& properties = params->poolProps;
  if (properties.allocType != kPinnedAllocation || !is_device(caller, properties.location)) return InvalidValue;
  if (params->accessDescs == nullptr && params->accessDescCount > 0) return InvalidValue;
  work::Allocate work{nullptr, properties, {params->accessDescs, params->accessDescs + params->accessDescCount}};
  if (!std::ranges::all_of(work.access, [&](const auto& access) { return is_valid(caller, access); })) {
    return InvalidValue;
  }
  HIPTAPE_TRY(make_graph_block(caller, properties.location.id, params->bytesize, &params->dptr, work.block));
  return add(caller, placement, Work(std::move(work)));
}

Error change(Caller& caller, Handle handle, Described described) {
  Node* node = graphs_of(caller).nodes.find(handle);
  HIPTAPE_TRY(check_replacement(node, described));
  HIPTAPE_TRY(adopt(caller, *node->graph, described.work));
  replace(caller, *node, std::move(described.work));
  return Success;
}

Node* copy_in(const Caller& caller, Handle executable_handle, Handle handle) {
  const Executable* executable = graphs_of(caller).executables.find(executable_handle);
  const Node* original = graphs_of(caller).nodes.find(handle);
  if (executable == nullptr || original == nullptr) return nullptr;
  const auto found = executable->by_original.find(original->serial);
  return found != executable->by_original.end() ? found->second : nullptr;
}

Error change(Caller& caller, Handle executable, Handle handle, Described described) {
  Node* node = copy_in(caller, executable, handle);
  HIPTAPE_TRY(check_replacement(node, described));
  const bool is_fixed = changes_kind(node->work, described.work) || changes_shape(caller, node->work, described.work);
  if (is_fixed && is_strict(caller) && caller.call.api.id != ApiId::hipGraphExecNodeSetParams) return InvalidValue;
  if (const auto* child = std::get_if<work::Child>(&described.work)) {
    Graph& own = *std::get<work::Child>(node->work).graph;
    Node* culprit = nullptr;
    const UpdateResult result = compare(caller, own, *child->graph, culprit);
    if (result != UpdateResult::success) return result == UpdateResult::parameters_changed ? InvalidValue : Unknown;
    update(caller, own, *child->graph);
  } else {
    replace(caller, *node, std::move(described.work));
  }
  return Success;
}

// Nodes pair up by their places in the order.
UpdateResult compare(const Caller& caller, const Graph& executable, const Graph& graph, Node*& culprit) {
  const std::vector<Node*> own = executable.in_order();
  const std::vector<Node*> given = graph.in_order();
  if (own.size() != given.size() || given.size() != graph.nodes.size()) return UpdateResult::topology_changed;
  std::unordered_map<Node*, Node*> partners;
  for (std::size_t i = 0; i < own.size(); ++i) {
    culprit = partners[own[i]] = given[i];
    if (own[i]->work.index() != given[i]->work.index()) return UpdateResult::node_type_changed;
    if (is_strict(caller) && changes_kind(own[i]->work, given[i]->work)) return UpdateResult::parameters_changed;
    std::vector<Node*> expected = ends_of(own[i]->dependencies);
    std::vector<Node*> actual = ends_of(given[i]->dependencies);
    for (Node*& dependency : expected) dependency = partners.at(dependency);
    std::ranges::sort(expected);
    std::ranges::sort(actual);
    if (expected != actual) return UpdateResult::topology_changed;
    if (const auto* child = std::get_if<work::Child>(&own[i]->work)) {
      Node* inner = nullptr;
      const UpdateResult result = compare(caller, *child->graph, *std::get<work::Child>(given[i]->work).graph, inner);
      if (result != UpdateResult::success) return result;
    }
  }
  culprit = nullptr;
  return UpdateResult::success;
}

void update(Caller& caller, Graph& executable, const Graph& graph) {
  const std::vector<Node*> own = executable.in_order();
  const std::vector<Node*> given = graph.in_order();
  for (std::size_t i = 0; i < own.size(); ++i) {
    if (const auto* child = std::get_if<work::Child>(&own[i]->work)) {
      update(caller, *child->graph, *std::get<work::Child>(given[i]->work).graph);
    } else {
      own[i]->work = given[i]->work;
    }
  }
  for (const auto& held : graph.user_objects) {
    if (std::ranges::find(executable.user_objects, held) != executable.user_objects.end()) continue;
    held.first->references += held.second;
    executable.user_objects.push_back(held);
  }
}

}  // namespace hiptape::calls
