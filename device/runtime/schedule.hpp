#pragma once

#include "device/runtime/graph.hpp"

namespace hiptape {

// How a graph's nodes are spread over streams, so that each waits for its dependencies and for nothing else. Engines
// and observers thus see a launch as ordinary work, in its true order.
struct Schedule {
  using Issuer = std::function<Error(Node&, Stream&)>;

  explicit Schedule(const Graph& graph);

  // Hands each node to `issue` with its stream. The graph starts after the work of `stream`, which then waits for it.
  Error run(Caller& caller, Stream& stream, const Issuer& issue);
  void close(Caller& caller);

 private:
  // Lane 0 is the stream of the launch. The first step stands for the graph's start, and the last for its end.
  struct Step {
    Node* node = nullptr;
    std::size_t lane = 0;
    std::vector<std::size_t> awaited = {};  // Steps on other lanes.
    std::unique_ptr<Event> done = {};       // If another lane waits for it.
  };

  Error open(Caller& caller, int device);

  std::vector<Step> steps_;
  std::size_t lane_count_ = 1;
  std::vector<std::unique_ptr<Stream>> side_lanes_;
  int device_ = -1;  // Where the lanes and events are open.
};

}  // namespace hiptape
