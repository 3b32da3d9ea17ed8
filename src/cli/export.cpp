// hiptape export: a timeline in the JSON form of Chrome's Trace Event Format, which Perfetto opens.
#include <fcntl.h>

#include "src/cli/call_json.hpp"
#include "src/cli/device_choice.hpp"
#include "src/cli/json.hpp"
#include "src/cli/reading.hpp"
#include "src/cli/tools.hpp"

namespace hiptape::cli {
namespace {

class EventFile {
 public:
  explicit EventFile(File file) : file_(std::move(file)) { text_ << R"({"displayTimeUnit": "ns", "traceEvents": [)"; }

  // Where to write the next event.
  TextBuffer& next() {
    if (text_.size() >= 64 * kKiB) flush();
    return text_ << comma_ << '\n';
  }

  void add(const Json& event) { next() << json_text(event, -1); }

  void close(const Json& about) {
    text_ << "\n], \"otherData\": " << json_text(about, -1) << "}\n";
    flush();
  }

 private:
  void flush() {
    file_.write(text_bytes(text_.view()));
    text_.truncate(0);
  }

  File file_;
  TextBuffer text_;
  Separator comma_{","};
};

void write_microseconds(TextBuffer& out, Nanoseconds time) {
  static_assert(Record::kTick * 10 == kMicrosecond);
  const Nanoseconds ticks = time / Record::kTick;
  if (ticks < 0) out << '-';
  out << std::abs(ticks) / 10 << '.' << std::abs(ticks) % 10;
}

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

// A callback is one slice, around the calls that it makes.
void write_event(TextBuffer& out, const Printer& printer, const Record& record) {
  if (record.api_id() == ApiId::callback_return) return write_microseconds(out << R"("ph":"E","ts":)", record.end());
  const bool is_callback = record.api_id() == ApiId::callback;
  Printer::write_function(out << R"("ph":")" << (is_callback ? 'B' : 'X') << R"(","name":")", record);
  if (is_launch(record)) {
    const std::size_t kernel = (out << ' ').size();
    escape_for_json(out << printer.short_name(kernel_of(record)), kernel);
  }
  out << R"(","cat":")" << (has_failed(record) ? "failed" : name_of(record.api().family));
  write_microseconds(out << R"(","ts":)", record.start());
  write_json_params(out << R"(,"args":{)", printer, record);
  if (is_callback) {
    out << '}';
    return;
  }
  if (!record.api().params.empty()) out << ',';
  write_json_result(out, record);
  write_microseconds(out << R"(},"dur":)", record.end() - record.start());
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
    if (record.is_reading()) return;
    TextBuffer& out = events.next();
    write_event(out << '{', printer, record);
    out << R"(,"pid":)" << process << R"(,"tid":)" << track_of(trace, cursor.lane()) << '}';
    Ledger::Usage& last = shown[process];
    for (std::size_t kind = 0; kind < last.size(); ++kind) {
      const Word bytes = ledger.usage()[kind];
      if (std::exchange(last[kind], bytes) == bytes) continue;
      events.next() << R"({"ph":"C","name":")" << Ledger::kMemoryKinds[kind] << R"( memory","ts":)";
      write_microseconds(out, record.start());
      out << R"(,"pid":)" << process << R"(,"args":{"bytes":)" << bytes << "}}";
    }
  });
  events.close({{"backend", trace.session().backend}, {"simulated", trace.is_simulated()}});
  finish_reading(trace);
  say_if_simulated(trace);
  return 0;
}

}  // namespace hiptape::cli
