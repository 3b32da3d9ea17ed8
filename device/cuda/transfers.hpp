// Copies and sets as the driver's calls. The stream's context must be current.
#pragma once

#include "device/cuda/driver.hpp"
#include "device/runtime/objects.hpp"

namespace hiptape::cuda {

Result issue(const Driver& driver, StreamHandle stream, const Copy& copy);
Result issue(const Driver& driver, StreamHandle stream, const Fill& fill);

}  // namespace hiptape::cuda
