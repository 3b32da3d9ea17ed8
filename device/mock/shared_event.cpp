#include "device/mock/shared_event.hpp"

#include <atomic>
#include <utility>

namespace hiptape {
namespace {

struct Progress {
  std::atomic<Word> recorded, reached;
};

Progress& progress_in(const SharedPages& pages) { return *reinterpret_cast<Progress*>(pages.bytes().data()); }

}  // namespace

// Work that is not a step has been done already, so only steps hold the news back.
void SharedEvent::announce(Timeline& timeline, const Timeline::Marker& marker) {
  seen_ = ++progress_in(*pages_).recorded;
  const auto reach = [pages = pages_, point = seen_] {
    std::atomic<Word>& reached = progress_in(*pages).reached;
    for (Word before = reached; before < point && !reached.compare_exchange_weak(before, point);) continue;
  };
  if (marker.queue->steps_done >= marker.steps) return reach();
  const auto behind = std::make_shared<Timeline::Queue>();
  timeline.order_after(behind, marker);
  timeline.add_step(behind, {.effect = reach});
}

void SharedEvent::catch_up(Timeline& timeline, Timeline::Marker& marker) {
  const Word point = progress_in(*pages_).recorded;
  if (std::exchange(seen_, point) == point) return;
  const auto is_reached = [pages = pages_, point] { return progress_in(*pages).reached >= point; };
  const auto queue = std::make_shared<Timeline::Queue>();
  if (!is_reached()) timeline.add_step(queue, {.gate = is_reached});
  marker = timeline.mark(queue);
}

}  // namespace hiptape
