#pragma once

#include "device/support/format.hpp"
#include "device/support/pattern.hpp"
#include "device/support/quantity.hpp"

namespace hiptape {

// --kernel-time: how long some kernels take on the mock.
struct KernelTime {
  KernelPattern kernels;
  Nanoseconds duration;

  // REGEX=DURATION. Throws Failure.
  static KernelTime parse(std::string_view rule) {
    const std::size_t equals = rule.rfind('=');
    if (equals == std::string_view::npos) throw Failure("'{}' is not of the form REGEX=DURATION", rule);
    return {KernelPattern(rule.substr(0, equals)), parse_duration(rule.substr(equals + 1))};
  }
};

}  // namespace hiptape
