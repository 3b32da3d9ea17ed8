// The launcher's part in --inject.
#pragma once

#include "replay/link/arena.hpp"
#include "src/cli/options.hpp"

namespace hiptape::cli {

// The rules of the command line, then those of its files, checked. Throws Failure.
std::vector<std::string> gather_rules(const LaunchOptions& options);

// Says what each rule did. One that never fired is a finding.
void conclude_injection(const Settings& settings, Arena& arena);

}  // namespace hiptape::cli
