#pragma once

#include "replay/link/protocol.hpp"
#include "replay/trace/trace.hpp"

namespace hiptape::cli {

// Several lines: where, what differs, recorded beside actual, and the calls before. `site` may be empty.
std::string divergence_report(const Trace& trace, const Divergence& divergence, const std::string& site);

}  // namespace hiptape::cli
