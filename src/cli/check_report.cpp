#include "src/cli/check_report.hpp"

#include "device/support/text.hpp"

namespace hiptape::cli {
namespace {

constexpr std::size_t kLinesOfStack = 3;  // Enough to see past a wrapper.

}  // namespace

void CheckReport::serve(Connection& connection) {
  const std::optional<Message> request = connection.receive();
  if (!request) return;
  WordReader message(request->words);
  if (request->topic == Topic::finding) return print(read<Finding>(message));
  if (request->topic != Topic::argument_types) throw_overwritten();
  connection.send_now(Topic::reply, message_of(investigator_.argument_layouts(read<KernelQuestion>(message))).span());
}

void CheckReport::print(const Finding& finding) {
  std::string text = printable(finding.heading);
  for (const Finding::Step& step : finding.steps) {
    std::string_view label = step.label;
    for (const std::string& line : investigator_.call_chain(step.stack, kLinesOfStack)) {
      text += formatted("\n  {} {}", std::exchange(label, "  from"), printable(line));
    }
  }
  const std::scoped_lock lock(mutex_);
  if (printed_.insert(text).second) say_text(text);
}

void CheckReport::finish(Arena& session) {
  server_.reset();
  if (arena_->verdict == Verdict::failure) session.conclude(Verdict::failure);
  if (printed_.empty()) return;
  say("--check made {}", counted(printed_.size(), "finding"));
  session.misuse_found = true;
}

}  // namespace hiptape::cli
