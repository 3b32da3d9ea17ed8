#pragma once

#include <iterator>
#include <sstream>
#include <string>

#include "src/bench/command_line.hpp"

namespace hiptape::bench {

inline Invocation invocation_of(const std::string& line) {
  std::istringstream words(line);
  return parse_command_line({std::istream_iterator<std::string>(words), {}});
}

inline Problem problem_of(const std::string& line) { return invocation_of(line).problems.at(0); }

}  // namespace hiptape::bench
