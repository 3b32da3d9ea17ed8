#pragma once

#include <regex.h>

#include <memory>
#include <string_view>

namespace hiptape {

// A POSIX extended regular expression that picks kernels by name.
class KernelPattern {
 public:
  explicit KernelPattern(std::string_view expression);  // Throws Failure if it is malformed.

  // Whether the expression occurs in the mangled name, the demangled one, or that without its parameter list.
  bool matches(std::string_view mangled_name) const;

 private:
  std::shared_ptr<regex_t> compiled_;
};

}  // namespace hiptape
