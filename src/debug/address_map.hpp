#pragma once

#include <cstdint>
#include <iterator>
#include <map>

namespace hiptape::debug {

// Values by half-open address range. Ranges do not overlap, except that of those with one start the first is kept.
template <typename Value>
class AddressMap {
 public:
  void add(std::uint64_t begin, std::uint64_t end, const Value& value) {
    // Linkers give discarded code the address 0.
    if (begin != 0 && begin < end) by_begin_.try_emplace(begin, Range{end, value});
  }

  const Value* find(std::uint64_t address) const {
    const auto after = by_begin_.upper_bound(address);
    if (after == by_begin_.begin()) return nullptr;
    const Range& range = std::prev(after)->second;
    return address < range.end ? &range.value : nullptr;
  }

 private:
  struct Range {
    std::uint64_t end;
    Value value;
  };
  std::map<std::uint64_t, Range> by_begin_;
};

}  // namespace hiptape::debug
