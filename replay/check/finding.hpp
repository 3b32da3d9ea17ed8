// What --check tells the hiptape process, which turns the stacks into source lines.
#pragma once

#include "replay/link/protocol.hpp"

namespace hiptape {

struct Finding {
  struct Step {
    std::string label;  // "at", "freed at".
    std::vector<StackFrame> stack;
  };

  std::string heading;
  std::vector<Step> steps;
};

inline auto members(Finding::Step& x) { return std::tie(x.label, x.stack); }
inline auto members(Finding& x) { return std::tie(x.heading, x.steps); }

}  // namespace hiptape
