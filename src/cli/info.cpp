// hiptape info: a trace on one screen.
#include <ctime>

#include "device/support/quantity.hpp"
#include "device/support/text.hpp"
#include "src/cli/device_choice.hpp"
#include "src/cli/json.hpp"
#include "src/cli/reading.hpp"
#include "src/cli/terminal.hpp"
#include "src/cli/tools.hpp"

namespace hiptape::cli {
namespace {

constexpr std::size_t kRowsShown = 10;

struct Tally {
  Word count = 0;
  Nanoseconds time = 0;
};

struct Summary {
  void add(const Record& record);
  std::map<std::string_view, Tally> apis() const;  // Those that were called, by name.

  Word calls = 0, launches = 0, uploaded = 0, downloaded = 0;
  Nanoseconds duration = 0;
  Ledger::Usage peak{};
  std::array<Tally, kApiCount> by_api{};  // By Api::index.
  std::map<Word, Tally> kernels;
  std::map<std::string, Tally> errors;
};

void Summary::add(const Record& record) {
  duration = std::max(duration, record.end());
  if (record.api().family == Family::host) return;
  ++calls;
  Tally& api = by_api[record.api().index];
  ++api.count;
  api.time += record.end() - record.start();
  const Traffic traffic(record);
  uploaded += traffic.uploaded;
  downloaded += traffic.downloaded;
  if (has_failed(record) || record.has(Record::kUnfinished)) {
    ++errors[formatted("{} = {}", Printer::function_name(record), Printer::result(record))].count;
  } else if (is_launch(record)) {
    ++launches;
    ++kernels[kernel_of(record)].count;
  }
}

std::map<std::string_view, Tally> Summary::apis() const {
  std::map<std::string_view, Tally> called;
  for (const Api& api : all_apis()) {
    const Tally& tally = by_api[api.index];
    if (tally.count == 0) continue;
    called[api.name].count += tally.count;
    called[api.name].time += tally.time;
  }
  return called;
}

Summary summarise(const Trace& trace) {
  Summary summary;
  Ledger ledger;
  read_through(trace, ledger, "reading", [&](const LaneCursor& cursor) {
    summary.add(cursor.record());
    std::ranges::transform(summary.peak, ledger.usage(), summary.peak.begin(), std::ranges::max);
  });
  return summary;
}

// The most frequent first.
template <class Key>
std::vector<std::pair<Key, Tally>> ranked(const std::map<Key, Tally>& tallies) {
  std::vector<std::pair<Key, Tally>> rows(tallies.begin(), tallies.end());
  std::ranges::stable_sort(rows, std::greater(), [](const auto& row) { return row.second.count; });
  return rows;
}

std::string date_of(const Trace& trace) {
  const std::time_t seconds = trace.session().realtime_start / kSecond;
  std::tm parts{};
  char text[32] = "";
  if (gmtime_r(&seconds, &parts) != nullptr) std::strftime(text, sizeof text, "%FT%TZ", &parts);
  return text;
}

std::string hip_version_of(const Trace& trace) {
  if (trace.processes().empty()) return "none";
  const HipVersion version = trace.processes().begin()->second.identity.hip_version;
  return std::to_string(major_of(version));
}

Word threads_of(const Trace& trace) {
  return static_cast<Word>(
      std::ranges::count_if(trace.lanes(), [](const auto& lane) { return !lane.second.is_callbacks; }));
}

void print_as_json(const Trace& trace, const Summary& summary) {
  const Printer printer(trace.names());
  const std::vector<Profile> devices = devices_of(trace);
  Json peak = Json::object();
  for (std::size_t i = 0; i < summary.peak.size(); ++i) peak[std::string(Ledger::kMemoryKinds[i])] = summary.peak[i];
  Json kernels = Json::array();
  for (const auto& [identity, tally] : ranked(summary.kernels)) {
    kernels.push_back({{"name", printer.name(identity)}, {"launches", tally.count}});
  }
  Json apis = Json::array();
  for (const auto& [name, tally] : ranked(summary.apis())) {
    apis.push_back({{"name", name}, {"calls", tally.count}, {"time_ns", tally.time}});
  }
  Json errors = Json::array();
  for (const auto& [call, tally] : ranked(summary.errors)) errors.push_back({{"call", call}, {"count", tally.count}});
  print_json({{"program", trace.session().program},
              {"recorded", date_of(trace)},
              {"hiptape", trace.session().tool_version},
              {"hip", hip_version_of(trace)},
              {"backend", trace.session().backend},
              {"simulated", trace.is_simulated()},
              {"injected", split(trace.session().injected, '\n')},
              {"device", devices.empty() ? "none" : devices[0].name},
              {"device_count", devices.size()},
              {"complete", trace.is_complete()},
              {"status", trace.ending() ? Json(trace.ending()->status) : Json()},
              {"duration_ns", summary.duration},
              {"processes", trace.processes().size()},
              {"threads", threads_of(trace)},
              {"calls", summary.calls},
              {"launches", summary.launches},
              {"uploaded_bytes", summary.uploaded},
              {"downloaded_bytes", summary.downloaded},
              {"peak_bytes", peak},
              {"kernels", kernels},
              {"apis", apis},
              {"errors", errors}},
             2);
}

void print_fact(std::string_view name, std::string_view text) {
  print("{} {}", coloured(Colour::bold, formatted("{:<11}", name)), printable(text));
}

// describe(key, tally) gives the text beside each count.
template <class Key>
void print_table(std::string_view heading, const std::map<Key, Tally>& tallies, auto describe) {
  if (tallies.empty()) return;
  print("\n{}", coloured(Colour::bold, heading));
  const auto rows = ranked(tallies);
  for (const auto& [key, tally] : std::span(rows).first(std::min(rows.size(), kRowsShown))) {
    print("{:>10}  {}", tally.count, describe(key, tally));
  }
  if (rows.size() > kRowsShown) print("{:>10}  and {} more, which --json lists", "", rows.size() - kRowsShown);
}

void print_as_text(const Trace& trace, const Summary& summary) {
  const SessionInfo& session = trace.session();
  const std::string_view simulated = trace.is_simulated() ? " (simulated)" : "";
  print_fact("program", formatted("{}, for HIP {}; {}", session.program, hip_version_of(trace), ending_text(trace)));
  print_fact("recorded", formatted("{} by hiptape {}", date_of(trace), session.tool_version));
  print_fact("backend", formatted("{}{}", session.backend, simulated));
  for (const std::string_view rule : split(session.injected, '\n')) print_fact("injected", rule);
  for (const Profile& device : devices_of(trace)) {
    print_fact("device", formatted("{}, {}, {} CUs, {}{}", device.name, device.gcnArchName, device.multiProcessorCount,
                                   size_text(device.totalGlobalMem), simulated));
  }
  print_fact("duration", formatted("{}{}", duration_text(summary.duration), simulated));
  print_fact("calls", formatted("{}, with {}, on {} of {}", summary.calls, counted(summary.launches, "launch"),
                                counted(threads_of(trace), "thread"), counted(trace.processes().size(), "process")));
  print_fact("copied",
             formatted("{} from the host, {} to it", size_text(summary.uploaded), size_text(summary.downloaded)));
  std::vector<std::string> peaks;
  for (std::size_t i = 0; i < summary.peak.size(); ++i) {
    if (summary.peak[i] > 0) peaks.push_back(formatted("{} {}", size_text(summary.peak[i]), Ledger::kMemoryKinds[i]));
  }
  print_fact("peak memory", peaks.empty() ? "none" : join(peaks, ", "));
  print_fact("file",
             formatted("{}, {}", size_text(trace.file().size()), trace.is_complete() ? "complete" : "incomplete"));

  const Printer printer(trace.names());
  print_table("Kernels, by launches", summary.kernels, [&](Word identity, Tally) { return printer.name(identity); });
  print_table(
      formatted("Calls, and the host's time in them{}", simulated), summary.apis(),
      [](std::string_view name, Tally tally) { return formatted("{:<40} {}", name, duration_text(tally.time)); });
  print_table("Errors", summary.errors, [](const std::string& call, Tally) { return coloured(Colour::red, call); });
}

}  // namespace

int info(const std::string& path, bool json) {
  Trace trace(path);
  trace.check_pieces();
  (json ? print_as_json : print_as_text)(trace, summarise(trace));
  finish_reading(trace);
  return 0;
}

}  // namespace hiptape::cli
