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

void print_as_json(const Trace& trace, const Printer& printer, const LaneCursor& cursor) {
  const Record record = cursor.record();
  Json call = {{"thread", trace.label(cursor.lane())},
               {"number", cursor.index() + 1},
               {"api", Printer::function_name(record)},
               {"args", arguments_json(printer, record)},
               {"result", Printer::result(record)},
               {"start_ns", record.start()},
               {"duration_ns", record.end() - record.start()},
               {"simulated", trace.is_simulated()}};
  if (const Word kernel = kernel_of(record)) call["kernel"] = printer.name(kernel);
  print_line(json_text(call, -1));
}

void print_as_text(const Trace& trace, const Printer& printer, const LaneCursor& cursor, bool with_times) {
  const Record record = cursor.record();
  std::string place = formatted("[{}] {:>4}", trace.label(cursor.lane()), cursor.index() + 1);
  std::string line = printer.line(record);
  if (has_failed(record)) line = coloured(Colour::red, line);
  if (with_times) {
    place += formatted(" {:>12.6f}", static_cast<double>(record.start()) / kSecond);
    line += coloured(Colour::faint, formatted(" <{}>", duration_text(record.end() - record.start())));
  }
  print("{}  {}", coloured(Colour::faint, place), line);
}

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
  // Progress would get in the way of lines that go to the terminal, or to a pager.
  read_through(trace, ledger, std::filesystem::is_regular_file("/dev/stdout") ? "reading" : "",
               [&](const LaneCursor& cursor) {
                 if (!filter.admits(cursor.lane(), cursor.record())) return;
                 if (options.json) return print_as_json(trace, printer, cursor);
                 print_as_text(trace, printer, cursor, options.times);
               });
  finish_reading(trace);
  if (!options.json) say_if_simulated(trace);
  return 0;
}

}  // namespace hiptape::cli
