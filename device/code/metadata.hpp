#pragma once

#include <string>
#include <vector>

#include "device/code/kernel.hpp"

namespace hiptape {

struct Metadata {
  std::string target;  // Empty before code object version 4.
  std::vector<Kernel> kernels;
};

// Decodes the MessagePack body of an NT_AMDGPU_METADATA note. Throws Failure.
Metadata read_metadata(Bytes note);

}  // namespace hiptape
