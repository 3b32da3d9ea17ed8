#include <CLI/CLI.hpp>

#include "device/support/cause.hpp"
#include "device/support/format.hpp"
#include "device/support/text.hpp"
#include "src/cli/commands.hpp"
#include "src/cli/configure.hpp"
#include "src/cli/program.hpp"
#include "src/cli/tools.hpp"

namespace hiptape::cli {
namespace {

using Action = std::function<int()>;

constexpr const char* kExamples = R"(Examples:
  hiptape run -- ./app                      on a mock GPU, which checks kernels and skips them
  hiptape record -o app.hiptape -- ./app    on a machine with a GPU
  hiptape replay app.hiptape -- ./app       anywhere, with that GPU's answers
  hiptape sweep -- ./app                    make each HIP call fail in turn
  hiptape COMMAND --help                    the command's options)";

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
  const auto pass_for = [&settings](const std::string& release) { settings.hip_version = parse_hip_version(release); };
  app.add_option_function<std::string>("--hip-version", pass_for, "The release to behave as (default: the program's)")
      ->type_name("5.7");
  add_repeatable(app, "--set", settings.properties, "PROPERTY=VALUE", "mock: change a device property");
  add_repeatable(app, "--kernel-time", settings.kernel_times, "REGEX=50us", "mock: how long these kernels take");
}

CLI::App& add_launching_command(CLI::App& app, const char* name, const char* help, LaunchOptions& options) {
  CLI::App& command = *app.add_subcommand(name, help);
  command.add_option("--rules", options.settings.rules, "Whose error rules apply (default: the program's HIP version)")
      ->check(CLI::IsMember({5, 6, 7}).description(""))
      ->type_name("5|6|7");
  add_repeatable(command, "--inject", options.settings.inject, "RULE",
                 "Make calls fail, as in hipMalloc:error=hipErrorOutOfMemory:when=3+");
  add_repeatable(command, "--inject-file", options.rule_files, "FILE", "The same, with a rule on each line");
  command.add_option("--site-table", options.settings.site_table)->group("");  // How a sweep hears from its runs.
  command.add_flag("--check", options.settings.check, "Also report misuse of HIP that the runtime lets pass");
  return command;
}

void add_sweep_options(CLI::App& app, SweepOptions& options) {
  app.add_option("--trace", options.trace, "Sweep along this trace, not on the mock")->type_name("TRACE");
  app.add_option("--json", options.json, "Write every case as JSON")->type_name("FILE");
  app.add_option("--junit", options.junit, "Write every case as JUnit XML")->type_name("FILE");
  app.add_option("--accept", options.accept, "Findings that are known, one on each line")->type_name("FILE");
  app.add_option("-j,--jobs", options.jobs, "How many runs at once (default: one for each processor)")->type_name("N");
  app.add_option("--timeout", options.timeout, "When a run has hung (default: 5s and ten healthy runs)")
      ->type_name("30s");
  app.add_option("--shard", options.shard, "Sweep only the Ith of N shares of the sites")->type_name("I/N");
}

// Those that were given, but for --rules, which a sweep sets run by run.
std::vector<std::string> as_typed(std::span<CLI::Option* const> options) {
  std::vector<std::string> words;
  for (const CLI::Option* option : options) {
    if (option->check_lname("rules")) continue;
    for (const std::string& value : option->results()) words.push_back(option->get_name() + '=' + value);
  }
  return words;
}

struct ToolOptions {
  DumpOptions dump;  // The other tools take the trace and --json from here too.
  std::string second_trace;
  Comparison comparison;
  std::string output;
  std::optional<std::string> device;
  ApisOptions apis;
};

void add_dump_options(CLI::App& app, DumpOptions& options) {
  app.add_flag("--json", options.json, "Write JSON Lines");
  app.add_option("--api", options.api, "Only calls with such a name")->type_name("REGEX");
  app.add_option("--kernel", options.kernel, "Only calls that concern such a kernel")->type_name("REGEX");
  app.add_option("--thread", options.thread, "Only this thread's calls")->type_name("N");
  app.add_option("--process", options.process, "Only this process's calls")->type_name("N");
  app.add_flag("--failed", options.failed, "Only calls that failed");
  app.add_flag("-t,--times", options.times, "Show when each call began, in seconds, and how long it took");
  app.add_flag("-v,--verbose", options.verbose, "Show the types of kernel arguments, and cut nothing short");
  app.add_flag("--raw", options.raw, "Show addresses and handles as numbers");
  const std::vector<CLI::Option*> others = app.get_options([](CLI::Option* option) { return option->nonpositional(); });
  CLI::Option* stable = app.add_flag("--stable", options.stable, "Show what diff compares, for git's textconv");
  for (CLI::Option* other : others) {
    if (other != app.get_help_ptr()) stable->excludes(other);
  }
}

// does(command, examples, action) is as in parse_and_run.
void add_tools(CLI::App& app, ToolOptions& options, const auto& does) {
  std::string& trace = options.dump.trace;
  bool& json = options.dump.json;
  const auto add_tool = [&](const char* name, const char* help) -> CLI::App& {
    CLI::App& command = *app.add_subcommand(name, help);
    command.add_option("TRACE", trace, "The trace")->required()->type_name("");
    return command;
  };

  CLI::App& summarising = add_tool("info", "Summarise a trace");
  summarising.add_flag("--json", json, "Write JSON");
  does(summarising, "Example: hiptape info app.hiptape", [&] { return info(trace, json); });

  CLI::App& dumping = add_tool("dump", "Print a trace's calls");
  add_dump_options(dumping, options.dump);
  does(dumping, "Example: hiptape dump --times --api 'Malloc|Free' app.hiptape", [&] { return dump(options.dump); });

  CLI::App& comparing = add_tool("diff", "Compare two traces, blind to addresses and timing");
  Comparison& comparison = options.comparison;
  comparing.add_option("OTHER", options.second_trace, "The trace to compare it with")->required()->type_name("");
  add_repeatable(comparing, "--ignore", comparison.ignore, "RULE", "Leave one kind of difference out, as in replay");
  comparing.add_flag("--ignore-downloads", comparison.ignores_downloads, "Leave out what the GPU computed");
  comparing.add_flag("--queries", comparison.includes_queries, "Compare queries too, such as hipGetDevice");
  does(comparing, "The status is 0 if they are alike, and 1 if not.\nExample: hiptape diff old.hiptape new.hiptape",
       [&] { return diff(trace, options.second_trace, comparison); });

  CLI::App& exporting = add_tool("export", "Write a trace's timeline for Perfetto");
  exporting.add_option("-o,--output", options.output, "The JSON file to write; - is stdout")
      ->required()
      ->type_name("FILE");
  does(exporting, "Example: hiptape export -o app.json app.hiptape",
       [&] { return export_timeline(trace, options.output); });

  CLI::App& covering = *app.add_subcommand("apis", "Say which of HIP's calls, or of a program's, are modelled");
  covering.add_option("PROGRAM", options.apis.program, "A program or shared library")->type_name("");
  covering.add_flag("--markdown", options.apis.markdown, "Write the coverage page")
      ->excludes(covering.add_flag("--json", options.apis.json, "Write JSON"));
  does(covering, "Example: hiptape apis ./app", [&] { return apis(options.apis); });

  CLI::App& listing = *app.add_subcommand("devices", "List the mock's devices, or print one as a profile");
  listing.add_option("DEVICE", options.device, "A name, a profile or a trace")->type_name("");
  listing.add_flag("--json", json, "Write JSON, with every property");
  does(listing, "Example: hiptape devices app.hiptape > my-gpu.toml", [&] { return devices(options.device, json); });
}

Failure unexpected(const CLI::App& app, const std::string& word) {
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  std::vector<std::string> names;
  if (chosen.empty()) {
    for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
  } else if (word.starts_with('-')) {
    for (const CLI::Option* option : chosen.front()->get_options()) names.push_back(option->get_name());
  } else {
    const bool launches = chosen.front()->get_option_no_throw("--rules") != nullptr;
    return Failure("unexpected '{}'; {}", word, launches ? "a program and its arguments go after --" : "see --help");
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
  ToolOptions tools;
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

  SweepOptions sweep_options;
  CLI::App& sweeping = add_launching_command(app, "sweep", "Make each of a program's call sites fail in turn", launch);
  for (const char* unfit : {"--check", "--site-table"}) sweeping.remove_option(sweeping.get_option(unfit));
  add_backend_options(sweeping, launch);
  add_repeatable(sweeping, "--ignore", launch.settings.ignore, "RULE", "With --trace: as for replay");
  const std::vector<CLI::Option*> for_each_run = sweeping.get_options();
  add_sweep_options(sweeping, sweep_options);
  does(sweeping, "Example: hiptape sweep --junit sweep.xml -- ./app ARG...", [&] {
    sweep_options.run_options = as_typed(for_each_run);
    return sweep(launch, sweep_options);
  });

  add_tools(app, tools, does);

  // Last, since commands inherit the footer that is there when they are added.
  app.footer(kExamples);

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
  hiptape::say("{}", hiptape::printable(hiptape::cause_of(failure)));
  return static_cast<int>(hiptape::Verdict::failure);
}
