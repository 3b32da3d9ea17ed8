#pragma once

#include <string>
#include <vector>

#include "src/bench/cu_mask.hpp"
#include "src/bench/problem.hpp"

namespace hiptape::bench {

/// All that one run of the program is to do.
struct Invocation {
  std::string reply;  ///< Help or the version. If there is one, there are no problems.
  std::vector<Problem> problems;
  int device = 0;
  CuMask cu_mask;  ///< Empty for no mask.
};

/// `arguments` leaves out the program's name. Reads any YAML file that they name. Throws UsageError.
Invocation parse_command_line(std::vector<std::string> arguments);

}  // namespace hiptape::bench
