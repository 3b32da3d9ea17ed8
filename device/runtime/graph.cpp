#include "device/runtime/graph.hpp"

#include <algorithm>

#include "device/runtime/schedule.hpp"

namespace hiptape {
namespace {

CopyKind direction_of(const Copy& copy) {
  if (copy.from.is_on_host()) return copy.to.is_on_host() ? CopyKind::host_to_host : CopyKind::host_to_device;
  return copy.to.is_on_host() ? CopyKind::device_to_host : CopyKind::device_to_device;
}

PitchedPointer pitched_pointer(const Place& place, const Extent& extent) {
  if (place.pitch == 0) return {place.address, extent.width, extent.width, 1};
  return {place.address, place.pitch, extent.width, place.slice / place.pitch};
}

// Searches from the end that has fewer edges.
std::optional<std::uint64_t> edge_between(const Node& from, const Node& to) {
  const bool forwards = from.dependents.size() <= to.dependencies.size();
  for (const auto& [number, end] : forwards ? from.dependents : to.dependencies) {
    if (end == (forwards ? &to : &from)) return number;
  }
  return std::nullopt;
}

void take_apart(Caller& caller, Graph& graph) {
  graphs_of(caller).graphs.remove(graph.handle);
  if (graph.schedule) graph.schedule->close(caller);
  for (const auto& node : std::exchange(graph.nodes, {})) {
    graphs_of(caller).nodes.remove(node->handle);
    node->graph = nullptr;
    const Work work = std::exchange(node->work, {});
    if (const auto* child = std::get_if<work::Child>(&work)) take_apart(caller, *child->graph);
  }
  for (const auto& [object, count] : std::exchange(graph.user_objects, {})) release(caller, *object, count);
}

}  // namespace

struct work::Kernel::Arguments {
  std::vector<std::byte> block;
  std::size_t size = 0;
  std::vector<void*> pointers;  // To each argument, or else the words of `extra`.
};

work::Kernel::Kernel(const Launch& launch) : cooperative(launch.cooperative) {
  const Function& function = *launch.function;
  const Address key = function.host_key != 0 ? function.host_key : to_word(function.handle);
  params = {launch.block, nullptr, key, launch.grid, nullptr, static_cast<std::uint32_t>(launch.shared_bytes)};

  const auto copy = std::make_shared<Arguments>();
  copy->size = launch.arguments.packed_size(*function.kernel);
  copy->block.resize(copy->size);
  launch.arguments.pack(*function.kernel, copy->block.data());
  if (launch.arguments.has_extra()) {
    copy->pointers = {pointer_to(1), copy->block.data(), pointer_to(2), &copy->size, pointer_to(3)};
    params.extra = copy->pointers.data();
  } else {
    for (const KernelArgument& argument : function.kernel->arguments) {
      copy->pointers.push_back(copy->block.data() + argument.offset);
    }
    params.kernelParams = copy->pointers.data();
  }
  arguments = copy;
}

work::Memcpy::Memcpy(const Copy& checked) : copy(checked), params{} {
  params.srcPtr = pitched_pointer(copy.from, copy.extent);
  params.dstPtr = pitched_pointer(copy.to, copy.extent);
  params.extent = copy.extent;
  params.kind = direction_of(copy);
}

NodeType type_of(const Work& work) {
  using enum NodeType;
  constexpr NodeType kTypes[] = {empty,        kernel,   memcpy, memset,           host, graph, wait_event,
                                 record_event, allocate, free,   memory_operations};
  static_assert(std::size(kTypes) == std::variant_size_v<Work>);
  return kTypes[work.index()];
}

std::vector<Node*> ends_of(const Edges& edges) {
  std::vector<Node*> ends;
  ends.reserve(edges.size());
  for (const auto& [number, end] : edges) ends.push_back(end);
  return ends;
}

// Breadth first, as the real runtime's.
std::vector<Node*> Graph::in_order() const {
  std::vector<Node*> order;
  order.reserve(nodes.size());
  for (const auto& node : nodes) {
    if (node->dependencies.empty()) order.push_back(node.get());
  }
  std::unordered_map<const Node*, std::size_t> arrivals;
  for (std::size_t i = 0; i < order.size(); ++i) {
    for (const auto& [number, next] : order[i]->dependents) {
      if (next->dependencies.size() == 1 || ++arrivals[next] == next->dependencies.size()) order.push_back(next);
    }
  }
  return order;
}

int Graph::height() const {
  int deepest = depth;
  for_each_node([&](const Node& node) {
    if (const auto* child = std::get_if<work::Child>(&node.work)) deepest = std::max(deepest, child->graph->depth);
  });
  return deepest - depth;
}

bool Graph::has_memory_nodes() const {
  return std::ranges::any_of(nodes, [](const auto& node) {
    return type_of(node->work) == NodeType::allocate || type_of(node->work) == NodeType::free;
  });
}

std::shared_ptr<Node> Graph::copy_of(const Node& original) {
  if (by_original_.empty()) {
    for (const auto& node : nodes) by_original_[node->original] = node;
  }
  const auto found = by_original_.find(original.serial);
  std::shared_ptr<Node> copy = found != by_original_.end() ? found->second.lock() : nullptr;
  return copy && copy->graph == this ? copy : nullptr;
}

bool is_linked(const Node& from, const Node& to) { return edge_between(from, to).has_value(); }

void link(Node& from, Node& to) {
  const std::uint64_t number = ++to.graph->edge_count;
  from.dependents.emplace_hint(from.dependents.end(), number, &to);
  to.dependencies.emplace_hint(to.dependencies.end(), number, &from);
}

void unlink(Node& from, Node& to) {
  const std::uint64_t number = *edge_between(from, to);
  from.dependents.erase(number);
  to.dependencies.erase(number);
}

void take_out(Node& node) {
  for (const auto& [number, end] : std::exchange(node.dependencies, {})) end->dependents.erase(number);
  for (const auto& [number, end] : std::exchange(node.dependents, {})) end->dependencies.erase(number);
  std::exchange(node.graph, nullptr)->nodes.erase(node.place);
}

Node& add_node(Caller& caller, Graph& graph, Work work, std::span<Node* const> dependencies) {
  if (const auto* free = std::get_if<work::Free>(&work)) graph.freed_blocks.insert(free->block.get());
  Node& node = *graph.nodes.emplace_back(std::make_shared<Node>());
  node.place = std::prev(graph.nodes.end());
  node.graph = &graph;
  node.serial = ++graphs_of(caller).node_count;
  node.work = std::move(work);
  for (Node* dependency : dependencies) link(*dependency, node);
  return node;
}

Error find_nodes(const Caller& caller, const Graph& graph, const Handle* handles, std::size_t count,
                 std::vector<Node*>& nodes) {
  if (count > graph.nodes.size() || (count > 0 && handles == nullptr)) return Error::InvalidValue;
  for (const Handle handle : std::span(handles, count)) {
    Node* node = graphs_of(caller).nodes.find(handle);
    if (node == nullptr || node->graph != &graph) return Error::InvalidValue;
    nodes.push_back(node);
  }
  return std::set(nodes.begin(), nodes.end()).size() == nodes.size() ? Error::Success : Error::InvalidValue;
}

std::shared_ptr<Graph> clone(Caller& caller, const Graph& graph, int depth) {
  auto copy = std::make_shared<Graph>();
  copy->depth = depth;
  std::unordered_map<const Node*, Node*> copies;
  for (const auto& node : graph.nodes) {
    Node& added = add_node(caller, *copy, node->work, {});
    added.original = node->serial;
    if (auto* child = std::get_if<work::Child>(&added.work)) child->graph = clone(caller, *child->graph, depth + 1);
    copies[node.get()] = &added;
  }
  for (const auto& node : graph.nodes) {
    Node* added = copies.at(node.get());
    for (const auto& [number, end] : node->dependencies) {
      Node* other = copies.at(end);
      added->dependencies.emplace(number, other);
      other->dependents.emplace(number, added);
    }
  }
  copy->edge_count = graph.edge_count;
  copy->user_objects = graph.user_objects;
  for (const auto& [object, count] : copy->user_objects) object->references += count;
  return copy;
}

// Another runtime may list the nodes in another order. Those that the program already knows keep their places in it.
void reveal(Caller& caller, std::vector<Node*> nodes, Handle* output, std::size_t count) {
  std::set<Handle> settled;
  if (caller.call.following) {
    const std::set<Handle> listed(output, output + count);
    std::erase_if(nodes, [&](const Node* node) {
      return node->handle != Handle::null && listed.contains(node->handle) && settled.insert(node->handle).second;
    });
  }
  auto next = nodes.begin();
  for (Handle& slot : std::span(output, count)) {
    if (settled.contains(slot) || next == nodes.end()) continue;
    caller.reveal(graphs_of(caller).nodes, (*next++)->shared_from_this(), &slot);
  }
}

void dispose(Caller& caller, Work work) {
  if (const auto* child = std::get_if<work::Child>(&work)) return dispose(caller, child->graph);
  work = {};
  release_unused_graph_blocks(caller);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the caller's own reference may be the registry's.
void dispose(Caller& caller, std::shared_ptr<Graph> graph) {
  take_apart(caller, *graph);
  release_unused_graph_blocks(caller);
}

void release(Caller& caller, UserObject& object, std::uint64_t count) {
  if (object.references == 0) return;
  object.references -= std::min(count, object.references);
  if (object.references > 0) return;
  const HostCall destructor = object.destructor;
  graphs_of(caller).user_objects.remove(object.handle);
  if (caller.engine().follows_real_runtime()) return;
  caller.lock.unlock();
  destructor.host_function(destructor.user_data);
  caller.lock.lock();
}

}  // namespace hiptape
