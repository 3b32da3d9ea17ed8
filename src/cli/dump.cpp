// hiptape dump: a line for each call.
#include <filesystem>
#include <set>

#include "device/support/pattern.hpp"
#include "device/support/quantity.hpp"
#include "src/cli/call_json.hpp"
#include "src/cli/listing.hpp"
#include "src/cli/reading.hpp"
#include "src/cli/terminal.hpp"
#include "src/cli/tools.hpp"

namespace hiptape::cli {
namespace {

// A call has to pass every filter that was given.
class Filter {
 public:
  Filter(const Trace& trace, const DumpOptions& options) : options_(options) {
    const KernelPattern api(options.api.value_or("^"));
    for (const Api& known : all_apis()) apis_.push_back(api.matches(known.name));
    if (std::ranges::count(apis_, true) == 0) throw Failure("--api {} matches no call of HIP's", *options.api);
    if (!options.kernel) return;
    const KernelPattern kernel(*options.kernel);
    for (const auto& [identity, entry] : trace.names()) {
      if (kernel.matches(entry.name)) kernels_.insert(identity);
    }
  }

  bool admits(const Trace::Lane& lane, const Record& record) const {
    return apis_[record.api().index] && (!options_.failed || has_failed(record)) &&
           (!options_.thread || (lane.number == *options_.thread && !lane.is_callbacks)) &&
           options_.process.value_or(lane.process) == lane.process &&
           (!options_.kernel || kernels_.contains(kernel_of(record)));
  }

 private:
  const DumpOptions& options_;
  std::vector<bool> apis_;
  std::set<Word> kernels_;
};

class LineWriter {
 public:
  LineWriter(const Trace& trace, const Printer& printer) : printer_(printer), is_simulated_(trace.is_simulated()) {
    for (const auto& [id, lane] : trace.lanes()) labels_[id] = trace.label(lane);
  }

  void write_json(TextBuffer& out, const LaneCursor& cursor) const {
    const Record record = cursor.record();
    out << R"({"thread":")" << labels_.at(cursor.lane().id) << R"(","number":)" << cursor.index() + 1;
    Printer::write_function(out << R"(,"api":")", record);
    write_json_params(out << R"(","args":{)", printer_, record);
    write_json_result(out << "},", record);
    out << R"(,"start_ns":)" << record.start() << R"(,"duration_ns":)" << record.end() - record.start();
    is_simulated_ ? out << R"(,"simulated":true)" : out << R"(,"simulated":false)";
    if (const Word kernel = kernel_of(record)) {
      write_json_string(out << R"(,"kernel":)", [&] { out << printer_.name(kernel); });
    }
    out << '}';
  }

  void write_text(TextBuffer& out, const LaneCursor& cursor, bool with_times) const {
    const Record record = cursor.record();
    write_coloured(out, Colour::faint, [&] {
      const std::size_t number = (out << '[' << labels_.at(cursor.lane().id) << "] ").size();
      (out << cursor.index() + 1).pad(number, 4, ' ');
      if (!with_times) return;
      const std::size_t time = (out << ' ').size();
      out.convert(static_cast<double>(record.start()) / kSecond, std::chars_format::fixed, 6).pad(time, 12, ' ');
    });
    out << "  ";
    const auto write_line = [&] { printer_.write_line(out, record); };
    has_failed(record) ? write_coloured(out, Colour::red, write_line) : write_line();
    if (!with_times) return;
    write_coloured(out, Colour::faint, [&] { out << " <" << duration_text(record.end() - record.start()) << '>'; });
  }

 private:
  const Printer& printer_;
  bool is_simulated_;
  std::unordered_map<LaneId, std::string> labels_;
};

void print_stable(const Trace& trace) {
  const Listing listing(trace, {});
  for (const auto& [key, section] : listing.sections()) {
    print("[{}]", section.title);
    for (Listing::Reader reader(listing, section); const auto line = reader.next();) print_line(line->text);
  }
}

}  // namespace

int dump(const DumpOptions& options) {
  const Trace trace(options.trace);
  buffer_output();
  if (options.stable) {
    print_stable(trace);
    finish_reading(trace);
    return 0;
  }
  const Filter filter(trace, options);
  Ledger ledger;
  PrintStyle style = options.raw ? PrintStyle() : ledger.style();
  style.is_verbose = options.verbose;
  const Printer printer(trace.names(), style);
  const LineWriter writer(trace, printer);
  TextBuffer line;
  // Progress would get in the way of lines that go to the terminal, or to a pager.
  read_through(trace, ledger, std::filesystem::is_regular_file("/dev/stdout") ? "reading" : "",
               [&](const LaneCursor& cursor) {
                 if (!filter.admits(cursor.lane(), cursor.record())) return;
                 line.truncate(0);
                 options.json ? writer.write_json(line, cursor) : writer.write_text(line, cursor, options.times);
                 print_line(line.view());
               });
  finish_reading(trace);
  if (!options.json) say_if_simulated(trace);
  return 0;
}

}  // namespace hiptape::cli
