#include "replay/play/matcher.hpp"

#include "device/support/text.hpp"
#include "replay/capture/fingerprint.hpp"
#include "replay/capture/stack.hpp"

namespace hiptape {
namespace {

constexpr std::size_t kMaxInputs = 64;  // Compared without allocating.

// The grid, the block and the shared memory.
bool is_shape(const Api& api, const Input& input) {
  return api.family == Family::launch && input.field.kind == Kind::natural;
}

Bytes kernel_arguments(const Record& record) {
  const auto note = record.notes().find(NoteKind::kernel_arguments, 0);
  return note ? note->bytes : Bytes();
}

}  // namespace

bool Matcher::is_identical(const Record& recorded, const Record& actual) {
  const WordSpan inputs = actual.words().subspan(Record::kHeaderWords);
  const WordSpan stored = recorded.words().subspan(Record::kHeaderWords);
  if (stored.size() < inputs.size() || std::memcmp(stored.data(), inputs.data(), inputs.size_bytes()) != 0)
    return false;
  const bool has_more_inputs = stored.size() > inputs.size() && is_input(static_cast<NoteKind>(stored[inputs.size()]));
  return !has_more_inputs && recorded.has(Record::kPerThreadStream) == actual.has(Record::kPerThreadStream);
}

Matcher::Differences Matcher::explain(const Record& recorded, const Attempt& attempt, const Printer& printer) {
  Report report{printer, {}};
  if (recorded.api_id() == attempt.record.api_id()) compare(recorded, attempt, &report);
  if (report.differences.empty()) {
    report.differences.push_back(formatted("the program called {} where the recording has {}",
                                           Printer::function_name(attempt.record), Printer::function_name(recorded)));
  }
  return report.differences;
}

bool Matcher::compare(const Record& recorded, const Attempt& attempt, Report* report) {
  const Record& actual = attempt.record;
  if (recorded.has(Record::kPerThreadStream) != actual.has(Record::kPerThreadStream)) return false;
  if (recorded.has(Record::kUnmodelled)) return true;  // It may lack its inputs, and replay ends there anyway.
  bool same = compare_inputs(recorded, attempt, report);
  if (same || report != nullptr) same &= compare_texts(recorded, actual, report);
  if (attempt.kernel != nullptr && (same || (report != nullptr && kernel_of(recorded) == attempt.kernel->identity))) {
    same &= compare_arguments(kernel_arguments(recorded), kernel_arguments(actual), attempt, report);
  }
  return same;
}

bool Matcher::compare_inputs(const Record& recorded, const Attempt& attempt, Report* report) const {
  thread_local std::vector<Word> actual;
  actual.clear();
  actual.reserve(kMaxInputs);
  for_each_input(attempt.record, [&](const Input& input) { actual.push_back(input.value); });
  bool same = true;
  std::size_t count = 0;
  for_each_input(recorded, [&](const Input& input) {
    const std::size_t index = count++;
    if (index >= actual.size() || input.value == actual[index] || is_same_value(input, actual[index], attempt)) return;
    same = false;
    if (report == nullptr) return;
    report->differences.push_back(formatted("{}: recorded {}, actual {}", label_of(input),
                                            report->printer.value(input.field, input.value),
                                            report->printer.value(input.field, actual[index])));
  });
  return same && count == actual.size();
}

bool Matcher::is_same_value(const Input& recorded, Word actual, const Attempt& attempt) const {
  const Kind kind = recorded.field.kind;
  if (kind == Kind::address || is_handle(kind)) {
    const std::scoped_lock lock(runtime_.mutex);
    if (is_handle(kind) ? translation_.recorded_handle(actual) == recorded.value
                        : translation_.is_same_pointer(recorded.value, actual)) {
      return true;
    }
  }
  return ignore_.parameter(recorded.param) || (attempt.kernel != nullptr && is_shape(attempt.record.api(), recorded) &&
                                               ignore_.launch_shape(*attempt.kernel));
}

bool Matcher::compare_texts(const Record& recorded, const Record& actual, Report* report) const {
  bool same = true;
  const std::span<const Param> params = actual.api().params;
  for (std::size_t i = 0; i < params.size(); ++i) {
    if (params[i].pass != Pass::text || ignore_.parameter(params[i])) continue;
    const auto before = recorded.notes().find(NoteKind::text, i);
    const auto now = actual.notes().find(NoteKind::text, i);
    if (!before || !now || as_text(before->bytes) == as_text(now->bytes)) continue;
    same = false;
    if (report == nullptr) break;
    report->differences.push_back(formatted("{}: recorded {}, actual {}", params[i].name,
                                            report->printer.param(recorded, i), report->printer.param(actual, i)));
  }
  return same;
}

// Unless the word is known to be a pointer, both values have to look like addresses.
bool Matcher::is_same_address(Word recorded, Word actual, bool known_pointer) const {
  std::unique_lock lock(runtime_.mutex);
  if (!translation_.is_same_pointer(recorded, actual)) return false;
  if (translation_.recorded_address(actual)) return true;
  lock.unlock();
  return known_pointer || (looks_like_address(recorded) && looks_like_address(actual) && is_mapped(actual));
}

const std::vector<Matcher::Argument>& Matcher::arguments_of(const Attempt& attempt, std::size_t packed_size) {
  const Kernel& kernel = *attempt.kernel;
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = arguments_.try_emplace({kernel.identity ^ kernel.code_digest, packed_size});
  std::vector<Argument>& arguments = entry->second;
  if (!is_new) return arguments;

  KernelQuestion question{kernel, {module_at(attempt.kernel_home)}};
  if (kernel.arguments.empty()) question.kernel.arguments = {{0, static_cast<std::uint32_t>(packed_size), false}};
  for (StackFrame& frame : program_stack()) question.modules.push_back(std::move(frame.module));
  const std::optional<Words> reply = ask(arena_, Topic::argument_types, message_of(question));
  if (!reply) throw Failure("the hiptape process has stopped answering");
  WordReader reader(reply->span());
  for (ArgumentLayout& layout : read<std::vector<ArgumentLayout>>(reader)) {
    const KernelArgument& place = question.kernel.arguments.at(arguments.size());
    if (place.is_pointer) layout.bytes.assign(place.size, ArgumentLayout::kPointer);
    for (const IgnoreRules::ByteRange& range : ignore_.argument_bytes(kernel, arguments.size())) {
      for (std::size_t i = range.first; i < place.size && i <= range.last; ++i)
        layout.bytes[i] = ArgumentLayout::kPadding;
      layout.assumed_empty = false;
    }
    arguments.push_back({place, std::move(layout)});
  }
  return arguments;
}

bool Matcher::compare_arguments(Bytes recorded, Bytes actual, const Attempt& attempt, Report* report) {
  if (std::ranges::equal(recorded, actual)) return true;
  const Kernel& kernel = *attempt.kernel;
  if (recorded.size() != actual.size()) {
    if (report != nullptr) {
      report->differences.push_back(
          formatted("the kernel's arguments: recorded {} bytes, actual {}", recorded.size(), actual.size()));
    }
    return false;
  }
  bool same = true;
  const std::vector<Argument>& arguments = arguments_of(attempt, actual.size());
  std::vector<std::size_t> differing;
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const auto& [place, layout] = arguments[index];
    const Bytes before = recorded.subspan(place.offset, place.size);
    const Bytes now = actual.subspan(place.offset, place.size);
    differing.clear();
    for (std::size_t i = 0; i < place.size; ++i) {
      if (before[i] == now[i] || layout.bytes[i] == ArgumentLayout::kPadding) continue;
      const std::size_t word = round_down(i, sizeof(Word));
      if (fits(word, sizeof(Word), place.size) && is_same_address(load<Word>(&before[word]), load<Word>(&now[word]),
                                                                  layout.bytes[word] == ArgumentLayout::kPointer)) {
        i = word + sizeof(Word) - 1;
      } else {
        differing.push_back(i);
      }
    }
    if (layout.assumed_empty && before[0] != now[0]) {
      const std::scoped_lock lock(mutex_);
      if (assumptions_told_.emplace(kernel.identity, index).second) {
        say("note: argument {} of {} is taken for an empty functor, and not compared; build with -g to be sure", index,
            demangle(kernel.name));
      }
    }
    if (differing.empty()) continue;
    same = false;
    if (report == nullptr) break;
    explain_argument(kernel, index, arguments[index], before, now, differing, report->differences);
  }
  return same;
}

void Matcher::explain_argument(const Kernel& kernel, std::size_t index, const Argument& argument, Bytes recorded,
                               Bytes actual, std::span<const std::size_t> bytes, Differences& differences) {
  const std::string& type = argument.layout.type;
  const std::string label = formatted("kernel argument {}{}", index, type.empty() ? "" : " (" + type + ")");
  const bool is_scalar = std::has_single_bit(actual.size()) && actual.size() <= sizeof(Word);
  // Padding runs up to the next member, so a run is taken to its group of four's end: on another day the same padding
  // differs in other bytes.
  std::vector<IgnoreRules::ByteRange> runs;
  for (const std::size_t byte : bytes) {
    if (runs.empty() || runs.back().last + 1 < byte) runs.push_back({byte, byte});
    runs.back().last = std::min(round_up(byte + 1, 4), actual.size()) - 1;
  }
  if (is_scalar) {
    differences.push_back(formatted("{}: recorded {}, actual {}", label,
                                    argument_text(recorded, argument.place.is_pointer),
                                    argument_text(actual, argument.place.is_pointer)));
  }
  for (const IgnoreRules::ByteRange& run : runs) {
    const std::size_t size = run.last - run.first + 1;
    if (!is_scalar) {
      differences.push_back(formatted("{}, bytes {}-{}: recorded {}, actual {}", label, run.first, run.last,
                                      argument_text(recorded.subspan(run.first, size), false),
                                      argument_text(actual.subspan(run.first, size), false)));
    }
    if (argument.layout.bytes.substr(run.first, size).find(ArgumentLayout::kUnknown) == std::string::npos) continue;
    differences.push_back(
        formatted("  without debug information (-g), padding cannot be told from data; if these bytes are padding, add"
                  " --ignore {}",
                  IgnoreRules::rule_for(kernel, index, run)));
  }
}

}  // namespace hiptape
