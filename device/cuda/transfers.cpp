#include "device/cuda/transfers.hpp"

namespace hiptape::cuda {
namespace {

constexpr int kUnifiedMemoryType = 4;

// CUDA's transfers are of one or two dimensions.
template <class SliceCall>
Result by_slices(const Place& to, const Place& from, const Extent& extent, SliceCall call) {
  if (to.is_contiguous(extent) && from.is_contiguous(extent)) return call(to.address, from.address, {extent.volume()});
  Result result = Result::success;
  for (std::uint64_t z = 0; z < extent.depth && result == Result::success; ++z) {
    result = call(to.address + z * to.slice, from.address + z * from.slice, {extent.width, extent.height});
  }
  return result;
}

}  // namespace

Result issue(const Driver& driver, StreamHandle stream, const Copy& copy) {
  return by_slices(copy.to, copy.from, copy.extent, [&](Address to, Address from, const Extent& slice) {
    if (slice.height == 1) return driver.copy(to, from, slice.width, stream);
    const Copy2D rows{{.memory_type = kUnifiedMemoryType, .device = from, .pitch = copy.from.pitch},
                      {.memory_type = kUnifiedMemoryType, .device = to, .pitch = copy.to.pitch},
                      slice.width,
                      slice.height};
    return driver.copy_2d(&rows, stream);
  });
}

Result issue(const Driver& driver, StreamHandle stream, const Fill& fill) {
  return by_slices(fill.to, fill.to, fill.extent, [&](Address to, Address, const Extent& slice) {
    const auto set = [&](auto one_row, auto several_rows, auto value) {
      const std::uint64_t count = slice.width / sizeof value;
      return slice.height == 1 ? one_row(to, value, count, stream)
                               : several_rows(to, fill.to.pitch, value, count, slice.height, stream);
    };
    if (fill.element_size == 1) return set(driver.set_8, driver.set_2d_8, static_cast<std::uint8_t>(fill.pattern));
    if (fill.element_size == 2) return set(driver.set_16, driver.set_2d_16, static_cast<std::uint16_t>(fill.pattern));
    return set(driver.set_32, driver.set_2d_32, fill.pattern);
  });
}

}  // namespace hiptape::cuda
