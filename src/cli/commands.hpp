// The subcommands. Each returns the exit status, or throws Failure.
#pragma once

#include "src/cli/options.hpp"

namespace hiptape::cli {

int run(const LaunchOptions& options);
int record(const LaunchOptions& options, const std::string& trace_name);
int replay(const LaunchOptions& options, const std::string& trace_name);
int sweep(const LaunchOptions& launch, const SweepOptions& options);

}  // namespace hiptape::cli
