#pragma once

#include <string>

#include "device/profile/profile.hpp"
#include "replay/trace/trace.hpp"

namespace hiptape::cli {

// --device: a built-in profile's name, a TOML profile, or a trace. Throws Failure.
Profile choose_device(const std::string& choice);

// Those of the trace's first process that had any.
std::vector<Profile> devices_of(const Trace& trace);

// Whether a file of that name starts as a trace does.
bool is_trace_file(const std::string& path);

}  // namespace hiptape::cli
