// Graphs as data: their nodes, the work of each, and the executable copies.
#pragma once

#include <list>
#include <unordered_set>
#include <variant>

#include "device/runtime/pools.hpp"

namespace hiptape {

struct Graph;
struct Schedule;

// The work of each type of node. It names memory by address and all else by handle, since either may go before a
// launch.
namespace work {

struct Empty {};

struct Kernel {
  struct Arguments;

  // Copies the launch's arguments.
  explicit Kernel(const Launch& launch);

  KernelNodeParams params;  // Its pointers lead into `arguments`.
  std::shared_ptr<const Arguments> arguments;
  bool cooperative = false;
  std::int32_t priority = 0;
  KernelNodeAttribute last_attribute = {};  // The last that was set.
  AccessPolicyWindow window = {};
};

struct Memcpy {
  explicit Memcpy(const Copy& checked);

  Copy copy;
  Memcpy3DParams params;
  std::shared_ptr<const DriverCopy3D> driver_params;  // If it was given in that style.
};

struct Child {
  std::shared_ptr<Graph> graph;
};

struct WaitEvent {
  Handle event;
};

struct RecordEvent {
  Handle event;
};

struct Allocate {
  std::shared_ptr<GraphBlock> block;
  PoolProperties properties;
  std::vector<AccessDescription> access = {};
};

struct Free {
  std::shared_ptr<GraphBlock> block;
};

struct Batch {
  Handle context;
  std::vector<MemoryOperation> operations;
};

}  // namespace work

using Work = std::variant<work::Empty, work::Kernel, work::Memcpy, Fill, HostCall, work::Child, work::WaitEvent,
                          work::RecordEvent, work::Allocate, work::Free, work::Batch>;

NodeType type_of(const Work& work);

struct Node;

// The nodes at the other ends of one node's edges, by the edges' numbers. Those count up as edges are made.
using Edges = std::map<std::uint64_t, Node*>;

std::vector<Node*> ends_of(const Edges& edges);

// Graphs and nodes get their handles when the program first sees them, since only then does another runtime show its
// own.
struct Node : std::enable_shared_from_this<Node> {
  Handle handle = Handle::null;
  Graph* graph = nullptr;  // Null once it has been taken out.
  std::uint64_t serial = 0;
  std::uint64_t original = 0;  // The serial of the node that this is a copy of.
  Work work;
  bool enabled = true;
  Edges dependencies, dependents;
  std::list<std::shared_ptr<Node>>::iterator place;  // In its graph.
};

struct UserObject {
  Handle handle = Handle::null;
  HostCall destructor;
  std::uint64_t references;  // The program's and the graphs'.
};

struct Graph : std::enable_shared_from_this<Graph> {
  // Child graphs nest no deeper than this.
  static constexpr int kMaxDepth = 64;

  Handle handle = Handle::null;
  int depth = 0;  // How many graphs it lies in.
  std::list<std::shared_ptr<Node>> nodes;
  std::uint64_t edge_count = 0;
  std::unordered_set<const GraphBlock*> freed_blocks;                               // By its nodes.
  std::vector<std::pair<std::shared_ptr<UserObject>, std::uint64_t>> user_objects;  // And its references to each.
  std::weak_ptr<Graph> executable;                                                  // The last that was made from it.
  std::shared_ptr<Schedule> schedule;  // Of an executable one, once it has been launched.

  // Each node after its dependencies. Those in or behind a cycle are missing.
  std::vector<Node*> in_order() const;
  int height() const;  // How many graphs deep its children go.

  // Its nodes, and those of its children.
  template <class Visitor>
  void for_each_node(const Visitor& visit) const {
    for (const auto& node : nodes) {
      visit(*node);
      if (const auto* child = std::get_if<work::Child>(&node->work)) child->graph->for_each_node(visit);
    }
  }

  bool has_memory_nodes() const;
  // The node that was cloned from `original`; null if there is none.
  std::shared_ptr<Node> copy_of(const Node& original);

 private:
  std::unordered_map<std::uint64_t, std::weak_ptr<Node>> by_original_;  // Once that has been asked.
};

struct Executable {
  static constexpr std::uint64_t kAutoFree = 1;

  Handle handle = Handle::null;
  std::shared_ptr<Graph> graph;
  std::uint64_t flags = 0;
  std::unordered_map<std::uint64_t, Node*> by_original = {};
  std::vector<std::shared_ptr<GraphBlock>> blocks = {};  // Those that it allocates.
  bool writes_host_memory = false;                       // A launch has, in a way that no engine orders.
};

struct Graphs {
  Registry<Graph> graphs;
  Registry<Node> nodes;
  Registry<Executable> executables;
  Registry<UserObject> user_objects;
  std::uint64_t node_count = 0, capture_count = 0;
};

inline Graphs& graphs_of(const Caller& caller) { return *caller.runtime.graphs; }

bool is_linked(const Node& from, const Node& to);
void link(Node& from, Node& to);
void unlink(Node& from, Node& to);
Node& add_node(Caller& caller, Graph& graph, Work work, std::span<Node* const> dependencies);

// Leaves its work to the caller to dispose of.
void take_out(Node& node);
// Fails unless each handle names another node of `graph`.
Error find_nodes(const Caller& caller, const Graph& graph, const Handle* handles, std::size_t count,
                 std::vector<Node*>& nodes);

// A deep copy, which will lie in `depth` other graphs.
std::shared_ptr<Graph> clone(Caller& caller, const Graph& graph, int depth = 0);

// Gives the program the handles of the first `count` nodes.
void reveal(Caller& caller, std::vector<Node*> nodes, Handle* output, std::size_t count);

// These take back handles and references. The program's destructors may run, without the lock.
void dispose(Caller& caller, Work work);
void dispose(Caller& caller, std::shared_ptr<Graph> graph);
void release(Caller& caller, UserObject& object, std::uint64_t count);

}  // namespace hiptape
