#pragma once

#include "device/api/abi.hpp"
#include "src/shim/settings.hpp"

namespace hiptape {

// The release of HIP that the stand-in passes for in this process.
HipVersion choose_version(const Settings& settings);

}  // namespace hiptape
