#include <CLI/CLI.hpp>

#include "device/support/format.hpp"
#include "device/support/text.hpp"
#include "src/cli/commands.hpp"
#include "src/cli/program.hpp"

namespace hiptape::cli {
namespace {

using Action = std::function<int()>;

// An option that may be given several times, with one value each time.
void add_repeatable(CLI::App& app, const char* name, std::vector<std::string>& values, const char* type,
                    const char* help) {
  app.add_option(name, values, help)->type_name(type)->allow_extra_args(false);
}

void add_backend_options(CLI::App& app, LaunchOptions& options) {
  Settings& settings = options.settings;
  const auto choose = [&options](const std::string& name) {
    options.backend = name == "mock" ? Backend::mock : name == "hip" ? Backend::hip : Backend::cuda;
  };
  app.add_option_function<std::string>("--backend", choose, "What answers the program's calls")
      ->transform(CLI::IsMember({"mock", "hip", "cuda"}, CLI::ignore_case).description(""))
      ->type_name("mock|hip|cuda");
  app.add_option("--runtime", settings.runtime, "hip: the real libamdhip64 (default: the one the program would load)")
      ->type_name("LIB");
  add_repeatable(app, "--kernels", settings.twins, "TWIN", "cuda: the program's kernels, built by nvcc");
  add_repeatable(app, "--skip-kernels", settings.skipped_kernels, "REGEX", "Skip these launches on a real GPU too");
  app.add_option("--device", options.device, "mock: the GPU (default: one that the program has code for)")
      ->type_name("NAME|FILE|TRACE");
  app.add_option("--device-count", options.device_count, "mock: how many GPUs (default: 1)")->type_name("N");
  add_repeatable(app, "--set", settings.properties, "PROPERTY=VALUE", "mock: change a device property");
  add_repeatable(app, "--kernel-time", settings.kernel_times, "REGEX=50us", "mock: how long these kernels take");
}

CLI::App& add_launching_command(CLI::App& app, const char* name, const char* help, LaunchOptions& options) {
  CLI::App& command = *app.add_subcommand(name, help);
  command.add_option("--rules", options.settings.rules, "Whose error rules apply (default: the program's HIP version)")
      ->check(CLI::IsMember({5, 6, 7}).description(""))
      ->type_name("5|6|7");
  command.add_flag("--check", options.settings.check, "Also report misuse of HIP that the runtime lets pass");
  return command;
}

CLI::App& add_inspecting_command(CLI::App& app, const char* name, const char* help, InspectOptions& options) {
  CLI::App& command = *app.add_subcommand(name, help);
  command.add_option("TRACE", options.trace, "The trace")->required()->type_name("");
  command.add_flag("--json", options.json, "Write JSON");
  return command;
}

Failure unexpected(const CLI::App& app, const std::string& word) {
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  std::vector<std::string> names;
  if (chosen.empty()) {
    for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
  } else if (word.starts_with('-')) {
    for (const CLI::Option* option : chosen.front()->get_options()) names.push_back(option->get_name());
  } else {
    return Failure("unexpected '{}'; a program and its arguments go after --", word);
  }
  return Failure("unknown {} '{}'{}", word.starts_with('-') ? "option" : "command", word,
                 suggestion(word, std::vector<std::string_view>(names.begin(), names.end())));
}

// `arguments` are those before "--", and `launch.command` has those after it.
int parse_and_run(std::vector<std::string> arguments, LaunchOptions& launch) {
  CLI::App app("Runs HIP programs on a mock GPU, records them on a real one, and replays them on none.", "hiptape");
  app.set_version_flag("--version", "hiptape " HIPTAPE_VERSION);
  app.require_subcommand(0, 1);
  app.allow_extras();
  InspectOptions inspect;
  std::string trace;
  Action action;
  const auto does = [&](CLI::App& command, const char* usage, Action chosen) {
    command.footer(usage)->callback([&action, chosen = std::move(chosen)] { action = chosen; });
  };

  CLI::App& running = add_launching_command(app, "run", "Run a program on a mock GPU", launch);
  add_backend_options(running, launch);
  does(running, "Example: hiptape run --device mi300x -- ./app ARG...", [&] { return run(launch); });

  CLI::App& recording = add_launching_command(app, "record", "Run a program, and record what the GPU answers", launch);
  recording.add_option("-o,--output", trace, "The trace to write; %r stands for the MPI or Slurm rank")
      ->required()
      ->type_name("TRACE");
  recording.add_flag("--keep-uploads", launch.settings.keep_uploads, "Store uploaded data, not only its digests");
  add_backend_options(recording, launch);
  does(recording, "Example: hiptape record -o app.hiptape -- ./app ARG...", [&] { return record(launch, trace); });

  CLI::App& replaying = add_launching_command(app, "replay", "Run a program against a trace, with no GPU", launch);
  replaying.add_option("TRACE", trace, "The trace; %r stands for the MPI or Slurm rank")->required()->type_name("");
  add_repeatable(replaying, "--ignore", launch.settings.ignore, "RULE", "Leave one kind of difference out");
  does(replaying, "Example: hiptape replay app.hiptape -- ./app ARG...", [&] { return replay(launch, trace); });

  does(add_inspecting_command(app, "info", "Summarise a trace", inspect), "", [&] { return info(inspect); });
  does(add_inspecting_command(app, "dump", "Print a trace's calls", inspect), "", [&] { return dump(inspect); });

  CLI::App& listing = *app.add_subcommand("devices", "List the mock's devices");
  listing.add_flag("--json", inspect.json, "Write JSON, with every property");
  does(listing, "", [&] { return devices(inspect.json); });

  try {
    std::ranges::reverse(arguments);
    app.parse(arguments);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw Failure("{}; see --help", error.what());
  }
  if (const std::vector<std::string> extras = app.remaining(true); !extras.empty())
    throw unexpected(app, extras.front());
  if (!action) throw Failure("no command given; see --help");
  return action();
}

}  // namespace
}  // namespace hiptape::cli

int main(int count, char** words) try {
  const std::span<char*> arguments(words + 1, words + count);
  const auto separator = std::ranges::find(arguments, std::string_view("--"));
  hiptape::cli::LaunchOptions launch;
  if (separator != arguments.end()) launch.command.assign(separator + 1, arguments.end());
  return hiptape::cli::parse_and_run({arguments.begin(), separator}, launch);
} catch (const hiptape::cli::ProgramFailure& failure) {
  hiptape::say("{}", hiptape::printable(failure.what()));
  return static_cast<int>(failure.verdict);
} catch (const std::exception& failure) {
  hiptape::say("{}", hiptape::printable(failure.what()));
  return static_cast<int>(hiptape::Verdict::failure);
}
