#pragma once

#include <istream>
#include <string_view>
#include <vector>

#include "src/bench/problem.hpp"
#include "src/bench/request.hpp"

namespace hiptape::bench {

/// Reads a list of maps, such as hipBLASLt's profile log, whose keys are the names of options. A list as a value
/// expands to every combination, and repeats are dropped. Throws UsageError, with `file_name` and the line.
std::vector<Problem> read_yaml(std::istream& input, std::string_view file_name, const Request& defaults);

}  // namespace hiptape::bench
