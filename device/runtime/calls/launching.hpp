#pragma once

#include "device/runtime/calls/handlers.hpp"

namespace hiptape::calls {

// The checks that every kind of launch shares. The launch's function has been resolved.
Error check_launch(Caller& caller, const Profile& device, const Launch& launch);

// Finds a registered kernel's code, and says once why if there is none.
Error resolve_kernel(Caller& caller, Function* function);

// Enqueues a checked launch, unless --skip-kernels names its kernel.
Error enqueue_launch(Caller& caller, Stream& stream, const Launch& launch);

}  // namespace hiptape::calls
