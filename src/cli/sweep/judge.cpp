#include "src/cli/sweep/judge.hpp"

#include <algorithm>
#include <csignal>

#include "device/support/quantity.hpp"
#include "replay/link/arena.hpp"

namespace hiptape::cli {
namespace {

constexpr int kSignalStatus = 128;
constexpr int kCrashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGSYS, SIGKILL};

bool has_crashed(const Conduct& run) { return std::ranges::count(kCrashes, run.status - kSignalStatus) > 0; }

bool has_same_wording(const Conduct& a, const Conduct& b) {
  return a.out.wording() == b.out.wording() && a.err.wording() == b.err.wording();
}

// How a run's calls differ from the healthy run's.
struct Departure {
  bool goes_elsewhere = false;  // A call succeeds at a new site.
  bool reads_error = false;     // At a new site.
  bool stumbles = false;        // Calls fail that were not made to.
  bool skips_work = false;
  bool skips_other_calls = false;
};

Departure departure_of(const Conduct& run, const Conduct& healthy) {
  Departure departure;
  for (const auto& [id, now] : run.sites) {
    const auto before = healthy.sites.find(id);
    const bool is_new = before == healthy.sites.end();
    if (now.api->family == Family::error) {
      departure.reads_error |= is_new;
      continue;
    }
    departure.goes_elsewhere |= is_new && now.successes > 0;
    departure.stumbles |= !is_new && now.errors > 0 && before->second.errors == 0;
  }
  for (const auto& [id, before] : healthy.sites) {
    const auto now = run.sites.find(id);
    // How often a program polls or asks is a matter of chance.
    if (before.api->is(trait::Query) || (now != run.sites.end() && now->second.calls() >= before.calls())) continue;
    (moves_results(*before.api) ? departure.skips_work : departure.skips_other_calls) = true;
  }
  return departure;
}

// The site has succeeded as often as it does in a healthy run. A loop of polls does so unawares.
bool has_retried(const CallSite& site, const Conduct& run, const Conduct& healthy) {
  const auto now = run.sites.find(site.id);
  return now != run.sites.end() && !site.api->is(trait::Poll) &&
         now->second.successes >= healthy.sites.at(site.id).successes;
}

Judgement judge_success(const CallSite& site, const Conduct& run, const Conduct& healthy) {
  const Departure departure = departure_of(run, healthy);
  if (departure.stumbles) return {Response::ignored, "goes on into calls that fail too, and exits with status 0"};
  if (departure.goes_elsewhere) return {Response::recovered, "takes another path"};
  if (has_retried(site, run, healthy)) return {Response::recovered, "tries again"};
  const bool speaks = !has_same_wording(run, healthy);
  if (!departure.skips_work && !departure.skips_other_calls) {
    return {Response::ignored,
            formatted("{}makes the same calls and exits with status 0", speaks ? "prints other words, but " : "")};
  }
  // What is left is a program that does less. A null pointer or handle has that effect too, unnoticed.
  if (speaks || departure.reads_error) return {Response::recovered, "notices, and does without"};
  const bool is_same_output = run.out.digest() == healthy.out.digest();
  if (departure.skips_work && is_same_output) return {Response::recovered, "gets the same output another way"};
  // Host memory that is missing would have been missed.
  const bool is_host_memory =
      site.api->family == Family::memory && site.api->name.find("Host") != std::string_view::npos;
  if (is_host_memory && !departure.skips_work) return {Response::recovered, "does without pinned memory"};
  return {Response::ignored, "leaves calls out, prints its lines all the same, and exits with status 0"};
}

}  // namespace

bool moves_results(const Api& api) {
  return api.family == Family::launch || api.family == Family::copy || api.family == Family::set ||
         api.name == "hipGraphLaunch";
}

bool is_alike(const Conduct& run, const Conduct& control) {
  const Departure departure = departure_of(run, control);
  return run.status == control.status && has_same_wording(run, control) && !departure.goes_elsewhere &&
         !departure.reads_error && !departure.skips_work;
}

std::string ending_of(const Conduct& run) {
  if (run.timed_out) return formatted("is still running after {}", duration_text(run.duration));
  const int signal = run.status - kSignalStatus;
  if (has_crashed(run) || signal == SIGABRT) return formatted("is killed by signal {} ({})", signal, strsignal(signal));
  return formatted("exits with status {}", run.status);
}

Judgement judge(const Case& tried, const Conduct& run, const Conduct& healthy) {
  if (!run.fired) return {Response::inconclusive, "does not reach the site again, and " + ending_of(run)};
  if (run.timed_out) return {Response::hung, ending_of(run)};
  if (has_crashed(run)) return {Response::crashed, ending_of(run)};
  if (run.status != 0 && run.err.shows_corruption())
    return {Response::crashed, "corrupts memory, and " + ending_of(run)};
  if (run.status == static_cast<int>(Verdict::failure)) {
    return {Response::inconclusive, "takes a path that hiptape cannot follow"};
  }
  if (run.status != 0) return {Response::reported, ending_of(run)};
  if (tried.manner == Manner::fault) return {Response::ignored, "exits with status 0"};
  return judge_success(*tried.site, run, healthy);
}

}  // namespace hiptape::cli
