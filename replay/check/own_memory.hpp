// Looking at the program's memory, where any address may be wrong.
#pragma once

#include <set>
#include <string>
#include <unordered_set>
#include <vector>

#include "device/runtime/address_map.hpp"

namespace hiptape {

// Fills `target`, or returns false if some of it cannot be read.
bool read_own_memory(Address address, MutableBytes target);
bool is_readable(Address address);

// For each of `targets`, which are sorted and apart, whether a static variable of one of `modules` points into it,
// directly or through blocks of glibc's malloc. No pointer in `dead_ends` is followed.
std::vector<bool> held_by_statics(std::span<const AddressRange> targets, const std::set<std::string>& modules,
                                  std::unordered_set<Address> dead_ends);

}  // namespace hiptape
