#pragma once

#include <optional>
#include <unordered_map>

#include "device/runtime/address_map.hpp"
#include "replay/check/sites.hpp"

namespace hiptape {

// Copies to and from page-locked memory that the host has not yet waited for. Whether the GPU happens to have made
// them plays no part, so every back end gives the same answer.
class PendingCopies {
 public:
  struct Queue {
    int device;
    Word issued = 0, finished = 0;
  };
  // How much of each stream's queue has to finish before some point does.
  using Point = std::map<std::shared_ptr<Queue>, Word>;

  struct Use {
    AddressRange memory;
    const Site* site;
    std::shared_ptr<Queue> queue;
    Word number;
  };

  void add(const Stream& stream, const Allocation& allocation, AddressRange memory, const Site& site);
  // Takes out a pending copy that touches `memory`, along with the others of its allocation.
  std::optional<std::pair<Address, Use>> take(AddressRange memory);
  void forget(const Allocation& allocation) { uses_.erase(allocation.address); }

  void record(const Event& event, const Stream& stream);
  void order(const Stream& stream, const auto& after) { cover(open(stream), after); }
  void close(const Stream& stream);
  void close(const Event& event) { points_.erase(&event); }

  // These add to `point`.
  void cover(Point& point, const Stream& stream) const { merge(point, &stream); }
  void cover(Point& point, const Event& event) const { merge(point, &event); }
  void cover(Point& point, int device) const;

  static void finish(const Point& point);

 private:
  struct Uses {
    Address end;
    std::vector<Use> list;
  };

  Point& open(const Stream& stream);
  void merge(Point& point, const void* object) const;

  std::unordered_map<const Stream*, std::shared_ptr<Queue>> queues_;
  std::unordered_map<const void*, Point> points_;  // The end of each stream, and each event.
  std::map<Address, Uses> uses_;                   // By allocation.
};

}  // namespace hiptape
