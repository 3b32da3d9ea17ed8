#pragma once

#include <map>
#include <mutex>

#include "device/runtime/runtime.hpp"
#include "replay/format/ignore.hpp"
#include "replay/format/print.hpp"
#include "replay/link/connection.hpp"
#include "replay/play/translation.hpp"

namespace hiptape {

// A call that the program is making, encoded as the recorder would have.
struct Attempt {
  Record record;
  const Kernel* kernel;  // The one that it refers to, if any.
  Address kernel_home;   // An address in the file that registered that.
};

// Decides whether a call is the recorded one, allowing for what differs between any two runs.
class Matcher {
 public:
  using Differences = std::vector<std::string>;

  Matcher(Runtime& runtime, const Translation& translation, const IgnoreRules& ignore, Arena& arena)
      : runtime_(runtime), translation_(translation), ignore_(ignore), arena_(arena) {}

  bool matches(const Record& recorded, const Attempt& attempt) {
    const Record& actual = attempt.record;
    return recorded.api_id() == actual.api_id() &&
           (is_identical(recorded, actual) || compare(recorded, attempt, nullptr));
  }

  // For people. `printer` knows the names on both sides.
  Differences explain(const Record& recorded, const Attempt& attempt, const Printer& printer);

 private:
  // What is known about each of a kernel's arguments.
  struct Argument {
    KernelArgument place;
    ArgumentLayout layout;  // Ignored bytes count as padding.
  };

  struct Report {
    const Printer& printer;
    Differences differences;
  };

  static bool is_identical(const Record& recorded, const Record& actual);
  bool compare(const Record& recorded, const Attempt& attempt, Report* report);
  bool compare_inputs(const Record& recorded, const Attempt& attempt, Report* report) const;
  bool compare_texts(const Record& recorded, const Record& actual, Report* report) const;
  bool compare_arguments(Bytes recorded, Bytes actual, const Attempt& attempt, Report* report);
  bool is_same_value(const Input& recorded, Word actual, const Attempt& attempt) const;
  bool is_same_address(Word recorded, Word actual, bool known_pointer) const;
  const std::vector<Argument>& arguments_of(const Attempt& attempt, std::size_t packed_size);
  static void explain_argument(const Kernel& kernel, std::size_t index, const Argument& argument, Bytes recorded,
                               Bytes actual, std::span<const std::size_t> bytes, Differences& differences);

  Runtime& runtime_;
  const Translation& translation_;
  const IgnoreRules& ignore_;
  Arena& arena_;

  std::mutex mutex_;  // For the two below. It is never held together with the Runtime's.
  std::map<std::pair<Word, std::size_t>, std::vector<Argument>> arguments_;
  std::set<std::pair<Word, std::size_t>> assumptions_told_;
};

}  // namespace hiptape
