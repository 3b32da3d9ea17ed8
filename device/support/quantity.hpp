// Numbers with units, as people type and read them. The parsers throw Failure.
#pragma once

#include <string>
#include <string_view>

#include "device/support/bytes.hpp"

namespace hiptape {

// "304", "0x40", "4GiB", "1.5 GB". K, M, G and T alone are binary units.
std::uint64_t parse_size(std::string_view text);

// "50us", "1.5ms", "2 s". The unit is required.
Nanoseconds parse_duration(std::string_view text);

std::string size_text(std::uint64_t bytes);
std::string duration_text(Nanoseconds duration);

}  // namespace hiptape
