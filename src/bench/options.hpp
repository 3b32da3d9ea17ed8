// The options that describe a benchmark. The command line and YAML input share this one table.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "src/bench/request.hpp"

namespace hiptape::bench {

struct Option {
  enum class Form {
    kFlag,           ///< Takes no value on the command line, and a boolean in YAML.
    kValue,          ///< If it is repeated, the last counts.
    kFirstValue,     ///< If it is repeated, the first counts.
    kOptionalValue,  ///< Bare, it stands for 1.
  };

  /// Without dashes. Each is a flag and a YAML key; messages use the first.
  std::vector<std::string_view> names;
  Form form;
  /// Throws UsageError with a reason that does not name the option.
  std::function<void(Request&, std::string_view value)> apply;
  /// Empty for options that exist only so that hipBLASLt's logs parse.
  std::string_view help = {};
};

const std::vector<Option>& options();

/// The option with this name in any letter case, or null.
const Option* find_option(std::string_view name);

}  // namespace hiptape::bench
