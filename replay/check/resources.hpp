#pragma once

#include <sys/types.h>

#include <deque>

#include "device/runtime/address_map.hpp"
#include "replay/check/sites.hpp"

namespace hiptape {

// A block of memory, a stream or an event.
struct Resource {
  AddressRange range;  // A handle counts as one byte.
  Kind kind;
  MemoryKind memory = MemoryKind::device;
  const Site* made = nullptr;
  const Site* ended = nullptr;
  pid_t maker = 0;  // The thread.
  bool is_lost = false;

  bool is_memory() const { return kind == Kind::address; }
  std::uint64_t size() const { return range.end - range.begin; }
  std::string_view noun() const;  // "pinned memory", "stream".
};

// Those that are alive, and the latest of those that are gone and whose place nothing has taken.
class Resources {
 public:
  static constexpr std::size_t kMaxGone = 1 << 18;
  using Map = std::map<Address, Resource>;

  void add(const Resource& resource);
  void end(Address start, const Site& site);
  void remove(Address start) { alive_.erase(start); }
  void reuse(AddressRange range);

  Map& alive() { return alive_; }
  const Resource* gone_at(Address address, Kind kind) const;
  bool any_gone() const { return !gone_.empty(); }

 private:
  Map alive_, gone_;
  std::deque<Address> oldest_first_;
};

}  // namespace hiptape
