// --ignore: differences that replay leaves out of its comparison.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "device/api/api.hpp"
#include "device/code/kernel.hpp"
#include "device/support/pattern.hpp"

namespace hiptape {

class IgnoreRules {
 public:
  explicit IgnoreRules(std::span<const std::string> rules = {});  // Throws Failure.

  bool uploads() const { return uploads_; }
  bool concurrent_writes() const { return concurrent_writes_ || uploads_; }
  bool missing_calls() const { return missing_calls_; }
  bool kernel_code() const { return kernel_code_; }
  bool parameter(const Param& param) const;
  bool launch_shape(const Kernel& kernel) const;

  struct ByteRange {
    std::size_t first = 0, last = SIZE_MAX;
  };
  // The ignored bytes of one argument, counted from 0.
  std::vector<ByteRange> argument_bytes(const Kernel& kernel, std::size_t argument) const;

  // The rule for just those bytes, quoted for a shell.
  static std::string rule_for(const Kernel& kernel, std::size_t argument, ByteRange bytes);

 private:
  struct KernelRule {
    std::optional<KernelPattern> kernels;
    std::optional<std::size_t> argument;
    ByteRange bytes;

    bool covers(const Kernel& kernel) const { return !kernels || kernels->matches(kernel.name); }
  };

  void add(std::string_view rule);
  static KernelRule parse_selectors(std::string_view selectors, bool takes_argument);

  bool uploads_ = false;
  bool concurrent_writes_ = false;
  bool missing_calls_ = false;
  bool kernel_code_ = false;
  std::vector<const Param*> parameters_;
  std::vector<KernelRule> arguments_, shapes_;
};

}  // namespace hiptape
