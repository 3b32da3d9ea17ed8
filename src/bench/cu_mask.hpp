#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace hiptape::bench {

/// Bit i of word w stands for CU 32 * w + i.
using CuMask = std::vector<std::uint32_t>;

/// Reads one hexadecimal number of any length, as ROC_GLOBAL_CU_MASK is written. Throws UsageError.
CuMask parse_cu_mask(std::string_view text);

/// How many of a device's CUs a mask selects.
int count_cus(std::span<const std::uint32_t> mask, int device_cus);

}  // namespace hiptape::bench
