// hiptape sweep: one healthy run finds the call sites, and then each is made to fail in runs of its own.
#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "device/support/file.hpp"
#include "device/support/quantity.hpp"
#include "device/support/text.hpp"
#include "src/cli/commands.hpp"
#include "src/cli/configure.hpp"
#include "src/cli/sweep/accepted.hpp"
#include "src/cli/sweep/judge.hpp"
#include "src/cli/sweep/report.hpp"

namespace hiptape::cli {
namespace {

constexpr Nanoseconds kHealthyLimit = kSecond * 60 * 60;
constexpr Nanoseconds kGrace = 5 * kSecond;
constexpr int kSlowdownAllowed = 10;
constexpr std::size_t kErrorsTried = 2;
constexpr int kMaxJobs = 256;
constexpr int kStickyRules = 7;

struct Shard {
  Word index = 1, count = 1;

  // By the site's own name, so that machines agree whatever else each has found.
  bool holds(SiteId site) const { return (site >> 1) % count == index - 1; }
};

Shard parse_shard(std::string_view text) {
  Shard shard;
  const std::vector<std::string_view> numbers = split(text, '/');
  const auto read = [](std::string_view digits, Word& number) {
    return std::from_chars(digits.begin(), digits.end(), number) == std::from_chars_result{digits.end(), {}};
  };
  if (!text.empty() && (numbers.size() != 2 || !read(numbers[0], shard.index) || !read(numbers[1], shard.count) ||
                        shard.index < 1 || shard.index > shard.count)) {
    throw Failure("--shard takes I/N, with I from 1 to N, and not '{}'", text);
  }
  return shard;
}

std::size_t job_count(std::optional<int> asked) {
  if (asked && (*asked < 1 || *asked > kMaxJobs)) throw Failure("-j must be from 1 to {}", kMaxJobs);
  cpu_set_t usable;
  const int processors = sched_getaffinity(0, sizeof usable, &usable) == 0 ? CPU_COUNT(&usable) : kMaxJobs;
  return static_cast<std::size_t>(asked.value_or(std::min(processors, kMaxJobs)));
}

std::optional<Nanoseconds> parse_timeout(const std::string& text) {
  if (text.empty()) return std::nullopt;
  const bool has_unit = std::isdigit(static_cast<unsigned char>(text.back())) == 0;
  const Nanoseconds timeout = parse_duration(has_unit ? text : text + 's');
  if (timeout == 0 || timeout > 24 * kHealthyLimit) throw Failure("--timeout must be above 0, and at most a day");
  return timeout;
}

std::string shell_word(std::string_view word) {
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || std::strchr("_-+=:,./@%", c) != nullptr; };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  const bool is_printable = printable(word) == word;
  std::string quoted;
  for (const char c : word) {
    quoted += c == '\'' ? (is_printable ? "'\\''" : "\\'") : c == '\\' && !is_printable ? "\\\\" : std::string(1, c);
  }
  return formatted("{}'{}'", is_printable ? "" : "$", printable(quoted));
}

CallSite locate(const SiteTable& table, const SiteTable::Site& site, debug::DebugInfo& debug_info) {
  std::vector<debug::CodeAddress> addresses;
  for (const StackFrame& frame : table.stack_of(site)) addresses.push_back({frame.module, frame.offset});
  CallSite located{site.id, find_api(site.api), site.launches, debug_info.call_site(addresses),
                   debug_info.frames(addresses)};
  std::vector<debug::Frame>& stack = located.stack;
  stack.erase(stack.begin(), std::ranges::find(stack, to_string(located.frame), debug::to_string));
  const auto outermost = std::ranges::find_if(stack, [](const debug::Frame& frame) {
    return frame.function == "main" || frame.function == "__libc_start_main";
  });
  if (outermost != stack.end()) stack.erase(outermost + 1, stack.end());
  std::erase_if(stack, [](const debug::Frame& frame) { return frame.module.ends_with("/libc.so.6"); });
  return located;
}

class Sweep {
 public:
  Sweep(const LaunchOptions& launch, const SweepOptions& options)
      : launch_(launch),
        options_(options),
        shard_(parse_shard(options.shard)),
        timeout_(parse_timeout(options.timeout)),
        runner_(job_count(options.jobs)) {}

  SweepReport run() {
    runner_.add(arguments(launch_.settings.rules, ""), timeout_.value_or(kHealthyLimit),
                std::bind_front(&Sweep::find_sites, this));
    runner_.run_all();
    if (shows_progress_) std::fputs("\r\033[K", stderr);
    SweepReport report{launch_.command.front(), sites_.size(), runner_.started(), {cases_.begin(), cases_.end()}};
    std::ranges::stable_sort(report.cases, {}, [](const Case& tried) { return std::pair(tried.site, tried.manner); });
    return report;
  }

 private:
  std::vector<std::string> arguments(int rules, const std::string& rule) const {
    std::vector<std::string> words{options_.trace.empty() ? "run" : "replay"};
    if (!options_.trace.empty()) words.push_back((options_.trace.starts_with('-') ? "./" : "") + options_.trace);
    words.insert(words.end(), options_.run_options.begin(), options_.run_options.end());
    if (rules != 0) words.insert(words.end(), {"--rules", std::to_string(rules)});
    if (!rule.empty()) words.insert(words.end(), {"--inject", rule});
    words.emplace_back("--");
    words.insert(words.end(), launch_.command.begin(), launch_.command.end());
    return words;
  }

  [[noreturn]] void refuse() const {
    std::vector<std::string> lines;
    for (const Printout* stream : {&healthy_.out, &healthy_.err}) {
      for (const std::string& line : stream->last_lines()) lines.push_back("  " + printable(line));
    }
    if (!lines.empty()) say("the last output of a run with no fault:\n{}", join(lines, "\n"));
    const bool is_on_mock = options_.trace.empty() && launch_.backend.value_or(Backend::mock) == Backend::mock;
    throw Failure("cannot sweep {}: with no fault injected it {}{}", launch_.command.front(), ending_of(healthy_),
                  is_on_mock && !healthy_.sites.empty() ? "; if it needs kernels' results, sweep along a --trace" : "");
  }

  void find_sites(Conduct healthy, const SiteTable& table) {
    healthy_ = std::move(healthy);
    if (healthy_.status != 0 || healthy_.timed_out) refuse();
    debug::DebugInfo debug_info;
    bool can_fail = false;
    for (const SiteTable::Site* site : table.sites()) {
      if (site->successes == 0 || find_api(site->api)->errors.empty()) continue;
      can_fail = true;
      if (shard_.holds(site->id)) sites_.push_back(locate(table, *site, debug_info));
    }
    if (!can_fail) throw Failure("cannot sweep {}: it makes no HIP call that can fail", launch_.command.front());
    // Under the older rules a fault aborts the process, whatever the program would have done.
    const bool tries_faults = launch_.settings.rules == 0 || launch_.settings.rules == kStickyRules;
    for (const CallSite& site : sites_) {
      const std::span<const Error> errors = site.api->errors;
      for (const Error error : errors.first(std::min(errors.size(), kErrorsTried))) add({&site, Manner::once, error});
      if (site.launches && tries_faults) add({&site, Manner::fault, Error::IllegalAddress});
    }
  }

  Nanoseconds limit() const { return timeout_.value_or(kGrace + kSlowdownAllowed * healthy_.duration); }

  void add(Case planned) {
    Case& tried = cases_.emplace_back(std::move(planned));
    const int rules = tried.manner == Manner::fault ? kStickyRules : launch_.settings.rules;
    std::vector<std::string> words = arguments(rules, tried.rule());
    tried.command = shell_word(program_invocation_name);
    for (const std::string& word : words) tried.command += ' ' + shell_word(word);
    runner_.add(std::move(words), limit(),
                [this, &tried](const Conduct& run, const SiteTable&) { conclude(tried, run); });
  }

  void conclude(Case& tried, const Conduct& run) {
    tried.judgement = judge(tried, run, healthy_);
    tried.status = run.status;
    tried.duration = run.duration;
    if (tried.manner == Manner::once && tried.error == tried.site->api->errors.front()) {
      // If the program never made the call again, a lasting failure would give the very same run.
      if (run.called_again) add({tried.site, Manner::lasting, tried.error});
      if (!options_.trace.empty() && tried.judgement.response == Response::reported) confirm(tried, run);
    }
    ++concluded_;
    show_progress();
  }

  // Off the trace no kernel runs, and the program may have failed for that alone. So it leaves there without an error.
  void confirm(Case& tried, const Conduct& run) {
    if (moves_results(*tried.site->api)) return;
    const std::string rule = formatted("{}:delay=0s:site={:x}:when=1", tried.site->api->name, tried.site->id);
    runner_.add(arguments(launch_.settings.rules, rule), limit(),
                [&tried, run](const Conduct& control, const SiteTable&) {
                  if (!is_alike(run, control)) return;
                  tried.judgement = {Response::inconclusive,
                                     "shows no sign of noticing, and fails later for want of kernels' results"};
                });
  }

  void show_progress() const {
    if (!shows_progress_) return;
    constexpr std::size_t kWidth = 30;
    const std::string bar(kWidth * concluded_ / cases_.size(), '#');
    std::fputs(formatted("\r[{:<{}}] {} of {} cases", bar, kWidth, concluded_, cases_.size()).c_str(), stderr);
  }

  const LaunchOptions& launch_;
  const SweepOptions& options_;
  const Shard shard_;
  const std::optional<Nanoseconds> timeout_;
  const bool shows_progress_ = isatty(STDERR_FILENO) != 0;
  Runner runner_;
  Conduct healthy_;
  std::vector<CallSite> sites_;
  std::deque<Case> cases_;
  std::size_t concluded_ = 0;
};

// A report's file is checked before the sweep, and emptied only after it.
void check_writable(const std::string& path) {
  if (path.empty()) return;
  const bool exists = access(path.c_str(), F_OK) == 0;
  if (exists && !std::filesystem::is_regular_file(path) && !std::filesystem::is_directory(path)) return;
  const File file(path, O_WRONLY | O_CREAT);
  if (!exists) unlink(path.c_str());
}

void save(const std::string& path, const std::string& content) {
  if (!path.empty()) File(path, O_WRONLY | O_CREAT | O_TRUNC).write(text_bytes(content));
}

}  // namespace

int sweep(const LaunchOptions& launch, const SweepOptions& options) {
  if (launch.command.empty()) throw Failure("no program given; name it after --, as in: -- ./app");
  configure(launch, Mode::run);
  AcceptedFindings accepted(options.accept);
  for (const std::string& report : {options.json, options.junit}) {
    for (const std::string& input : {options.trace, options.accept, launch.command.front()}) {
      std::error_code absent;
      if (std::filesystem::equivalent(report, input, absent)) throw Failure("a report would overwrite {}", input);
    }
    check_writable(report);
  }

  Sweep whole(launch, options);
  SweepReport report = whole.run();
  for (Case& tried : report.cases) tried.is_accepted = tried.needs_attention() && accepted.covers(tried);
  if (std::fputs(report.text().c_str(), stdout) < 0 || std::fflush(stdout) != 0) {
    throw Failure("cannot write the report: {}", std::strerror(errno));
  }
  save(options.json, report.json());
  save(options.junit, report.junit());
  if (const std::vector<std::string> unused = accepted.unused(); !unused.empty() && options.shard.empty()) {
    say("note: no finding needs {}", printable(join(unused, ", ")));
  }
  if (report.new_findings() > 0) return 1;
  if (const auto open = std::ranges::count_if(report.cases, &Case::needs_attention); open > 0) {
    throw Failure("the sweep is incomplete: {} could not be judged", counted(static_cast<Word>(open), "case"));
  }
  return 0;
}

}  // namespace hiptape::cli
