#pragma once

#include "src/debug/address_map.hpp"
#include "src/debug/debug_info.hpp"
#include "src/debug/die.hpp"

namespace hiptape::debug {

// Finds the DWARF that describes an instruction. It reads the units' own ranges, since clang emits no .debug_aranges,
// and looks inside a unit only when asked about one of its addresses.
class CodeIndex {
 public:
  explicit CodeIndex(Dwarf* dwarf);  // borrows `dwarf`, which may be null

  // The function, not an inlined one, whose code holds `address`.
  std::optional<Dwarf_Die> function_at(std::uint64_t address);

  // The function, file and line of each inlined call at `address`, innermost first, then those of the function that
  // holds them. Never empty.
  std::vector<Frame> frames_at(std::uint64_t address);

 private:
  AddressMap<Dwarf_Die> units_;
  std::map<const Dwarf_CU*, AddressMap<Dwarf_Die>> functions_by_unit_;
};

}  // namespace hiptape::debug
