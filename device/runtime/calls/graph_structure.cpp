// Making graphs, and their edges and lists of nodes. Where the real runtime would follow a stale handle, this refuses.
#include <fcntl.h>

#include <algorithm>

#include "device/runtime/calls/handlers.hpp"
#include "device/runtime/capture.hpp"
#include "device/support/file.hpp"
#include "device/support/format.hpp"
#include "device/support/text.hpp"

namespace hiptape::calls {
namespace {

constexpr std::uint32_t kNoDestructorSync = 1;
constexpr std::uint32_t kMoveReferences = 1;

// Answers a question for a list of nodes. A null array asks for its length, and spare places are cleared.
Error list(Caller& caller, const std::vector<Node*>& nodes, Handle* output, std::uint64_t* length) {
  if (length == nullptr) return InvalidValue;
  if (output == nullptr) return answer(length, nodes.size());
  const std::size_t capacity = capacity_at<2>(caller.call);
  const std::size_t count = std::min(capacity, nodes.size());
  if (caller.call.following && *length != count) return InvalidValue;
  reveal(caller, nodes, output, count);
  std::fill(output + count, output + capacity, Handle::null);
  return answer(length, count);
}

// Calls change(from, to) for each edge, if all are `present` or all are not.
Error change_edges(Caller& caller, Handle handle, const Handle* from, const Handle* to, std::uint64_t count,
                   bool present, void (*change)(Node&, Node&)) {
  const Graph* graph = graphs_of(caller).graphs.find(handle);
  if (graph == nullptr || (count > 0 && (from == nullptr || to == nullptr))) return InvalidValue;
  for (std::uint64_t i = 0; i < count; ++i) {
    std::vector<Node*> ends;
    HIPTAPE_TRY(find_nodes(caller, *graph, std::array{from[i], to[i]}.data(), 2, ends));
    if (is_linked(*ends[0], *ends[1]) != present) return InvalidValue;
    change(*ends[0], *ends[1]);
  }
  return Success;
}

std::string dot_label(const Caller& caller, const Node& node) {
  constexpr std::string_view kNames[] = {"empty", "kernel", "memcpy",   "memset", "host", "graph",
                                         "wait",  "record", "allocate", "free",   "batch"};
  static_assert(std::size(kNames) == std::variant_size_v<Work>);
  const auto* kernel = std::get_if<work::Kernel>(&node.work);
  const Function* function = kernel != nullptr ? caller.runtime.program.function_for(kernel->params.func) : nullptr;
  if (function == nullptr) return std::string(kNames[node.work.index()]);
  std::string label;
  for (const char letter : printable(demangle(function->name))) {
    if (letter == '"' || letter == '\\') label += '\\';
    label += letter;
  }
  return label;
}

bool is_valid_count(std::uint32_t count) { return count > 0 && count <= INT32_MAX; }

}  // namespace

Error hipGraphCreate(Caller& caller, Handle* graph, std::uint32_t flags) {
  if (graph == nullptr || flags != 0) return InvalidValue;
  caller.publish(graphs_of(caller).graphs, std::make_shared<Graph>(), graph);
  return Success;
}

Error hipGraphDestroy(Caller& caller, Handle handle) {
  if (handle == Handle::null) return InvalidValue;
  const std::shared_ptr<Graph> graph = graphs_of(caller).graphs.share(handle);
  const auto fills_it = [&](const auto& capture) { return capture->graph == graph; };
  if (!graph || graph->depth > 0 || std::ranges::any_of(caller.runtime.captures, fills_it)) return IllegalState;
  dispose(caller, graph);
  return Success;
}

Error hipGraphClone(Caller& caller, Handle* copy, Handle handle) {
  const Graph* graph = graphs_of(caller).graphs.find(handle);
  if (copy == nullptr || graph == nullptr) return InvalidValue;
  if (graph->has_memory_nodes()) return NotSupported;
  caller.publish(graphs_of(caller).graphs, clone(caller, *graph), copy);
  return Success;
}

Error hipGraphNodeFindInClone(Caller& caller, Handle* output, Handle original_handle, Handle graph_handle) {
  const Node* original = graphs_of(caller).nodes.find(original_handle);
  Graph* graph = graphs_of(caller).graphs.find(graph_handle);
  if (output == nullptr || original == nullptr || graph == nullptr) return InvalidValue;
  const std::shared_ptr<Node> copy = graph->copy_of(*original);
  if (!copy) return InvalidValue;
  caller.reveal(graphs_of(caller).nodes, copy, output);
  return Success;
}

Error hipGraphDestroyNode(Caller& caller, Handle handle) {
  const std::shared_ptr<Node> node = graphs_of(caller).nodes.share(handle);
  if (!node) return InvalidValue;
  if (type_of(node->work) == NodeType::allocate || type_of(node->work) == NodeType::free) return NotSupported;
  take_out(*node);
  graphs_of(caller).nodes.remove(handle);
  dispose(caller, std::exchange(node->work, {}));
  return Success;
}

Error hipGraphAddDependencies(Caller& caller, Handle graph, const Handle* from, const Handle* to, std::uint64_t count) {
  return change_edges(caller, graph, from, to, count, false, link);
}

Error hipGraphRemoveDependencies(Caller& caller, Handle graph, const Handle* from, const Handle* to,
                                 std::uint64_t count) {
  return change_edges(caller, graph, from, to, count, true, unlink);
}

Error hipGraphGetNodes(Caller& caller, Handle handle, Handle* nodes, std::uint64_t* length) {
  const Graph* graph = graphs_of(caller).graphs.find(handle);
  if (graph == nullptr) return InvalidValue;
  const std::vector<Node*> order = graph->in_order();
  return order.size() == graph->nodes.size() ? list(caller, order, nodes, length) : InvalidValue;
}

Error hipGraphGetRootNodes(Caller& caller, Handle handle, Handle* nodes, std::uint64_t* length) {
  const Graph* graph = graphs_of(caller).graphs.find(handle);
  if (graph == nullptr) return InvalidValue;
  std::vector<Node*> roots = graph->in_order();
  std::erase_if(roots, [](const Node* node) { return !node->dependencies.empty(); });
  return list(caller, roots, nodes, length);
}

Error hipGraphNodeGetDependencies(Caller& caller, Handle handle, Handle* nodes, std::uint64_t* length) {
  const Node* node = graphs_of(caller).nodes.find(handle);
  return node != nullptr ? list(caller, ends_of(node->dependencies), nodes, length) : InvalidValue;
}

Error hipGraphNodeGetDependentNodes(Caller& caller, Handle handle, Handle* nodes, std::uint64_t* length) {
  const Node* node = graphs_of(caller).nodes.find(handle);
  return node != nullptr ? list(caller, ends_of(node->dependents), nodes, length) : InvalidValue;
}

Error hipGraphGetEdges(Caller& caller, Handle handle, Handle* from, Handle* to, std::uint64_t* length) {
  const Graph* graph = graphs_of(caller).graphs.find(handle);
  if (graph == nullptr || length == nullptr || (from == nullptr) != (to == nullptr)) return InvalidValue;
  std::vector<std::pair<std::shared_ptr<Node>, std::shared_ptr<Node>>> edges;
  for (const auto& node : graph->nodes) {
    for (Node* dependent : ends_of(node->dependents)) edges.emplace_back(node, dependent->shared_from_this());
  }
  if (from == nullptr) return answer(length, edges.size());
  const std::size_t capacity = capacity_at<3>(caller.call);
  const std::size_t count = std::min(capacity, edges.size());
  if (caller.call.following && *length != count) return InvalidValue;
  for (std::size_t i = 0; i < count; ++i) {
    caller.reveal(graphs_of(caller).nodes, edges[i].first, &from[i]);
    caller.reveal(graphs_of(caller).nodes, edges[i].second, &to[i]);
  }
  for (Handle* ends : {from, to}) std::fill(ends + count, ends + capacity, Handle::null);
  return answer(length, count);
}

Error hipGraphNodeGetType(Caller& caller, Handle handle, int* type) {
  const Node* node = graphs_of(caller).nodes.find(handle);
  if (node == nullptr) return InvalidValue;
  return answer(type, static_cast<int>(type_of(node->work)) + (caller.runtime.is_before(5, 3) ? 1 : 0));
}

// The layout is hiptape's own, whatever the flags.
Error hipGraphDebugDotPrint(Caller& caller, Handle handle, const char* path, std::uint32_t) try {
  const Graph* graph = graphs_of(caller).graphs.find(handle);
  if (graph == nullptr || path == nullptr) return InvalidValue;
  if (caller.engine().follows_real_runtime()) return Success;
  std::string text = "digraph dot {\n";
  graph->for_each_node([&](const Node& node) {
    text += formatted("  n{} [label=\"{}\"];\n", node.serial, dot_label(caller, node));
    for (const Node* end : ends_of(node.dependents)) text += formatted("  n{} -> n{};\n", node.serial, end->serial);
  });
  File(path, O_WRONLY | O_CREAT | O_TRUNC).write(text_bytes(text + "}\n"));
  return Success;
} catch (const Failure&) {
  return OperatingSystem;
}

Error hipUserObjectCreate(Caller& caller, Handle* handle, void* data, HostFunction destructor, std::uint32_t count,
                          std::uint32_t flags) {
  if (handle == nullptr || destructor == nullptr || !is_valid_count(count) || flags != kNoDestructorSync) {
    return InvalidValue;
  }
  const UserObject object{.destructor = {.host_function = destructor, .user_data = data}, .references = count};
  caller.publish(graphs_of(caller).user_objects, std::make_shared<UserObject>(object), handle);
  return Success;
}

// These four pass over an object that has gone.
Error hipUserObjectRetain(Caller& caller, Handle handle, std::uint32_t count) {
  UserObject* object = graphs_of(caller).user_objects.find(handle);
  if (handle == Handle::null || !is_valid_count(count)) return InvalidValue;
  if (object != nullptr) object->references += count;
  return Success;
}

Error hipUserObjectRelease(Caller& caller, Handle handle, std::uint32_t count) {
  UserObject* object = graphs_of(caller).user_objects.find(handle);
  if (handle == Handle::null || !is_valid_count(count)) return InvalidValue;
  if (object != nullptr && count <= object->references) release(caller, *object, count);
  return Success;
}

Error hipGraphRetainUserObject(Caller& caller, Handle graph_handle, Handle handle, std::uint32_t count,
                               std::uint32_t flags) {
  Graph* graph = graphs_of(caller).graphs.find(graph_handle);
  const std::shared_ptr<UserObject> object = graphs_of(caller).user_objects.share(handle);
  if (graph == nullptr || handle == Handle::null || !is_valid_count(count) || flags > kMoveReferences)
    return InvalidValue;
  if (!object) return Success;
  if (flags != kMoveReferences) object->references += count;
  graph->user_objects.emplace_back(object, count);
  return Success;
}

Error hipGraphReleaseUserObject(Caller& caller, Handle graph_handle, Handle handle, std::uint32_t count) {
  Graph* graph = graphs_of(caller).graphs.find(graph_handle);
  UserObject* object = graphs_of(caller).user_objects.find(handle);
  if (graph == nullptr || handle == Handle::null || !is_valid_count(count)) return InvalidValue;
  if (object == nullptr) return Success;
  std::uint64_t released = 0;
  for (auto& [held, references] : graph->user_objects) {
    const std::uint64_t taken = held.get() == object ? std::min(references, count - released) : 0;
    references -= taken;
    released += taken;
  }
  release(caller, *object, released);
  return Success;
}

}  // namespace hiptape::calls
