#pragma once

#include "src/cli/options.hpp"

namespace hiptape::cli {

// Checks the options, so that no mistake waits for the program to find it, and works out the back end and the device.
// Throws Failure.
Settings configure(const LaunchOptions& options, Mode mode);

std::string_view name_of(Backend backend);

// MAJOR.MINOR, as hipRuntimeGetVersion would give it. Throws Failure.
int parse_hip_version(std::string_view release);

}  // namespace hiptape::cli
