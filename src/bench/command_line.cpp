#include "src/bench/command_line.hpp"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <iostream>

#include "src/bench/options.hpp"
#include "src/bench/yaml_input.hpp"

namespace hiptape::bench {
namespace {

std::string dashed(std::string_view name) { return fmt::format("{}{}", name.size() == 1 ? "-" : "--", name); }

/// Runs `action`, and puts the user's own words before any complaint.
void blaming(const std::string& words, const std::function<void()>& action) {
  try {
    action();
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", words, error.what()));
  }
}

void add_option(CLI::App& app, const Option& option, Request& request) {
  using enum Option::Form;
  std::string names;
  for (const std::string_view name : option.names) names += (names.empty() ? "" : ",") + dashed(name);
  const auto apply = [&option, &request](const CLI::results_t& values) {
    const std::string& value = option.form == kFirstValue ? values.front() : values.back();
    const bool is_bare = (option.form == kFlag && value == "true") || (option.form == kOptionalValue && value.empty());
    blaming(dashed(option.names.front()) + (is_bare ? "" : " " + value),
            [&] { option.apply(request, is_bare ? "1" : value); });
    return true;
  };
  CLI::Option* added = app.add_option(names, apply, std::string(option.help))->take_all();
  if (option.form == kFlag) {
    added->expected(0);
  } else {
    added->type_name("VALUE")->expected(option.form == kOptionalValue ? 0 : 1, 1);
  }
  if (option.help.empty()) added->group("");
}

std::vector<Problem> read_yaml_file(const std::string& path, const Request& defaults) {
  if (path == "-") return read_yaml(std::cin, "stdin", defaults);
  std::ifstream file(path);
  if (!file) throw UsageError(fmt::format("cannot open {}: {}", path, std::strerror(errno)));
  return read_yaml(file, path, defaults);
}

}  // namespace

Invocation parse_command_line(std::vector<std::string> arguments) {
  Invocation invocation;
  Request request;
  std::optional<std::string> yaml;
  std::optional<std::string> cu_mask;

  CLI::App app("Times D = alpha * op(A) * op(B) + beta * C, with hipblaslt-bench's options.", "hiptape-bench");
  app.set_version_flag("--version", "hiptape-bench " HIPTAPE_BENCH_VERSION);
  for (const Option& option : options()) add_option(app, option, request);
  app.add_option("--yaml", yaml, "Run the problems in a file (- is stdin); other options give their defaults");
  app.add_option("--device", invocation.device, "The HIP device [0]")->take_last();
  app.add_option("--cu-mask,--cu_mask", cu_mask, "The CUs that the stream may use, in hexadecimal [all]")->take_last();

  // A line of hipBLASLt's log may be pasted whole.
  if (!arguments.empty() && arguments.front().ends_with("hipblaslt-bench")) arguments.erase(arguments.begin());
  if (arguments.empty()) arguments = {"--help"};
  try {
    std::ranges::reverse(arguments);  // As CLI11 wants them.
    app.parse(arguments);
  } catch (const CLI::CallForHelp&) {
    invocation.reply = app.help();
  } catch (const CLI::CallForVersion&) {
    invocation.reply = app.version() + "\n";
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  if (!invocation.reply.empty()) return invocation;

  if (cu_mask) blaming("--cu-mask " + *cu_mask, [&] { invocation.cu_mask = parse_cu_mask(*cu_mask); });
  invocation.problems = yaml ? read_yaml_file(*yaml, request) : std::vector{resolve(request)};
  return invocation;
}

}  // namespace hiptape::bench
