#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hiptape {

// A kernel's demangled name, taken apart.
struct Signature {
  // A name with no parameter list, such as that of an extern "C" kernel, stays whole.
  static Signature parse(std::string_view demangled);

  std::string name;  // With its scope and template arguments.
  std::vector<std::string> parameters = {};
};

}  // namespace hiptape
