#pragma once

#include <map>

#include "device/runtime/address_map.hpp"
#include "replay/record/company.hpp"

namespace hiptape {

// Which call last freed each address. A real runtime hands them out again, and in replay a thread that took one too
// early would keep it from the thread that had it before.
class Vacancies {
 public:
  void add(AddressRange range, Mark release) {
    if (by_begin_.size() >= kMostKept) by_begin_.clear();
    split_at(range.begin);
    split_at(range.end);
    by_begin_.erase(by_begin_.lower_bound(range.begin), by_begin_.lower_bound(range.end));
    by_begin_[range.begin] = {range.end, release};
  }

  // Notes the last release that each other lane made within the range.
  void note_releases(AddressRange range, LaneId own, Words& notes) {
    if (by_begin_.empty()) return;
    split_at(range.begin);
    std::map<LaneId, Word> last;
    for (auto next = by_begin_.lower_bound(range.begin); next != by_begin_.end() && next->first < range.end; ++next) {
      const auto [lane, position] = next->second.release;
      if (lane != own) last[lane] = std::max(last[lane], position);
    }
    for (const auto& [lane, position] : last) add_note(notes, note::Vacated{lane, position});
  }

 private:
  static constexpr std::size_t kMostKept = 1 << 18;

  struct Vacancy {
    Address end;
    Mark release;
  };

  void split_at(Address address) {
    const auto next = by_begin_.lower_bound(address);
    if (next == by_begin_.begin()) return;
    Vacancy& before = std::prev(next)->second;
    if (before.end > address) by_begin_[address] = {std::exchange(before.end, address), before.release};
  }

  std::map<Address, Vacancy> by_begin_;
};

}  // namespace hiptape
