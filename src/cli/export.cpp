// hiptape export: a timeline in the JSON form of Chrome's Trace Event Format, which Perfetto opens.
#include <fcntl.h>

#include "src/cli/call_json.hpp"
#include "src/cli/device_choice.hpp"
#include "src/cli/reading.hpp"
#include "src/cli/tools.hpp"

namespace hiptape::cli {
namespace {

class EventFile {
 public:
  explicit EventFile(File file) : file_(std::move(file)) {}

  void add(const Json& event) {
    text_ += std::exchange(separator_, ",\n");
    text_ += json_text(event, -1);
    if (text_.size() >= 64 * kKiB) file_.write(text_bytes(std::exchange(text_, {})));
  }

  void close(const Json& about) {
    file_.write(text_bytes(formatted("{}\n], \"otherData\": {}}}\n", text_, json_text(about, -1))));
  }

 private:
  File file_;
  std::string text_ = R"({"displayTimeUnit": "ns", "traceEvents": [)";
  std::string_view separator_ = "\n";
};

double microseconds(Nanoseconds time) { return static_cast<double>(time) / kMicrosecond; }

// Viewers take a thread whose id is its process's for the main thread, so lanes keep clear of those.
Word track_of(const Trace& trace, const Trace::Lane& lane) { return trace.processes().rbegin()->first + 1 + lane.id; }

void name_tracks(const Trace& trace, EventFile& events) {
  for (const auto& [id, process] : trace.processes()) {
    const std::string name = process.identity.program + (trace.is_simulated() ? " (simulated)" : "");
    events.add({{"ph", "M"}, {"name", "process_name"}, {"pid", id}, {"args", {{"name", name}}}});
  }
  for (const auto& [id, lane] : trace.lanes()) {
    events.add({{"ph", "M"},
                {"name", "thread_name"},
                {"pid", lane.process},
                {"tid", track_of(trace, lane)},
                {"args", {{"name", trace.label(lane)}}}});
  }
}

Json event_of(const Printer& printer, const Record& record) {
  // A callback is one slice, around the calls that it makes.
  if (record.api_id() == ApiId::callback_return) return {{"ph", "E"}, {"ts", microseconds(record.end())}};
  const bool is_callback = record.api_id() == ApiId::callback;
  std::string name = Printer::function_name(record);
  if (is_launch(record)) name += ' ' + printer.short_name(kernel_of(record));
  Json event = {{"ph", is_callback ? "B" : "X"},
                {"name", name},
                {"cat", has_failed(record) ? "failed" : name_of(record.api().family)},
                {"ts", microseconds(record.start())},
                {"args", arguments_json(printer, record)}};
  if (is_callback) return event;
  event["dur"] = microseconds(record.end() - record.start());
  event["args"]["result"] = Printer::result(record);
  return event;
}

File create(const std::string& path) {
  if (is_trace_file(path)) throw Failure("{} is a trace; -o names the JSON file to write", path);
  // Whoever sends stdout to a file has chosen whether to append.
  return path == "-" ? File("/dev/stdout", O_WRONLY | O_APPEND) : File(path, O_WRONLY | O_CREAT | O_TRUNC);
}

}  // namespace

int export_timeline(const std::string& path, const std::string& output) {
  const Trace trace(path);
  EventFile events(create(output));
  name_tracks(trace, events);
  Ledger ledger;
  const Printer printer(trace.names(), ledger.style());
  std::map<ProcessId, Ledger::Usage> shown;
  read_through(trace, ledger, "exporting", [&](const LaneCursor& cursor) {
    const Record record = cursor.record();
    const ProcessId process = cursor.lane().process;
    if (record.api_id() == ApiId::clock_gettime) return;
    Json event = event_of(printer, record);
    event["pid"] = process;
    event["tid"] = track_of(trace, cursor.lane());
    events.add(event);
    for (std::size_t kind = 0; kind < ledger.usage().size(); ++kind) {
      const Word bytes = ledger.usage()[kind];
      if (std::exchange(shown[process][kind], bytes) == bytes) continue;
      events.add({{"ph", "C"},
                  {"name", formatted("{} memory", Ledger::kMemoryKinds[kind])},
                  {"ts", microseconds(record.start())},
                  {"pid", process},
                  {"args", {{"bytes", bytes}}}});
    }
  });
  events.close({{"backend", trace.session().backend}, {"simulated", trace.is_simulated()}});
  finish_reading(trace);
  say_if_simulated(trace);
  return 0;
}

}  // namespace hiptape::cli
