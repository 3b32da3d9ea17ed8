// Calls as JSON, written straight into text: a tree for each would cost ten times as much.
#pragma once

#include "replay/format/print.hpp"

namespace hiptape::cli {

// Turns what has been written since `from` into what a JSON string holds between its quotes.
void escape_for_json(TextBuffer& out, std::size_t from);

// A JSON string of what write() adds to `out`.
void write_json_string(TextBuffer& out, auto write) {
  const std::size_t start = (out << '"').size();
  write();
  escape_for_json(out, start);
  out << '"';
}

// A call's parameters, as the members of an object. Plain numbers are numbers, a dim3 is a list, and the rest is text
// as `dump` shows it.
void write_json_params(TextBuffer& out, const Printer& printer, const Record& record);

// Its result, as a member.
void write_json_result(TextBuffer& out, const Record& record);

}  // namespace hiptape::cli
