// From a node's parameters to its work, and the three places that such work can go.
#pragma once

#include "device/runtime/calls/handlers.hpp"
#include "device/runtime/capture.hpp"

namespace hiptape::calls {

// A node's work, or why its parameters are refused.
struct Described {
  // NOLINTBEGIN(google-explicit-constructor)
  Described(Error refusal) : error(refusal) {}
  Described(Work checked) : work(std::move(checked)) {}
  // NOLINTEND(google-explicit-constructor)

  Error error = Success;
  Work work;
};

// The work that `call` would enqueue on the default stream. So a node has the checks of the call that it stands for.
Described drafted(Caller& caller, const std::function<Error()>& call);

Described describe(Caller& caller, const KernelNodeParams* params);
Described describe(Caller& caller, const Memcpy3DParams* params);
Described describe(Caller& caller, const DriverCopy3D* params);
Described describe(Caller& caller, const MemsetParams* params);
Described describe(Caller& caller, const DriverMemsetParams* params);
Described describe(Caller& caller, const HostNodeParams* params);
Described describe(Caller& caller, const BatchNodeParams* params);
Described describe(Caller& caller, const NodeParams* params);  // Of any type but an allocation.
Described describe_copy(Caller& caller, Address to, Address from, std::uint64_t size, CopyKind kind);
Described describe_copy_to(Caller& caller, Address symbol, Address from, std::uint64_t size, std::uint64_t offset,
                           CopyKind kind);
Described describe_copy_from(Caller& caller, Address to, Address symbol, std::uint64_t size, std::uint64_t offset,
                             CopyKind kind);
Described describe_child(Caller& caller, Handle graph);  // The graph itself: whoever keeps the work copies it.
Described describe_free(Caller& caller, Address pointer);

template <class EventWork>
Described describe_event(Caller& caller, Handle event) {
  if (caller.runtime.events.find(event) == nullptr) return InvalidValue;
  return Work(EventWork{event});
}

// Where a new node goes.
struct Placement {
  Handle* node;
  Handle graph;
  const Handle* dependencies;
  std::uint64_t count;
};

Error add(Caller& caller, const Placement& placement, Described described);
Error add_allocation(Caller& caller, const Placement& placement, AllocNodeParams* params);
Error change(Caller& caller, Handle node, Described described);
Error change(Caller& caller, Handle executable, Handle node, Described described);

// The executable graph's copy of a node; null if it has none.
Node* copy_in(const Caller& caller, Handle executable, Handle node);

// Whether `executable` can take its work from `graph`. If not, `culprit` may say which node of that is in the way.
UpdateResult compare(const Caller& caller, const Graph& executable, const Graph& graph, Node*& culprit);
void update(Caller& caller, Graph& executable, const Graph& graph);

}  // namespace hiptape::calls
