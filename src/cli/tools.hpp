// The trace tools. Each returns the exit status, or throws Failure.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace hiptape::cli {

struct DumpOptions {
  std::string trace;
  bool json = false;
  bool stable = false;
  bool raw = false;
  bool times = false;
  bool verbose = false;
  // Filters.
  std::optional<std::string> api, kernel;
  std::optional<std::size_t> thread, process;
  bool failed = false;
};

// What a comparison looks at.
struct Comparison {
  std::vector<std::string> ignore;
  bool ignores_downloads = false;
  bool includes_queries = false;
};

struct ApisOptions {
  std::optional<std::string> program;
  bool json = false;
  bool markdown = false;
};

int apis(const ApisOptions& options);
int info(const std::string& path, bool json);
int dump(const DumpOptions& options);
int diff(const std::string& first, const std::string& second, const Comparison& comparison);
int export_timeline(const std::string& path, const std::string& output);
int devices(const std::optional<std::string>& choice, bool json);

}  // namespace hiptape::cli
