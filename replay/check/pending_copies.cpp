#include "replay/check/pending_copies.hpp"

#include <algorithm>
#include <functional>

namespace hiptape {
namespace {

constexpr std::size_t kMaxUses = 64;  // Of one allocation; older ones may make way.

bool is_pending(const PendingCopies::Use& use) { return !use.stretch->is_finished; }

void seal_into(PendingCopies::Point& point, const std::shared_ptr<PendingCopies::Stretch>& stretch) {
  stretch->is_sealed = true;
  if (!stretch->is_finished) point.push_back(stretch);
}

}  // namespace

// A chain of them may be too long for recursion.
PendingCopies::Stretch::~Stretch() {
  while (!earlier.empty()) {
    const std::shared_ptr<Stretch> last = std::move(earlier.back());
    earlier.pop_back();
    if (last.use_count() == 1) std::ranges::move(std::exchange(last->earlier, {}), std::back_inserter(earlier));
  }
}

const std::shared_ptr<PendingCopies::Stretch>& PendingCopies::open(const Stream& stream) {
  std::shared_ptr<Stretch>& last = streams_[&stream];
  if (last && !last->is_sealed) return last;
  const std::shared_ptr<Stretch> before = std::exchange(last, std::make_shared<Stretch>());
  last->device = stream.device;
  if (before) seal_into(last->earlier, before);
  return last;
}

void PendingCopies::add(const Stream& stream, const Allocation& allocation, AddressRange memory, const Site& site) {
  Uses& uses = uses_[allocation.address];
  uses.end = allocation.address + allocation.size;
  // Making room for many at once keeps the cost of each low.
  if (uses.list.size() == uses.list.capacity()) {
    std::erase_if(uses.list, std::not_fn(is_pending));
    if (uses.list.size() > kMaxUses) uses.list.erase(uses.list.begin(), uses.list.end() - kMaxUses);
    uses.list.reserve(2 * uses.list.size());
  }
  uses.list.push_back({memory, &site, open(stream)});
}

std::optional<std::pair<Address, PendingCopies::Use>> PendingCopies::take(AddressRange memory) {
  const auto is_hit = [&](const Use& use) {
    return is_pending(use) && use.memory.begin < memory.end && memory.begin < use.memory.end;
  };
  for (auto entry = uses_.lower_bound(memory.end); entry != uses_.begin();) {
    if ((--entry)->second.end <= memory.begin) break;
    const auto use = std::ranges::find_if(entry->second.list, is_hit);
    if (use == entry->second.list.end()) continue;
    std::pair found(entry->first, *use);
    uses_.erase(entry);
    return found;
  }
  return std::nullopt;
}

void PendingCopies::record(const Event& event, const Stream& stream) {
  Point point;
  cover(point, stream);
  if (point.empty()) return close(event);
  events_[&event] = point.front();
}

void PendingCopies::add_gate(const Stream& stream, const Event& gate) {
  events_[&gate] = std::make_shared<Stretch>();
  order(stream, gate);
}

void PendingCopies::open_gate(const Event& gate, const Stream& stream) {
  const auto awaited = events_.find(&gate);
  awaited != events_.end() ? cover(awaited->second->earlier, stream) : record(gate, stream);
}

void PendingCopies::cover(Point& point, const Stream& stream) {
  if (const auto found = streams_.find(&stream); found != streams_.end()) seal_into(point, found->second);
}

void PendingCopies::cover(Point& point, const Event& event) {
  if (const auto found = events_.find(&event); found != events_.end()) seal_into(point, found->second);
}

void PendingCopies::cover(Point& point, int device) {
  std::erase_if(streams_, [](const auto& entry) { return entry.second->is_finished; });
  for (const auto& [stream, last] : streams_) {
    if (last->device == device) seal_into(point, last);
  }
}

void PendingCopies::finish(Point point) {
  while (!point.empty()) {
    const std::shared_ptr<Stretch> last = std::move(point.back());
    point.pop_back();
    last->is_finished = true;
    std::ranges::move(std::exchange(last->earlier, {}), std::back_inserter(point));
  }
}

}  // namespace hiptape
