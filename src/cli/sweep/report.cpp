#include "src/cli/sweep/report.hpp"

#include <algorithm>
#include <set>

#include "device/support/format.hpp"
#include "device/support/text.hpp"
#include "src/cli/json.hpp"
#include "src/cli/sweep/accepted.hpp"

namespace hiptape::cli {
namespace {

constexpr std::size_t kCallersShown = 4;

std::string sentence_of(const Case& tried) {
  return formatted("if {}, the program {}", tried.failure(), tried.judgement.detail);
}

std::string description_of(const Case& tried) {
  const CallSite& site = *tried.site;
  std::string text = formatted("{}: {}\n  at {}\n", name_of(tried.judgement.response), sentence_of(tried),
                               printable(to_string(site.frame)));
  for (std::size_t i = 1; i < site.stack.size() && i <= kCallersShown; ++i) {
    text += formatted("  from {}\n", printable(to_string(site.stack[i])));
  }
  text += formatted("  reproduce: {}\n", tried.command);
  return text + formatted("  accept:    {}\n", printable(AcceptedFindings::line_for(tried)));
}

double seconds_of(const Case& tried) { return static_cast<double>(tried.duration) / kSecond; }

// For printable text and line breaks.
std::string xml(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    escaped +=
        std::string_view("&<>\"").find(c) != std::string_view::npos ? formatted("&#{};", int{c}) : std::string(1, c);
  }
  return escaped;
}

}  // namespace

std::size_t SweepReport::count(Response response) const {
  return static_cast<std::size_t>(
      std::ranges::count(cases, response, [](const Case& tried) { return tried.judgement.response; }));
}

std::size_t SweepReport::new_findings() const {
  return static_cast<std::size_t>(std::ranges::count_if(cases, &Case::is_new_finding));
}

std::string SweepReport::text() const {
  std::string text;
  std::set<std::pair<const CallSite*, Response>> shown;
  std::set<const CallSite*> faulty;
  for (const Case& tried : cases) {
    const Response response = tried.judgement.response;
    if (tried.is_new_finding()) faulty.insert(tried.site);
    if (!tried.needs_attention()) continue;
    if (shown.emplace(tried.site, response).second) text += description_of(tried) + '\n';
  }
  std::vector<std::string> counts;
  for (std::size_t i = 0; i < std::size(kResponseNames); ++i) {
    if (const std::size_t n = count(static_cast<Response>(i)))
      counts.push_back(formatted("{} {}", n, kResponseNames[i]));
  }
  text += formatted("{}, {}{}{}\n", counted(sites, "site"), counted(cases.size(), "case"), counts.empty() ? "" : ": ",
                    join(counts, ", "));
  const auto accepted = std::ranges::count_if(cases, &Case::is_accepted);
  text += faulty.empty() ? "no findings" : formatted("findings at {}", counted(faulty.size(), "site"));
  return text + (accepted > 0 ? formatted(" ({} accepted)\n", counted(static_cast<Word>(accepted), "case")) : "\n");
}

std::string SweepReport::json() const {
  Json all = Json::array();
  for (const Case& tried : cases) {
    Json stack = Json::array();
    for (const debug::Frame& frame : tried.site->stack) stack.push_back(to_string(frame));
    all.push_back({{"api", tried.site->api->name},
                   {"site", place_of(tried.site->frame)},
                   {"verdict", name_of(tried.judgement.response)},
                   {"accepted", tried.is_accepted},
                   {"manner", name_of(tried.manner)},
                   {"error", error_name(tried.error)},
                   {"detail", sentence_of(tried)},
                   {"status", tried.status},
                   {"seconds", seconds_of(tried)},
                   {"rule", tried.rule()},
                   {"reproduce", tried.command},
                   {"stack", std::move(stack)}});
  }
  const Json report{
      {"program", program}, {"sites", sites}, {"runs", runs}, {"findings", new_findings()}, {"cases", std::move(all)}};
  return report.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

std::string SweepReport::junit() const {
  std::string body;
  std::size_t skipped = 0;
  for (const Case& tried : cases) {
    const CallSite& site = *tried.site;
    body += formatted(R"(    <testcase classname="{}" name="{} [{:x}]" time="{}">)",
                      xml(printable(place_of(site.frame))), tried.failure(), site.id, seconds_of(tried));
    const std::string message = xml(sentence_of(tried));
    if (tried.is_new_finding()) {
      body += formatted(R"(<failure type="{}" message="{}">{}</failure>)", name_of(tried.judgement.response), message,
                        xml(description_of(tried)));
    } else if (tried.is_accepted || tried.judgement.response == Response::inconclusive) {
      body += formatted(R"(<skipped message="{}: {}"/>)", tried.is_accepted ? "accepted" : "inconclusive", message);
      ++skipped;
    }
    body += "</testcase>\n";
  }
  return formatted(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="hiptape sweep of {}" tests="{}" failures="{}" errors="0" skipped="{}">
{}  </testsuite>
</testsuites>
)",
                   xml(printable(program)), cases.size(), new_findings(), skipped, body);
}

}  // namespace hiptape::cli
