#pragma once

#include "device/api/call.hpp"

namespace hiptape {

// Gives a call that needs no GPU, such as hiprtc's, to the ROCm that is installed. Throws Failure if there is none.
void pass_on(Call& call);

}  // namespace hiptape
