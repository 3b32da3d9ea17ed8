#pragma once

#include "src/cli/sweep/case.hpp"
#include "src/cli/sweep/runner.hpp"

namespace hiptape::cli {

// Compares a case's run with the healthy one. docs/faults.md gives the reasoning.
Judgement judge(const Case& tried, const Conduct& run, const Conduct& healthy);

// Whether the program's results would be wrong for want of this call.
bool moves_results(const Api& api);

// Whether nothing shows that the program has noticed the error which `run` had and `control` had not.
bool is_alike(const Conduct& run, const Conduct& control);

// "exits with status 1", "is killed by signal 11 (Segmentation fault)", and so on.
std::string ending_of(const Conduct& run);

}  // namespace hiptape::cli
