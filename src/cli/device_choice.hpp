#pragma once

#include <string>

#include "device/profile/profile.hpp"

namespace hiptape::cli {

// --device: a built-in profile's name, a TOML profile, or a trace. Throws Failure.
Profile choose_device(const std::string& choice);

}  // namespace hiptape::cli
