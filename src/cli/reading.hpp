// What the trace tools share in going through a trace.
#pragma once

#include <functional>

#include "replay/trace/trace.hpp"
#include "src/cli/ledger.hpp"

namespace hiptape::cli {

// Visits each record in the order of time, once `ledger` has followed it. Shows progress unless `activity` is empty.
void read_through(const Trace& trace, Ledger& ledger, std::string_view activity,
                  const std::function<void(const LaneCursor&)>& visit);

// Throws Failure if the output could not be written, or if the trace is damaged.
void finish_reading(const Trace& trace);

// Says so on stderr if a mock gave the trace's answers.
void say_if_simulated(const Trace& trace);

// A poll's hipErrorNotReady is an answer, not a failure.
bool has_failed(const Record& record);

// "exit status 0", "killed by signal 11", "cut off".
std::string ending_text(const Trace& trace);

// The bytes that a call moved from and to the host.
struct Traffic {
  explicit Traffic(const Record& record);
  Word uploaded = 0;
  Word downloaded = 0;
};

}  // namespace hiptape::cli
