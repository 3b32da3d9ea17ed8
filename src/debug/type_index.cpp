#include "src/debug/type_index.hpp"

#include <algorithm>
#include <cctype>
#include <iterator>

namespace hiptape::debug {
namespace {

// Empty for what cannot be part of a qualified name.
std::string_view name_component(Dwarf_Die die) {
  const int tag = dwarf_tag(&die);
  if (tag != DW_TAG_namespace && tag != DW_TAG_enumeration_type && !is_class_tag(tag)) return {};
  const std::string_view name = text_attribute(die, DW_AT_name);
  return name.empty() && tag == DW_TAG_namespace ? "(anonymous namespace)" : name;
}

// Compilers and the demangler differ in their spaces and in the suffixes of numbers: "V<int *, 3U>", "V<int*, 3u>".
std::string lookup_key(std::string_view name) {
  std::string key;
  bool in_word = false;
  bool in_number = false;
  for (const char c : name) {
    const bool is_digit = std::isdigit(static_cast<unsigned char>(c)) != 0;
    const bool is_word = std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
    in_number = in_word ? in_number && is_word : is_digit;
    in_word = is_word;
    if (c != ' ' && (is_digit || !in_number)) key += c;
  }
  return key;
}

bool is_same_definition(Dwarf_Die a, Dwarf_Die b) {
  return number_attribute(a, DW_AT_byte_size) == number_attribute(b, DW_AT_byte_size) &&
         number_attribute(a, DW_AT_decl_line) == number_attribute(b, DW_AT_decl_line);
}

}  // namespace

std::string qualified_name(Dwarf_Die type) {
  Dwarf_Die scope;
  if (!dwarf_diecu(&type, &scope, nullptr, nullptr)) return {};
  std::string name;
  while (scope.addr != type.addr) {
    // DIEs are stored in preorder, so the child that leads to `type` is the last that does not come after it.
    const std::vector<Dwarf_Die> inner = children(scope);
    const auto after = std::ranges::upper_bound(inner, type.addr, {}, &Dwarf_Die::addr);
    if (after == inner.begin()) return {};
    scope = *std::prev(after);
    const std::string_view component = name_component(scope);
    if (component.empty()) return {};
    name.append(name.empty() ? "" : "::").append(component);
  }
  return name;
}

TypeIndex::TypeIndex(Dwarf* dwarf) {
  for (const Dwarf_Die& unit : units(dwarf)) add_scope(unit_contents(unit), "", 0);
}

void TypeIndex::add_scope(Dwarf_Die scope, const std::string& prefix, int depth) {
  if (depth > kMaxDieDepth) return;
  for (Dwarf_Die child : children(scope)) {
    const std::string_view component = name_component(child);
    if (component.empty()) continue;
    const std::string key = prefix + lookup_key(component);
    if (dwarf_tag(&child) != DW_TAG_namespace && !is_declaration(child)) {
      std::optional<Dwarf_Die>& known = definitions_.try_emplace(key, child).first->second;
      if (known && !is_same_definition(*known, child)) known.reset();
    }
    add_scope(child, key + "::", depth + 1);
  }
}

std::optional<Dwarf_Die> TypeIndex::find(std::string_view name) const {
  const auto found = definitions_.find(lookup_key(name));
  return found == definitions_.end() ? std::nullopt : found->second;
}

}  // namespace hiptape::debug
