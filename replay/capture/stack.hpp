#pragma once

#include "replay/link/protocol.hpp"

namespace hiptape {

// The program's frames on this thread, innermost first: hiptape's own are left out.
std::vector<StackFrame> program_stack();

// The file that `address` was loaded from; empty if there is none.
std::string module_at(Address address);

}  // namespace hiptape
