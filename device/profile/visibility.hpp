#pragma once

#include <vector>

#include "device/profile/profile.hpp"

namespace hiptape {

// Those that ROCR_VISIBLE_DEVICES and then HIP_VISIBLE_DEVICES or CUDA_VISIBLE_DEVICES leave, in their order.
std::vector<Profile> visible_devices(std::vector<Profile> devices);

}  // namespace hiptape
