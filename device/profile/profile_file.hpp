// Profiles as TOML files: a `base` to start from, then properties.
#pragma once

#include <string>

#include "device/profile/profile.hpp"

namespace hiptape {

bool is_builtin_profile(std::string_view name);

// A built-in profile's name, or the path of a file. Throws Failure, with the line where there is one.
Profile load_profile(const std::string& choice);

// A file that loads as `profile` again.
std::string profile_text(const Profile& profile);

}  // namespace hiptape
