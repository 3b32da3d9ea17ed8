#pragma once

#include <string>
#include <unordered_map>

#include "src/debug/die.hpp"

namespace hiptape::debug {

// The name of a class with the namespaces and classes around it. Empty if it is unnamed or local to a function.
std::string qualified_name(Dwarf_Die type);

// The definitions of classes and enumerations, by qualified name.
class TypeIndex {
 public:
  explicit TypeIndex(Dwarf* dwarf);  // borrows `dwarf`, which may be null

  // Takes the compiler's spelling or the demangler's. Finds nothing for a name that different types share.
  std::optional<Dwarf_Die> find(std::string_view name) const;

 private:
  void add_scope(Dwarf_Die scope, const std::string& prefix, int depth);

  std::unordered_map<std::string, std::optional<Dwarf_Die>> definitions_;
};

}  // namespace hiptape::debug
