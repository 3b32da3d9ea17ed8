// The built-in device profiles.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "device/profile/profile.hpp"

namespace hiptape {

// mi100, mi210 and so on.
std::vector<std::string_view> profile_names();

// What HIP reports for every device.
Profile common_profile();

// Throws Failure for an unknown name.
Profile builtin_profile(std::string_view name);

// The profile that the most of these fat binaries have code for. Each is given as its list of targets.
std::string_view default_profile_name(std::span<const std::vector<Target>> binaries);

// `count` devices like `model`, told apart by PCI address and UUID.
std::vector<Profile> replicate(const Profile& model, int count);

}  // namespace hiptape
