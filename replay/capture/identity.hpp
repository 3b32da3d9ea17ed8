#pragma once

#include "device/runtime/runtime.hpp"
#include "replay/format/catalog.hpp"

namespace hiptape {

// Of this process, as if no fork had made it.
ProcessIdentity own_identity(const RuntimeOptions& options);

}  // namespace hiptape
