// Conveniences for reading DWARF's debugging information entries (DIEs).
#pragma once

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace hiptape::debug {

// Bounds recursion, which damaged DWARF could otherwise make endless.
inline constexpr int kMaxDieDepth = 128;

// Attributes are also looked for in the DIE's abstract origin and specification.
inline std::optional<Dwarf_Word> number_attribute(Dwarf_Die die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  if (dwarf_formudata(dwarf_attr_integrate(&die, name, &attribute), &value) != 0) return std::nullopt;
  return value;
}

inline std::string_view text_attribute(Dwarf_Die die, unsigned name) {
  Dwarf_Attribute attribute;
  const char* text = dwarf_formstring(dwarf_attr_integrate(&die, name, &attribute));
  return text ? text : "";
}

inline std::optional<Dwarf_Die> type_of(Dwarf_Die die) {
  Dwarf_Attribute attribute;
  Dwarf_Die type;
  if (!dwarf_formref_die(dwarf_attr_integrate(&die, DW_AT_type, &attribute), &type)) return std::nullopt;
  return type;
}

inline bool is_declaration(Dwarf_Die die) { return dwarf_hasattr(&die, DW_AT_declaration) != 0; }

inline bool is_class_tag(int tag) {
  return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

inline std::vector<Dwarf_Die> children(Dwarf_Die die) {
  std::vector<Dwarf_Die> result;
  for (int status = dwarf_child(&die, &die); status == 0; status = dwarf_siblingof(&die, &die)) result.push_back(die);
  return result;
}

// The root DIE of each unit. `dwarf` may be null.
inline std::vector<Dwarf_Die> units(Dwarf* dwarf) {
  std::vector<Dwarf_Die> result;
  Dwarf_CU* unit = nullptr;
  for (Dwarf_Die root; dwarf_get_units(dwarf, unit, &unit, nullptr, nullptr, &root, nullptr) == 0;) {
    if (root.addr) result.push_back(root);
  }
  return result;
}

// The DIE whose children describe `unit`: with -gsplit-dwarf, it is in a .dwo file.
inline Dwarf_Die unit_contents(Dwarf_Die unit) {
  std::uint8_t type = 0;
  Dwarf_Die split{};
  dwarf_cu_info(unit.cu, nullptr, &type, nullptr, &split, nullptr, nullptr, nullptr);
  return type == DW_UT_skeleton && split.addr ? split : unit;
}

}  // namespace hiptape::debug
