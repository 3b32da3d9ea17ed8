// The command line, parsed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "src/shim/settings.hpp"

namespace hiptape::cli {

// What run, record and replay share.
struct LaunchOptions {
  std::vector<std::string> command;
  std::optional<Backend> backend;
  std::string device;
  std::optional<int> device_count;
  std::vector<std::string> rule_files;
  Settings settings;  // Those that go to the program as they were typed.
};

struct SweepOptions {
  std::vector<std::string> run_options;  // For each run's command line.
  std::string trace, json, junit, accept, timeout, shard;
  std::optional<int> jobs;
};

}  // namespace hiptape::cli
