// Executable graphs. A launch issues each node as the call that it stands for would.
#include <algorithm>

#include "device/runtime/allocating.hpp"
#include "device/runtime/calls/launching.hpp"
#include "device/runtime/calls/node_work.hpp"
#include "device/runtime/queueing.hpp"
#include "device/runtime/schedule.hpp"
#include "device/runtime/signals.hpp"

namespace hiptape::calls {
namespace {

constexpr std::uint64_t kUpload = 2;
constexpr std::uint64_t kUseNodePriority = 8;
constexpr std::int32_t kInstantiateError = 1;

// On a GPU, a node whose memory, kernel or event has gone would fault. Here the launch fails at that node.
class Launcher {
 public:
  Launcher(Caller& caller, Executable& executable) : caller_(caller), executable_(executable) {}

  Error run(Graph& graph, Stream& stream) {
    if (!graph.schedule) graph.schedule = std::make_shared<Schedule>(graph);
    return graph.schedule->run(caller_, stream, [&](Node& node, Stream& lane) {
      return std::visit([&](const auto& work) { return issue(lane, work); }, node.work);
    });
  }

 private:
  static Error issue(Stream&, const work::Empty&) { return Success; }
  Error issue(Stream& stream, const work::Child& child) { return run(*child.graph, stream); }

  Error issue(Stream& stream, const work::Kernel& kernel) {
    const KernelNodeParams& params = kernel.params;
    Function* function = caller_.runtime.program.function_for(params.func);
    if (function == nullptr || !caller_.runtime.resolve(*function, stream.device)) return InvalidDeviceFunction;
    const KernelArguments arguments(params.kernelParams, params.extra);
    return enqueue_launch(
        caller_, stream,
        {function, params.gridDim, params.blockDim, params.sharedMemBytes, arguments, kernel.cooperative});
  }

  Error issue(Stream& stream, const work::Memcpy& node) {
    if (node.copy.extent.empty()) return Success;
    // An engine reads a pageable source at once, so the nodes that may fill it have to run first.
    if (node.copy.from.is_pageable() && executable_.writes_host_memory) {
      HIPTAPE_TRY(caller_.engine().wait(caller_, stream));
    }
    Copy copy = node.copy;
    if (!find_again(copy.from, copy.extent) || !find_again(copy.to, copy.extent)) return InvalidValue;
    executable_.writes_host_memory |= copy.to.is_pageable();
    return enqueue(caller_, stream, copy);
  }

  Error issue(Stream& stream, Fill fill) {
    return find_again(fill.to, fill.extent) ? enqueue(caller_, stream, fill) : InvalidValue;
  }

  Error issue(Stream& stream, const HostCall& call) {
    executable_.writes_host_memory = true;
    return enqueue(caller_, stream, call);
  }

  Error issue(Stream& stream, const work::WaitEvent& wait) {
    Event* event = caller_.runtime.events.find(wait.event);
    return event != nullptr ? order_after(caller_, stream, *event) : InvalidHandle;
  }

  Error issue(Stream& stream, const work::RecordEvent& record) {
    Event* event = caller_.runtime.events.find(record.event);
    return event != nullptr ? record_event(caller_, *event, stream) : InvalidHandle;
  }

  Error issue(Stream&, const work::Allocate& work) { return make_live(*work.block, true); }
  Error issue(Stream&, const work::Free& work) { return make_live(*work.block, false); }

  Error issue(Stream& stream, const work::Batch& batch) {
    for (const MemoryOperation& operation : batch.operations) HIPTAPE_TRY(perform(caller_, &stream, operation));
    return Success;
  }

  Error make_live(GraphBlock& block, bool is_live) {
    if (graph_block_at(caller_, block.address).get() != &block) return InvalidValue;
    set_live(caller_, block, is_live);
    return Success;
  }

  // A node's `allocation` says only whether it had one.
  bool find_again(Place& place, const Extent& extent) const {
    const bool was_pageable = place.is_pageable();
    place.allocation = caller_.runtime.memory.locate(place.address).allocation;
    return (was_pageable || !place.is_pageable()) && is_in_bounds(place, extent);
  }

  Caller& caller_;
  Executable& executable_;
};

bool has_cycle(const Graph& graph) {
  bool found = graph.in_order().size() != graph.nodes.size();
  graph.for_each_node([&](const Node& node) {
    const auto* child = std::get_if<work::Child>(&node.work);
    found = found || (child != nullptr && child->graph->in_order().size() != child->graph->nodes.size());
  });
  return found;
}

void list_blocks(Executable& executable) {
  executable.blocks.clear();
  executable.graph->for_each_node([&](const Node& node) {
    if (const auto* work = std::get_if<work::Allocate>(&node.work)) executable.blocks.push_back(work->block);
  });
}

// Null unless the node is of a type that can be disabled.
Node* switchable(const Caller& caller, Handle executable, Handle handle) {
  Node* node = copy_in(caller, executable, handle);
  return node != nullptr && type_of(node->work) <= NodeType::memset ? node : nullptr;
}

Error instantiate(Caller& caller, Handle* output, Handle handle, std::uint64_t flags) {
  Graph* graph = graphs_of(caller).graphs.find(handle);
  if (output == nullptr || graph == nullptr) return InvalidValue;
  if (!graph->executable.expired() && graph->has_memory_nodes()) return NotSupported;
  if (has_cycle(*graph)) return InvalidValue;
  auto executable = std::make_shared<Executable>(Executable{.graph = clone(caller, *graph), .flags = flags});
  executable->graph->for_each_node([&](Node& node) { executable->by_original[node.original] = &node; });
  list_blocks(*executable);
  graph->executable = executable->graph;
  caller.publish(graphs_of(caller).executables, std::move(executable), output);
  return Success;
}

}  // namespace

Error hipGraphInstantiate(Caller& caller, Handle* executable, Handle graph, void*, void*, std::uint64_t) {
  return instantiate(caller, executable, graph, 0);
}

Error hipGraphInstantiateWithFlags(Caller& caller, Handle* executable, Handle graph, std::uint64_t flags) {
  if (flags != 0 && flags != Executable::kAutoFree && flags != kUseNodePriority) return InvalidValue;
  return instantiate(caller, executable, graph, flags);
}

// It takes any one flag, but no two.
Error hipGraphInstantiateWithParams(Caller& caller, Handle* executable, Handle graph, InstantiateParams* params) {
  if (executable == nullptr || graph == Handle::null || params == nullptr) return InvalidValue;
  params->result_out = kInstantiateError;
  if (is_strict(caller) && (std::popcount(params->flags) > 1 || params->flags > kUseNodePriority)) return InvalidValue;
  HIPTAPE_TRY(instantiate(caller, executable, graph, params->flags));
  params->result_out = 0;
  params->errNode_out = Handle::null;
  return params->flags == kUpload ? hipGraphUpload(caller, *executable, params->uploadStream) : Success;
}

Error hipGraphExecGetFlags(Caller& caller, Handle handle, std::uint64_t* flags) {
  const Executable* executable = graphs_of(caller).executables.find(handle);
  return executable != nullptr ? answer(flags, executable->flags) : InvalidValue;
}

Error hipGraphExecDestroy(Caller& caller, Handle handle) {
  const std::shared_ptr<Executable> executable = graphs_of(caller).executables.remove(handle);
  if (!executable) return InvalidValue;
  // A launch that is under way may still use its user objects.
  if (executable->graph->schedule && !executable->graph->user_objects.empty()) {
    for (int device = 0; caller.runtime.has_device(device); ++device) caller.engine().finish(caller, device);
  }
  executable->blocks.clear();
  dispose(caller, executable->graph);
  return Success;
}

Error hipGraphExecUpdate(Caller& caller, Handle handle, Handle graph_handle, Handle* error_node, UpdateResult* result) {
  Executable* executable = graphs_of(caller).executables.find(handle);
  const Graph* graph = graphs_of(caller).graphs.find(graph_handle);
  if (executable == nullptr || graph == nullptr || error_node == nullptr || result == nullptr) return InvalidValue;
  Node* culprit = nullptr;
  *result = compare(caller, *executable->graph, *graph, culprit);
  if (*result != UpdateResult::success) {
    if (culprit != nullptr) caller.reveal(graphs_of(caller).nodes, culprit->shared_from_this(), error_node);
    if (culprit == nullptr) *error_node = Handle::null;
    return GraphExecUpdateFailure;
  }
  update(caller, *executable->graph, *graph);
  list_blocks(*executable);
  release_unused_graph_blocks(caller);
  return Success;
}

Error hipGraphNodeSetEnabled(Caller& caller, Handle executable, Handle handle, std::uint32_t enabled) {
  Node* node = switchable(caller, executable, handle);
  return node != nullptr ? answer(&node->enabled, enabled != 0) : InvalidValue;
}

Error hipGraphNodeGetEnabled(Caller& caller, Handle executable, Handle handle, std::uint32_t* enabled) {
  const Node* node = switchable(caller, executable, handle);
  return node != nullptr ? answer(enabled, node->enabled ? 1U : 0U) : InvalidValue;
}

Error hipGraphUpload(Caller& caller, Handle executable, Handle stream) {
  if (graphs_of(caller).executables.find(executable) == nullptr) return InvalidValue;
  return find_stream(caller, stream) != nullptr ? Success : ContextIsDestroyed;
}

Error hipGraphLaunch(Caller& caller, Handle handle, Handle stream_handle) {
  const std::shared_ptr<Executable> executable = graphs_of(caller).executables.share(handle);
  if (!executable) return InvalidValue;
  Stream* stream = find_stream(caller, stream_handle);
  const Graph& graph = *executable->graph;
  if (stream == nullptr) return graph.nodes.empty() ? Success : ContextIsDestroyed;
  if (stream->capture) {
    if (status_of(*stream) != CaptureStatus::active) return StreamCaptureInvalidated;
    const int depth = stream->capture->graph->depth + 1;
    if (graph.has_memory_nodes() || depth + graph.height() > Graph::kMaxDepth) return StreamCaptureUnsupported;
    return capture_work(caller, *stream, work::Child{clone(caller, graph, depth)});
  }
  const bool frees_first = (executable->flags & Executable::kAutoFree) != 0 || leader_succeeded(caller);
  if (!frees_first && std::ranges::any_of(executable->blocks, &GraphBlock::is_live)) return InvalidValue;
  return Launcher(caller, *executable).run(*executable->graph, *stream);
}

}  // namespace hiptape::calls
