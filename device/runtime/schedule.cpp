#include "device/runtime/schedule.hpp"

#include <algorithm>

#include "device/runtime/queueing.hpp"

namespace hiptape {

// A step offers its lane to its dependents, and with it the lanes that ended at or before it. So a chain stays on one
// lane, and a graph that forks and joins again and again needs only as many as it is wide.
Schedule::Schedule(const Graph& graph) {
  struct Offer {
    std::vector<std::size_t> lanes;
    std::size_t takers_left;
  };
  const std::vector<Node*> order = graph.in_order();
  const auto roots = std::ranges::count_if(order, [](const Node* node) { return node->dependencies.empty(); });
  std::vector<Offer> offers{{{0}, static_cast<std::size_t>(roots)}};
  std::unordered_map<const Node*, std::size_t> step_of;
  steps_.emplace_back();

  const auto add_step = [&](Node* node, std::size_t lane, std::span<const std::size_t> earlier) {
    Step step{node, lane};
    for (const std::size_t index : earlier) {
      if (steps_[index].lane == lane) continue;
      step.awaited.push_back(index);
      if (!steps_[index].done) steps_[index].done = std::make_unique<Event>();
    }
    steps_.push_back(std::move(step));
  };

  std::vector<std::size_t> leaves;
  for (Node* node : order) {
    std::vector<std::size_t> earlier;
    earlier.reserve(node->dependencies.size());
    for (const auto& [number, dependency] : node->dependencies) earlier.push_back(step_of.at(dependency));
    if (earlier.empty()) earlier.push_back(0);

    const auto giver = std::ranges::find_if(earlier, [&](std::size_t index) { return !offers[index].lanes.empty(); });
    const std::size_t lane = giver != earlier.end() ? offers[*giver].lanes.back() : lane_count_++;
    if (giver != earlier.end()) offers[*giver].lanes.pop_back();
    Offer offer{{}, node->dependents.size()};
    for (const std::size_t index : earlier) {
      if (--offers[index].takers_left > 0) continue;
      std::vector<std::size_t> lanes = std::exchange(offers[index].lanes, {});
      if (offer.lanes.empty()) offer.lanes.swap(lanes);  // Behind a wide join, each step passes on all its lanes.
      offer.lanes.insert(offer.lanes.end(), lanes.begin(), lanes.end());
    }
    offer.lanes.push_back(lane);
    offers.push_back(std::move(offer));

    step_of[node] = steps_.size();
    if (node->dependents.empty()) leaves.push_back(steps_.size());
    add_step(node, lane, earlier);
  }
  add_step(nullptr, 0, leaves);
}

Error Schedule::open(Caller& caller, int device) {
  close(caller);
  while (side_lanes_.size() + 1 < lane_count_) {
    side_lanes_.push_back(std::make_unique<Stream>(Stream{.device = device, .flags = Stream::kNonBlocking}));
    HIPTAPE_TRY(caller.engine().open(*side_lanes_.back()));
  }
  for (const Step& step : steps_) {
    if (!step.done) continue;
    *step.done = {.device = device, .flags = Event::kDisableTiming};
    HIPTAPE_TRY(caller.engine().open(*step.done));
  }
  device_ = device;
  return Error::Success;
}

void Schedule::close(Caller& caller) {
  for (const auto& lane : std::exchange(side_lanes_, {})) close_stream(caller, *lane);
  for (const Step& step : steps_) {
    if (step.done && step.done->recorded) close_event(caller, *step.done);
  }
  device_ = -1;
}

Error Schedule::run(Caller& caller, Stream& stream, const Issuer& issue) {
  if (device_ != stream.device) HIPTAPE_TRY(open(caller, stream.device));
  for (const Step& step : steps_) {
    Stream& lane = step.lane == 0 ? stream : *side_lanes_[step.lane - 1];
    for (const std::size_t index : step.awaited) HIPTAPE_TRY(order_after(caller, lane, *steps_[index].done));
    if (step.node != nullptr && step.node->enabled) HIPTAPE_TRY(issue(*step.node, lane));
    if (step.done) HIPTAPE_TRY(record_event(caller, *step.done, lane));
  }
  return Error::Success;
}

}  // namespace hiptape
