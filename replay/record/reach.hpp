#pragma once

#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "device/runtime/objects.hpp"
#include "replay/format/record.hpp"

namespace hiptape {

// Which allocations hold pointers to which, so that a launch leads to all the host-visible memory that its kernel
// could write. Allocations go by their serial numbers.
class Reach {
 public:
  using Node = std::uint64_t;
  static constexpr Node kVariables = 0;  // All of the program's device variables.

  static Node node_of(const Allocation& allocation) {
    return allocation.is_variable && !allocation.is_host_visible() ? kVariables : allocation.serial;
  }
  static std::optional<Node> node_at(const Place& place) {
    return place.is_pageable() ? std::nullopt : std::optional(node_of(*place.allocation));
  }

  bool empty() const { return edges_.empty(); }

  // A kernel that was given both ends may have stored the pointer. That is a guess, and only the lane that launched
  // it follows it: threads that share a table should not seem to share their buffers.
  void add(Node from, Node to, std::optional<LaneId> guessed_by = std::nullopt) {
    if (from == to) return;
    const auto [edge, is_new] = edges_[from].try_emplace(to, guessed_by);
    if (!is_new && edge->second != guessed_by) edge->second.reset();
    sources_[to].insert(from);
  }

  // `to` has received a copy of bytes of `from`.
  void inherit(Node to, Node from) {
    if (const auto found = edges_.find(from); found != edges_.end() && to != from) {
      for (const auto& [target, guessed_by] : found->second) add(to, target, guessed_by);
    }
  }

  void remove(Node node) {
    if (edges_.empty()) return;
    if (const auto outgoing = edges_.extract(node)) {
      for (const auto& edge : outgoing.mapped()) unlink(sources_, edge.first, node);
    }
    if (const auto incoming = sources_.extract(node)) {
      for (const Node source : incoming.mapped()) unlink(edges_, source, node);
    }
  }

  template <class Visitor>
  void for_each_successor(Node node, LaneId lane, Visitor visit) const {
    const auto found = edges_.find(node);
    if (found == edges_.end()) return;
    for (const auto& [to, guessed_by] : found->second) {
      if (guessed_by.value_or(lane) == lane) visit(to);
    }
  }

 private:
  static void unlink(auto& lists, Node owner, Node member) {
    const auto list = lists.find(owner);
    list->second.erase(member);
    if (list->second.empty()) lists.erase(list);
  }

  std::unordered_map<Node, std::unordered_map<Node, std::optional<LaneId>>> edges_;
  std::unordered_map<Node, std::unordered_set<Node>> sources_;
};

}  // namespace hiptape
