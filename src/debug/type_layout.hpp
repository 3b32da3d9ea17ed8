// What each byte of a DWARF type holds.
#pragma once

#include <functional>

#include "src/debug/debug_info.hpp"
#include "src/debug/die.hpp"

namespace hiptape::debug {

using Layout = std::vector<ByteUse>;

// Finds the definition of a class or an enumeration by its qualified name.
using FindClass = std::function<std::optional<Dwarf_Die>(std::string_view)>;

// Nothing if not even the size of `type` can be found. `find_class` completes the types that its unit only declares.
std::optional<Layout> layout_of(Dwarf_Die type, const FindClass& find_class);

// For bytes that may hold either of two layouts of one size: unknown wherever they differ.
Layout agreement(Layout a, const Layout& b);

}  // namespace hiptape::debug
