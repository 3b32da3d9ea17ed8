#pragma once

#include <memory>
#include <string>
#include <vector>

#include "device/runtime/engine.hpp"

namespace hiptape {

// An engine that really does the work, on NVIDIA GPUs. Kernels come from `twins`: see Twins.
std::unique_ptr<Engine> make_cuda_engine(std::vector<std::string> twins);

}  // namespace hiptape
