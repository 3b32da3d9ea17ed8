#pragma once

#include <span>
#include <vector>

#include "device/profile/profile.hpp"

namespace hiptape {

// Those that ROCR_VISIBLE_DEVICES and then HIP_VISIBLE_DEVICES or CUDA_VISIBLE_DEVICES leave, in their order.
std::vector<Profile> visible_devices(std::span<const Profile> devices);

// The same as places in `devices`, for those of NVIDIA's driver, which has applied CUDA_VISIBLE_DEVICES itself.
std::vector<int> visible_cuda_devices(std::span<const Profile> devices);

}  // namespace hiptape
