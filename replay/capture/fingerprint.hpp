// Digests of host memory that survive address space randomisation.
#pragma once

#include <functional>

#include "device/runtime/address_map.hpp"
#include "replay/capture/rows.hpp"
#include "replay/format/record.hpp"

namespace hiptape {

// Where Linux and GPU runtimes put things. Data seldom looks like this, and the heap of a program that is not
// position-independent lies below it.
constexpr bool looks_like_address(Word word) { return word >> 47 == 0 && word >> 44 != 0; }

bool is_mapped(Address address);
// Whether it lies untouched in a vast mapping, such as a sanitizer's, which ordinary numbers often hit.
bool is_idle_reservation(Address address);

// Decides which of a buffer's words are host addresses. After many that only looked so it takes the buffer for
// numbers, and stops asking the kernel.
class HostAddressTest {
 public:
  bool is_tired() const { return misses_ >= kMaxMisses; }
  bool operator()(Word word);

 private:
  static constexpr int kMaxMisses = 32;
  int misses_ = 0;
  Address last_mapped_page_ = 0;
};

// If the word points into an allocation, returns what to digest in its place.
using AllocationLookup = std::function<std::optional<Word>(Word)>;

// Words within `always_look_up` go to `lookup` even in a buffer that seems to hold only numbers.
// `host_pointers` gets the offset and the value of each word that is blanked.
note::Fingerprint fingerprint(Rows rows, const AllocationLookup& lookup, AddressRange always_look_up,
                              Words* host_pointers = nullptr);

// Only the exact digest, which is quicker.
Word exact_digest(Rows rows);

}  // namespace hiptape
