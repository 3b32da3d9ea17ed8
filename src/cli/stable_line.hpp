#pragma once

#include "replay/format/ignore.hpp"
#include "src/cli/ledger.hpp"
#include "src/cli/tools.hpp"

namespace hiptape::cli {

// Prints the record that a ledger has just followed, without what differs between any two runs or is to be ignored.
class StableLines {
 public:
  StableLines(const Trace& trace, const Ledger& ledger, const Comparison& comparison);

  bool includes(const Record& record) const;
  void write_line(TextBuffer& out, const Record& record);

 private:
  Record without_ignored(const Record& record);
  void blank_ignored_arguments(const Kernel& kernel, MutableBytes arguments);
  void write_digests(TextBuffer& out, const Record& record) const;

  const Names& names_;
  const Comparison& comparison_;
  IgnoreRules ignore_;
  Printer printer_;
  std::vector<Word> copy_;
  std::unordered_map<Word, std::vector<std::size_t>> ignored_bytes_;  // By kernel.
};

}  // namespace hiptape::cli
