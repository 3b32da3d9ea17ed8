#pragma once

#include "device/cuda/driver.hpp"
#include "device/profile/profile.hpp"

namespace hiptape::cuda {

// An NVIDIA GPU as HIP's properties. Its gcnArchName is sm_90 or the like, so that it never passes for AMD's.
Profile describe_device(const Driver& driver, int device);

}  // namespace hiptape::cuda
