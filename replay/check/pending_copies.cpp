#include "replay/check/pending_copies.hpp"

#include <algorithm>
#include <functional>

namespace hiptape {
namespace {

constexpr std::size_t kMaxUses = 64;  // Of one allocation; the oldest make way.

bool is_pending(const PendingCopies::Use& use) { return use.number > use.queue->finished; }

}  // namespace

PendingCopies::Point& PendingCopies::open(const Stream& stream) {
  std::shared_ptr<Queue>& queue = queues_[&stream];
  if (!queue) queue = std::make_shared<Queue>(Queue{stream.device});
  return points_[&stream];
}

void PendingCopies::add(const Stream& stream, const Allocation& allocation, AddressRange memory, const Site& site) {
  Point& end = open(stream);
  const std::shared_ptr<Queue>& queue = queues_.at(&stream);
  end[queue] = ++queue->issued;
  Uses& uses = uses_[allocation.address];
  uses.end = allocation.address + allocation.size;
  std::erase_if(uses.list, std::not_fn(is_pending));
  if (uses.list.size() == kMaxUses) uses.list.erase(uses.list.begin());
  uses.list.push_back({memory, &site, queue, queue->issued});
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
  points_[&event] = std::move(point);
}

void PendingCopies::close(const Stream& stream) {
  queues_.erase(&stream);
  points_.erase(&stream);
}

void PendingCopies::merge(Point& point, const void* object) const {
  const auto found = points_.find(object);
  if (found == points_.end() || &found->second == &point) return;
  for (const auto& [queue, count] : found->second) point[queue] = std::max(point[queue], count);
  std::erase_if(point, [](const auto& entry) { return entry.second <= entry.first->finished; });
}

void PendingCopies::cover(Point& point, int device) const {
  for (const auto& [stream, queue] : queues_) {
    if (queue->device == device) merge(point, stream);
  }
}

void PendingCopies::finish(const Point& point) {
  for (const auto& [queue, count] : point) queue->finished = std::max(queue->finished, count);
}

}  // namespace hiptape
