#include "src/debug/code_index.hpp"

#include <algorithm>

#include "src/debug/demangle.hpp"

namespace hiptape::debug {
namespace {

void add_ranges(Dwarf_Die die, AddressMap<Dwarf_Die>& map) {
  Dwarf_Addr base = 0;
  Dwarf_Addr begin = 0;
  Dwarf_Addr end = 0;
  for (std::ptrdiff_t next = 0; (next = dwarf_ranges(&die, next, &base, &begin, &end)) > 0;) map.add(begin, end, die);
}

void add_functions(Dwarf_Die scope, AddressMap<Dwarf_Die>& functions, int depth = 0) {
  if (depth > kMaxDieDepth) return;
  for (Dwarf_Die child : children(scope)) {
    const int tag = dwarf_tag(&child);
    if (tag == DW_TAG_subprogram) add_ranges(child, functions);
    if (tag != DW_TAG_inlined_subroutine) add_functions(child, functions, depth + 1);
  }
}

// The inlined calls within `scope` that hold `address`, outermost first.
std::vector<Dwarf_Die> inlined_calls(Dwarf_Die scope, std::uint64_t address) {
  std::vector<Dwarf_Die> calls;
  while (true) {
    std::vector<Dwarf_Die> inner = children(scope);
    const auto holder = std::ranges::find_if(inner, [&](Dwarf_Die& die) { return dwarf_haspc(&die, address) > 0; });
    if (holder == inner.end()) return calls;
    scope = *holder;
    if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine) calls.push_back(scope);
  }
}

std::string function_name(Dwarf_Die function) {
  for (const unsigned attribute : {DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name}) {
    if (const std::string_view name = text_attribute(function, attribute); !name.empty()) return demangle(name);
  }
  return {};
}

Frame frame_at_line(const char* file, int line) {
  Frame frame;
  if (file && line > 0) {
    frame.file = file;
    frame.line = line;
  }
  return frame;
}

Frame instruction_frame(Dwarf_Die unit, std::uint64_t address) {
  Dwarf_Line* row = dwarf_getsrc_die(&unit, address);
  int line = 0;
  dwarf_lineno(row, &line);
  return frame_at_line(dwarf_linesrc(row, nullptr, nullptr), line);
}

Frame caller_frame(Dwarf_Die unit, Dwarf_Die inlined_call) {
  const auto file = number_attribute(inlined_call, DW_AT_call_file);
  Dwarf_Files* files = nullptr;
  if (!file || dwarf_getsrcfiles(&unit, &files, nullptr) != 0) return {};
  return frame_at_line(dwarf_filesrc(files, *file, nullptr, nullptr),
                       static_cast<int>(number_attribute(inlined_call, DW_AT_call_line).value_or(0)));
}

}  // namespace

CodeIndex::CodeIndex(Dwarf* dwarf) {
  for (const Dwarf_Die& unit : units(dwarf)) add_ranges(unit, units_);
}

std::optional<Dwarf_Die> CodeIndex::function_at(std::uint64_t address) {
  const Dwarf_Die* unit = units_.find(address);
  if (!unit) return std::nullopt;
  const auto [entry, is_new] = functions_by_unit_.try_emplace(unit->cu);
  if (is_new) add_functions(unit_contents(*unit), entry->second);
  const Dwarf_Die* function = entry->second.find(address);
  return function ? std::optional(*function) : std::nullopt;
}

std::vector<Frame> CodeIndex::frames_at(std::uint64_t address) {
  const Dwarf_Die* unit = units_.find(address);
  if (!unit) return {Frame{}};
  std::vector<Frame> frames{instruction_frame(*unit, address)};
  if (const auto function = function_at(address)) {
    std::vector<Dwarf_Die> calls = inlined_calls(*function, address);
    std::ranges::reverse(calls);
    for (const Dwarf_Die& call : calls) {
      frames.back().function = function_name(call);
      frames.push_back(caller_frame(*unit, call));
    }
    frames.back().function = function_name(*function);
  }
  return frames;
}

}  // namespace hiptape::debug
