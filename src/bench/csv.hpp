// hipblaslt-bench's CSV.
#pragma once

#include <optional>
#include <string>

#include "src/bench/problem.hpp"
#include "src/bench/verifier.hpp"

namespace hiptape::bench {

/// The outcome of a solution that did not fail.
struct Measurement {
  int solution;
  unsigned blocks;
  double us;  ///< For one launch.
  std::optional<Accuracy> accuracy;
};

/// Two lines: the header, after "[solution]:", and the indented values.
std::string format_csv(const Problem& problem, const Measurement& measurement);

}  // namespace hiptape::bench
