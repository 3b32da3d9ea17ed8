#include "src/cli/injection.hpp"

#include "device/support/text.hpp"
#include "replay/format/inject_rule.hpp"
#include "src/cli/list_file.hpp"

namespace hiptape::cli {
namespace {

constexpr std::size_t kMaxTotalLength = 32 * kKiB;  // They travel in one environment variable.
constexpr std::size_t kMaxQuoted = 100;

}  // namespace

std::vector<std::string> gather_rules(const LaunchOptions& options) {
  std::vector<ListEntry> entries;
  entries.reserve(options.settings.inject.size());
  for (const std::string& rule : options.settings.inject) {
    entries.push_back({rule, formatted("--inject '{}'", rule.substr(0, kMaxQuoted))});
  }
  for (const std::string& path : options.rule_files) {
    const std::vector<ListEntry> listed = read_list(path);
    if (listed.empty()) throw Failure("{} holds no rule", path);
    entries.insert(entries.end(), listed.begin(), listed.end());
  }
  std::vector<std::string> rules;
  std::size_t length = 0;
  for (const auto& [rule, origin] : entries) {
    try {
      InjectRule::parse(rule);
    } catch (const Failure& failure) {
      throw Failure("{}: {}", origin, failure.what());
    }
    rules.push_back(rule);
    length += rule.size();
    if (rules.size() > Arena::kMaxRules || length > kMaxTotalLength) {
      throw Failure("--inject takes at most {} rules, of {} characters in all", Arena::kMaxRules, kMaxTotalLength);
    }
  }
  return rules;
}

void conclude_injection(const Settings& settings, Arena& arena) {
  const bool was_stopped = arena.verdict == Verdict::failure;
  for (std::size_t i = 0; i < settings.inject.size(); ++i) {
    const Arena::RuleProgress& progress = arena.rules[i];
    const std::string rule = printable(settings.inject[i]);
    if (progress.fired > 0) {
      say("injected {}: {}", counted(progress.fired, "time"), rule);
    } else if (!was_stopped) {
      arena.conclude(Verdict::finding);
      say("the rule {} never fired: {}", rule,
          progress.most_seen == 0
              ? "no call matched it"
              : formatted("no thread made more than {}", counted(progress.most_seen, "matching call")));
    }
  }
}

}  // namespace hiptape::cli
