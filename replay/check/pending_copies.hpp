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
  struct Stretch;
  // The stretches that have to finish before some point does.
  using Point = std::vector<std::shared_ptr<Stretch>>;

  // Work of one stream that every wait covers whole or not at all.
  struct Stretch {
    ~Stretch();

    int device = 0;
    bool is_sealed = false;  // Something waits for it, so further work begins another.
    bool is_finished = false;
    Point earlier;
  };

  struct Use {
    AddressRange memory;
    const Site* site;
    std::shared_ptr<Stretch> stretch;
  };

  void add(const Stream& stream, const Allocation& allocation, AddressRange memory, const Site& site);
  // Takes out a pending copy that touches `memory`, along with the others of its allocation.
  std::optional<std::pair<Address, Use>> take(AddressRange memory);
  void forget(const Allocation& allocation) { uses_.erase(allocation.address); }

  void record(const Event& event, const Stream& stream);
  void order(const Stream& stream, const auto& after) {
    Point point;
    cover(point, after);
    if (!point.empty()) open(stream)->earlier.push_back(point.front());
  }
  void add_gate(const Stream& stream, const Event& gate);
  void open_gate(const Event& gate, const Stream& stream);
  void close(const Stream& stream) { streams_.erase(&stream); }
  void close(const Event& event) { events_.erase(&event); }

  // These add to `point`.
  void cover(Point& point, const Stream& stream);
  void cover(Point& point, const Event& event);
  void cover(Point& point, int device);
  static void finish(Point point);

 private:
  struct Uses {
    Address end;
    std::vector<Use> list;
  };

  const std::shared_ptr<Stretch>& open(const Stream& stream);

  std::unordered_map<const Stream*, std::shared_ptr<Stretch>> streams_;  // The last of each.
  std::unordered_map<const Event*, std::shared_ptr<Stretch>> events_;
  std::map<Address, Uses> uses_;  // By allocation.
};

}  // namespace hiptape
