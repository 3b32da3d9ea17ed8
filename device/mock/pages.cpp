#include "device/mock/pages.hpp"

#include <sys/mman.h>

#include <algorithm>

namespace hiptape {
namespace {

Address reserve(Address hint, std::uint64_t size, int flags = 0) {
  void* start = mmap(pointer_to(hint), size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
  return start == MAP_FAILED ? 0 : address_of(start);
}

}  // namespace

Pages::~Pages() {
  for (const auto& [begin, end] : held_) munmap(pointer_to(begin), end - begin);
}

bool Pages::hold(Address address, std::uint64_t size) {
  const Address end = round_up(address + size, kPageSize);
  if (address < kPageSize || end <= address) return false;
  for (Address begin = round_down(address, kPageSize); begin < end;) {
    const auto next = held_.upper_bound(begin);
    if (next != held_.begin() && std::prev(next)->second > begin) {
      begin = std::prev(next)->second;
      continue;
    }
    const Address gap_end = next == held_.end() ? end : std::min(end, next->first);
    const Address got = reserve(begin, gap_end - begin);
    if (got != begin) {
      if (got != 0) munmap(pointer_to(got), gap_end - begin);
      return false;
    }
    add(begin, gap_end);
  }
  return true;
}

Address Pages::hold_anywhere(std::uint64_t size, std::uint64_t alignment) {
  const std::uint64_t slack = alignment - kPageSize;
  const Address begin = fits(size, slack, UINT64_MAX) ? reserve(0, size + slack) : 0;
  if (begin != 0) add(begin, begin + round_up(size + slack, kPageSize));
  return round_up(begin, alignment);
}

void Pages::add(Address begin, Address end) {
  if (const auto after = held_.find(end); after != held_.end()) end = held_.extract(after).mapped();
  const auto next = held_.upper_bound(begin);
  if (next != held_.begin() && std::prev(next)->second == begin) begin = std::prev(next)->first;
  held_[begin] = end;
}

bool Pages::open(Address address, std::uint64_t size) {
  const Address begin = round_down(address, kPageSize);
  return mprotect(pointer_to(begin), address + size - begin, PROT_READ | PROT_WRITE) == 0;
}

void Pages::close(Address address, std::uint64_t size) {
  // A page at either end may hold a neighbour too, so only this block's part of it is cleared.
  const Address end = address + size;
  const Address first_whole = std::min(round_up(address, kPageSize), end);
  const Address end_of_whole = std::max(round_down(end, kPageSize), first_whole);
  std::memset(pointer_to(address), 0, first_whole - address);
  std::memset(pointer_to(end_of_whole), 0, end - end_of_whole);
  if (end_of_whole > first_whole) reserve(first_whole, end_of_whole - first_whole, MAP_FIXED);
}

}  // namespace hiptape
