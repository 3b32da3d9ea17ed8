#pragma once

#include "device/mock/shared_pages.hpp"
#include "device/mock/timeline.hpp"

namespace hiptape {

// What processes know of an event that they share: how often it has been recorded, and the latest of those points that
// has been reached. Each process has a virtual time of its own, so this orders their work but not their clocks.
class SharedEvent {
 public:
  static constexpr std::uint64_t kSize = kPageSize;

  explicit SharedEvent(std::shared_ptr<SharedPages> pages) : pages_(std::move(pages)) {}

  const SharedName& name() const { return pages_->name(); }

  // This process has recorded it at `marker`.
  void announce(Timeline& timeline, const Timeline::Marker& marker);
  // If another process has recorded it since, `marker` becomes that point.
  void catch_up(Timeline& timeline, Timeline::Marker& marker);

 private:
  std::shared_ptr<SharedPages> pages_;
  Word seen_ = 0;  // The number of the point that the marker stands for.
};

}  // namespace hiptape
