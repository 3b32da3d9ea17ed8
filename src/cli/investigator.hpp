#pragma once

#include <mutex>

#include "replay/link/protocol.hpp"
#include "src/debug/debug_info.hpp"

namespace hiptape::cli {

// Answers the program's questions about its own source, from debug information. Safe to share among threads.
class Investigator {
 public:
  // "timer.cpp:88 in Timer::stop()"; empty for an empty stack.
  std::string call_site(std::span<const StackFrame> stack);
  // That, and those of its callers that have a line: at most `limit` in all.
  std::vector<std::string> call_chain(std::span<const StackFrame> stack, std::size_t limit);

  std::vector<ArgumentLayout> argument_layouts(const KernelQuestion& question);

 private:
  std::mutex mutex_;
  debug::DebugInfo debug_info_;
};

}  // namespace hiptape::cli
