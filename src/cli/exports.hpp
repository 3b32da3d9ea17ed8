// The symbols that the stand-ins export, as data.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "device/api/api.hpp"

namespace hiptape::cli {

struct Export {
  std::string_view symbol;
  std::string node;  // Its version. Empty for ROCm SMI.
  const Api* api;
  int first_major, last_major;  // Of the HIP stand-ins that have it; 0 for ROCm SMI.

  bool is_in(int major) const { return major >= first_major && major <= last_major; }
};

// By family, then by name.
std::vector<Export> all_exports();

}  // namespace hiptape::cli
