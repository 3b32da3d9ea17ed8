#include "device/support/pattern.hpp"

#include "device/support/format.hpp"
#include "device/support/text.hpp"

namespace hiptape {

KernelPattern::KernelPattern(std::string_view expression) {
  auto compiled = std::make_unique<regex_t>();
  if (const int error = regcomp(compiled.get(), std::string(expression).c_str(), REG_EXTENDED | REG_NOSUB)) {
    char reason[100];
    regerror(error, compiled.get(), reason, sizeof reason);
    throw Failure("'{}' is not a regular expression: {}", expression, reason);
  }
  compiled_.reset(compiled.release(), [](regex_t* regex) {
    regfree(regex);
    delete regex;
  });
}

bool KernelPattern::matches(std::string_view mangled_name) const {
  const auto occurs_in = [&](const std::string& name) {
    return regexec(compiled_.get(), name.c_str(), 0, nullptr, 0) == 0;
  };
  const std::string plain = demangle(mangled_name);
  return occurs_in(std::string(mangled_name)) || occurs_in(plain) || occurs_in(plain.substr(0, plain.rfind('(')));
}

}  // namespace hiptape
