#include "src/debug/demangle.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <map>

namespace hiptape::debug {
namespace {

// Blanks what lies within brackets, leaving the outermost brackets and every position as they were.
std::string outline(std::string_view text) {
  std::string result(text);
  int brackets = 0;
  int angles = 0;  // not counted within other brackets, where < and > may be operators
  for (char& c : result) {
    if (c == ')' || c == '}' || c == ']') --brackets;
    if (c == '>' && brackets == 0 && angles > 0) --angles;
    const bool nested = brackets > 0 || angles > 0;
    if (c == '<' && brackets == 0) ++angles;
    if (c == '(' || c == '{' || c == '[') ++brackets;
    if (nested) c = ' ';
  }
  return result;
}

// The text between the parentheses that end `signature`.
std::string_view parameter_list(std::string_view signature) {
  if (!signature.ends_with(')')) return {};
  int depth = 0;
  for (std::size_t i = signature.size(); i-- > 0;) {
    if (signature[i] == ')') ++depth;
    if (signature[i] == '(' && --depth == 0) return signature.substr(i + 1, signature.size() - i - 2);
  }
  return {};
}

std::string_view without_qualifiers(std::string_view type) {
  for (const std::string_view qualifier : {" const", " volatile", " restrict"}) {
    if (type.ends_with(qualifier)) return without_qualifiers(type.substr(0, type.size() - qualifier.size()));
  }
  return type;
}

bool is_pointer(std::string_view type) {
  if (type.ends_with('*') || type.ends_with('&')) return !type.ends_with("::*");
  // To a function or an array: "void (*)(int)", "int (*) [3]".
  const std::size_t declarator = outline(type).find(" (");
  return declarator != std::string::npos && type.find_first_of("*&", declarator) == declarator + 2;
}

}  // namespace

std::string demangle(std::string_view symbol) {
  constexpr std::string_view kFloat16 = "DF16_";
  std::string name(symbol);
  while (name.starts_with("_Z")) {
    const std::unique_ptr<char, decltype(&std::free)> text(abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr),
                                                           &std::free);
    if (text) return text.get();
    // libstdc++ before 13 cannot read _Float16, but can read `half`.
    const std::size_t float16 = name.rfind(kFloat16);
    if (float16 == std::string::npos) break;
    name.replace(float16, kFloat16.size(), "Dh");
  }
  return std::string(symbol);
}

std::vector<std::string> parameter_types(std::string_view symbol) {
  const std::string signature = demangle(symbol.substr(0, symbol.find('.')));  // less a suffix such as ".intern.1f"
  const std::string_view list = parameter_list(signature);
  const std::string separators = outline(list);
  std::vector<std::string> types;
  for (std::size_t begin = 0; begin < list.size();) {
    const std::size_t end = std::min(separators.find(", ", begin), list.size());
    if (end > begin) types.emplace_back(list.substr(begin, end - begin));  // an empty pack leaves an empty item
    begin = end + 2;
  }
  return types;
}

std::optional<ByteUse> builtin_use(std::string_view type, std::uint32_t size) {
  // clang-format off
  static const std::map<std::string_view, std::uint32_t> kScalarSizes{
      {"bool", 1}, {"char", 1}, {"signed char", 1}, {"unsigned char", 1}, {"char8_t", 1}, {"std::byte", 1},
      {"short", 2}, {"unsigned short", 2}, {"char16_t", 2}, {"half", 2}, {"_Float16", 2},
      {"int", 4}, {"unsigned int", 4}, {"char32_t", 4}, {"wchar_t", 4}, {"float", 4},
      {"long", 8}, {"unsigned long", 8}, {"long long", 8}, {"unsigned long long", 8}, {"double", 8},
      {"float _Complex", 8}, {"double _Complex", 16}, {"__int128", 16}, {"unsigned __int128", 16}};
  // clang-format on
  type = without_qualifiers(type);
  if (is_pointer(type)) return size == sizeof(void*) ? ByteUse::pointer : ByteUse::unknown;
  const auto scalar = kScalarSizes.find(type);
  if (scalar == kScalarSizes.end()) return std::nullopt;
  return scalar->second == size ? ByteUse::data : ByteUse::unknown;
}

}  // namespace hiptape::debug
