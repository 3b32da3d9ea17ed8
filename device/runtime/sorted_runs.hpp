#pragma once

#include <algorithm>
#include <vector>

#include "device/support/bytes.hpp"

namespace hiptape {

// An ordered map from addresses, kept as short sorted arrays. Beside a tree it allocates next to nothing, misses the
// cache twice among a million entries, and is quickest at its end, where most blocks come and go.
template <class T>
class SortedRuns {
 public:
  struct Entry {
    Address key;
    T value;
  };

  // The last entry whose key is at most `key`, or null. It lasts until the next change.
  const Entry* floor(Address key) const {
    const Run& run = runs_[run_of(key)];
    const std::size_t count = count_up_to(run, key);
    return count > 0 ? &run[count - 1] : nullptr;
  }

  // The key must be new.
  void insert(Address key, T value) {
    const std::size_t index = run_of(key);
    Run& run = runs_[index];
    run.emplace(run.begin() + static_cast<std::ptrdiff_t>(count_up_to(run, key)), key, std::move(value));
    if (run.size() == kLongestRun) split(index);
  }

  // The key must be there.
  T extract(Address key) {
    const std::size_t index = run_of(key);
    Run& run = runs_[index];
    const auto entry = run.begin() + static_cast<std::ptrdiff_t>(count_up_to(run, key) - 1);
    T value = std::move(entry->value);
    run.erase(entry);
    if (run.empty() && runs_.size() > 1) {
      drop(index);
    } else if (index > 0) {
      starts_[index - 1] = run.front().key;
    }
    return value;
  }

  template <class Visitor>
  void for_each(Visitor visit) const {
    for (const Run& run : runs_) std::ranges::for_each(run, visit, &Entry::value);
  }

 private:
  using Run = std::vector<Entry>;
  static constexpr std::size_t kLongestRun = 64;

  std::size_t run_of(Address key) const {
    if (starts_.empty() || key >= starts_.back()) return starts_.size();
    return static_cast<std::size_t>(std::ranges::upper_bound(starts_, key) - starts_.begin());
  }

  static std::size_t count_up_to(const Run& run, Address key) {
    if (run.empty() || key >= run.back().key) return run.size();
    // Counting has the processor fetch all of the run at once, where a binary search would wait for line after line.
    return static_cast<std::size_t>(std::ranges::count_if(run, [&](const Entry& entry) { return entry.key <= key; }));
  }

  [[gnu::noinline]] void split(std::size_t index) {
    const auto place = static_cast<std::ptrdiff_t>(index);
    Run& run = runs_[index];
    const auto middle = run.begin() + kLongestRun / 2;
    Run upper;
    upper.reserve(kLongestRun);
    std::move(middle, run.end(), std::back_inserter(upper));
    run.erase(middle, run.end());
    starts_.insert(starts_.begin() + place, upper.front().key);
    runs_.insert(runs_.begin() + place + 1, std::move(upper));
  }

  [[gnu::noinline]] void drop(std::size_t index) {
    const auto place = static_cast<std::ptrdiff_t>(index);
    starts_.erase(starts_.begin() + std::max<std::ptrdiff_t>(place - 1, 0));
    runs_.erase(runs_.begin() + place);
  }

  std::vector<Run> runs_ = std::vector<Run>(1);  // None is empty, unless it is the only one.
  std::vector<Address> starts_;                  // The first key of each run but the first.
};

}  // namespace hiptape
