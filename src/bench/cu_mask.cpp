#include "src/bench/cu_mask.hpp"

#include <algorithm>
#include <charconv>

#include "src/bench/request.hpp"

namespace hiptape::bench {

CuMask parse_cu_mask(std::string_view text) {
  if (text.starts_with("0x") || text.starts_with("0X")) text.remove_prefix(2);
  CuMask mask;
  do {
    const std::size_t digits = std::min<std::size_t>(text.size(), 8);
    const char* end = text.data() + text.size();
    const auto parsed = std::from_chars(end - digits, end, mask.emplace_back(), 16);
    if (parsed.ec != std::errc() || parsed.ptr != end) throw UsageError("expected a hexadecimal mask, such as 0xffff");
    text.remove_suffix(digits);
  } while (!text.empty());
  return mask;
}

int count_cus(std::span<const std::uint32_t> mask, int device_cus) {
  int count = 0;
  for (std::size_t cu = 0; cu < std::min(32 * mask.size(), static_cast<std::size_t>(device_cus)); ++cu) {
    count += static_cast<int>(mask[cu / 32] >> cu % 32 & 1);
  }
  return count;
}

}  // namespace hiptape::bench
