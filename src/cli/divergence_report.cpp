#include "src/cli/divergence_report.hpp"

#include <deque>

#include "device/support/text.hpp"
#include "replay/format/print.hpp"

namespace hiptape::cli {
namespace {

constexpr std::size_t kCallsBefore = 5;
constexpr Word kRecordsSearched = 4096;  // For those, among clock readings.

}  // namespace

std::string divergence_report(const Trace& trace, const Divergence& divergence, const std::string& site) {
  const Printer printer(trace.names());
  std::string heading = "the program has diverged from the trace";
  std::string recorded = "nothing";
  std::deque<std::string> before;
  if (divergence.lane) {
    const Trace::Lane& lane = trace.lanes().at(*divergence.lane);
    heading += formatted(" at call {} of {}", divergence.index + 1, trace.label(lane));
    LaneCursor cursor(trace, lane, divergence.index - std::min(divergence.index, kRecordsSearched));
    for (; !cursor.done() && cursor.index() < divergence.index; cursor.advance()) {
      if (cursor.record().is_reading()) continue;
      before.push_back(formatted("    {:>4}  {}", cursor.index() + 1, printer.line(cursor.record())));
      if (before.size() > kCallsBefore) before.pop_front();
    }
    if (!cursor.done()) recorded = printer.line(cursor.record());
  }
  std::vector<std::string> lines{heading};
  for (const std::string& difference : divergence.differences) lines.push_back("  " + printable(difference));
  lines.push_back("  recorded: " + recorded);
  lines.push_back("  actual:   " + divergence.actual);
  if (!site.empty()) lines.push_back("  at " + printable(site));
  if (!before.empty()) lines.emplace_back("  after:");
  lines.insert(lines.end(), before.begin(), before.end());
  return join(lines, "\n");
}

}  // namespace hiptape::cli
