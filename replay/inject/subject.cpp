#include "replay/inject/subject.hpp"

#include <algorithm>

namespace hiptape {
namespace {

// HIP's names for the factors of a size, and for a device.
constexpr std::string_view kFactors[] = {"size",   "sizeBytes", "count",        "width",         "widthInBytes",
                                         "height", "depth",     "extent.width", "extent.height", "extent.depth"};
constexpr std::string_view kDevices[] = {"device", "deviceId", "ordinal", "dstDeviceId"};

bool is_among(std::span<const std::string_view> names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

// The D16 and D32 forms count elements.
std::uint64_t element_size(const Api& api) {
  if (api.family != Family::set) return 1;
  const auto has = [&](std::string_view part) { return api.name.find(part) != std::string_view::npos; };
  return has("D32") ? 4 : has("D16") ? 2 : 1;
}

}  // namespace

Subject::Subject(const Api& api) : element_size_(element_size(api)) {
  for (std::size_t i = 0; i < api.params.size(); ++i) {
    const Param& param = api.params[i];
    const bool by_value = param.pass == Pass::value;
    if (param.is_output() || param.count != nullptr) continue;
    for (const Field& field : param.fields) {
      if (field.kind == Kind::natural && is_among(kFactors, by_value ? param.name : field.name)) {
        factors_.push_back({i, by_value ? nullptr : &field});
      }
    }
    if (!by_value) continue;
    const Kind kind = param.fields[0].kind;
    if (is_among(kDevices, param.name)) device_ = static_cast<int>(i);
    if (kind == Kind::stream) stream_ = static_cast<int>(i);
    if (kind == Kind::kernel || kind == Kind::function)
      std::tie(kernel_, kernel_kind_) = std::pair(static_cast<int>(i), kind);
  }
  if (device_ >= 0) stream_ = -1;
}

}  // namespace hiptape
