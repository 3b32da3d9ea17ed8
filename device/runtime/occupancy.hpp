// How many threads of a kernel an AMD multiprocessor can hold, as the HIP runtime reckons it.
#pragma once

#include "device/code/kernel.hpp"
#include "device/profile/profile.hpp"

namespace hiptape {

int thread_capacity(const Profile& device, const Kernel& kernel);
int blocks_per_multiprocessor(const Profile& device, const Kernel& kernel, int block_size, std::uint64_t shared_bytes);

// Twice the device's own count for a CU-mode kernel on RDNA.
int multiprocessors_for(const Profile& device, const Kernel& kernel);

}  // namespace hiptape
