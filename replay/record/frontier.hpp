// Which of the streams' work is sure to come before some point: a vector clock, with exceptions for racing threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <map>
#include <thread>
#include <utility>
#include <vector>

#include "device/support/bytes.hpp"

namespace hiptape {

// A call that gave a stream work. The model hears of the work before the real runtime does, so until the call has
// returned, another thread's call may take effect before it.
struct Issuer {
  const std::atomic<Word>* progress = nullptr;
  Word done = 0;
  std::thread::id thread;

  bool is_under_way() const { return progress != nullptr && progress->load(std::memory_order_acquire) < done; }
  bool is_under_way_elsewhere() const { return is_under_way() && thread != std::this_thread::get_id(); }
  bool operator==(const Issuer&) const = default;
};

// The first `count` items of one stream, less those of calls that were still under way.
struct Coverage {
  struct Racer {
    Issuer issuer;
    Word first_item;
  };

  bool excepts(const Issuer& issuer) const { return std::ranges::count(racers, issuer, &Racer::issuer) > 0; }

  bool is_all_of(Word total) const { return count == total && racers.empty(); }

  void merge(const Coverage& other) {
    const Word own_count = std::exchange(count, std::max(count, other.count));
    std::erase_if(racers,
                  [&](const Racer& racer) { return racer.first_item <= other.count && !other.excepts(racer.issuer); });
    std::ranges::copy_if(other.racers, std::back_inserter(racers),
                         [&](const Racer& racer) { return racer.first_item > own_count; });
  }

  Word count = 0;
  std::vector<Racer> racers = {};
};

using TrackId = Word;
using Frontier = std::map<TrackId, Coverage>;

}  // namespace hiptape
