#pragma once

#include <vector>

// Adds the values up on the GPU. Throws std::runtime_error with the name of HIP's error.
float sum(const std::vector<float>& values);
