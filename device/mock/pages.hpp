#pragma once

#include <map>

#include "device/support/bytes.hpp"

namespace hiptape {

// The parts of the process's address space that the mock holds. Holding a device's addresses keeps host pointers out
// of them; opening them makes host memory. Ranges need not be whole pages, since a real runtime packs small blocks.
class Pages {
 public:
  Pages() = default;
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages();

  bool hold(Address address, std::uint64_t size);                      // False if something else is there.
  Address hold_anywhere(std::uint64_t size, std::uint64_t alignment);  // 0 if there is no room.

  // Makes held memory readable and writable, or gives its contents back. Freshly opened memory is zero.
  static bool open(Address address, std::uint64_t size);
  static void close(Address address, std::uint64_t size);

 private:
  void add(Address begin, Address end);

  std::map<Address, Address> held_;  // Begin to end, disjoint and not adjacent.
};

}  // namespace hiptape
