#pragma once

#include <span>
#include <vector>

namespace hiptape::debug {

// The first code object of each uncompressed clang offload bundle in a .hip_fatbin section. A bundle's other code
// objects hold the same kernels for other architectures.
std::vector<std::span<char>> first_code_objects(std::span<char> section);

}  // namespace hiptape::debug
