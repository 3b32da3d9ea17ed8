#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "device/support/bytes.hpp"

namespace hiptape {

// An ordered map from addresses, kept as a tree of short sorted arrays. Beside a plain tree it seldom allocates or
// misses the cache, and it is quickest at its end, where most blocks come and go.
template <class T>
class SortedRuns {
 public:
  struct Entry {
    Address key;
    T value;
  };

  SortedRuns() = default;
  SortedRuns(const SortedRuns&) = delete;
  SortedRuns& operator=(const SortedRuns&) = delete;

  // The last entry whose key is at most `key`, or null. It lasts until the next change.
  const Entry* floor(Address key) const {
    const auto run = key >= last_->first ? last_ : std::prev(runs_.upper_bound(key));
    if (const auto after = upper_bound(run->second, key); after != run->second.begin()) return &after[-1];
    if (run == runs_.begin()) return nullptr;
    const Run& before = std::prev(run)->second;
    return before.empty() ? nullptr : &before.back();
  }

  // The key must be new.
  void insert(Address key, T value) {
    const Iterator run = run_of(key);
    run->second.emplace(upper_bound(run->second, key), key, std::move(value));
    if (run->second.size() == kLongestRun) split(run);
  }

  // The key must be there.
  T extract(Address key) {
    const Iterator run = run_of(key);
    const auto entry = upper_bound(run->second, key) - 1;
    T value = std::move(entry->value);
    run->second.erase(entry);
    if (run->second.empty() && run->first != 0) drop(run);
    return value;
  }

  template <class Visitor>
  void for_each(Visitor visit) const {
    for (const auto& [start, run] : runs_) std::ranges::for_each(run, visit, &Entry::value);
  }

 private:
  using Run = std::vector<Entry>;
  using Iterator = typename std::map<Address, Run>::iterator;
  static constexpr std::size_t kLongestRun = 64;

  Iterator run_of(Address key) { return key >= last_->first ? last_ : std::prev(runs_.upper_bound(key)); }

  // A scan has the processor fetch the run's lines together, where a binary search would wait for each in turn.
  static auto upper_bound(auto& run, Address key) {
    if (run.empty() || key >= run.back().key) return run.end();
    return std::ranges::find_if(run, [&](const Entry& entry) { return entry.key > key; });
  }

  [[gnu::noinline]] void split(Iterator full) {
    const auto middle = full->second.begin() + kLongestRun / 2;
    Run& upper = runs_.emplace_hint(std::next(full), middle->key, Run())->second;
    upper.reserve(kLongestRun);
    std::move(middle, full->second.end(), std::back_inserter(upper));
    full->second.erase(middle, full->second.end());
    last_ = std::prev(runs_.end());
  }

  [[gnu::noinline]] void drop(Iterator run) {
    runs_.erase(run);
    last_ = std::prev(runs_.end());
  }

  std::map<Address, Run> runs_;  // By the least key that each may hold. Only the first, for 0, can be empty.
  Iterator last_ = runs_.try_emplace(0).first;
};

}  // namespace hiptape
