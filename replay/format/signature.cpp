#include "replay/format/signature.hpp"

#include <algorithm>

#include "device/support/text.hpp"

namespace hiptape {

Signature Signature::parse(std::string_view demangled) {
  if (demangled.starts_with("void ")) demangled.remove_prefix(demangled.find(' ') + 1);
  // Backwards, since the name may hold brackets of its own.
  std::vector<std::string> parameters;
  std::size_t end = demangled.size() - 1;
  int depth = 0;
  for (std::size_t at = demangled.size(); demangled.ends_with(')') && at-- > 0;) {
    const char letter = demangled[at];
    if (std::string_view(")>]}").find(letter) != std::string_view::npos) ++depth;
    if (std::string_view("(<[{").find(letter) != std::string_view::npos) --depth;
    if (depth > 1 || (depth == 1 && letter != ',')) continue;
    if (end > at + 1) parameters.emplace_back(trim(demangled.substr(at + 1, end - at - 1)));
    end = at;
    if (depth == 1) continue;
    if (letter != '(') break;
    std::ranges::reverse(parameters);
    return {std::string(demangled.substr(0, at)), std::move(parameters)};
  }
  return {std::string(demangled)};
}

}  // namespace hiptape
