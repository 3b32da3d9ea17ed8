#include "device/profile/visibility.hpp"

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "device/support/text.hpp"

namespace hiptape {
namespace {

enum class OnRepeat { skip, stop };

// An ordinal in its plainest spelling, or "GPU-" and the start of a UUID.
std::optional<std::size_t> find_device(std::span<const Profile> devices, std::string_view name) {
  constexpr std::string_view kPrefix = "GPU-";
  for (std::size_t i = 0; i < devices.size(); ++i) {
    const std::string_view uuid(devices[i].uuid, sizeof devices[i].uuid);
    if (name.starts_with(kPrefix) ? uuid.starts_with(name.substr(kPrefix.size())) : name == std::to_string(i)) return i;
  }
  return std::nullopt;
}

// The first bad name ends the list.
std::vector<Profile> select(std::vector<Profile> devices, const char* list, OnRepeat on_repeat) {
  if (list == nullptr) return devices;
  std::vector<Profile> selected;
  std::vector<bool> taken(devices.size());
  for (const std::string_view name : split(list, ',')) {
    const std::optional<std::size_t> index = find_device(devices, name);
    if (!index || (taken[*index] && on_repeat == OnRepeat::stop)) break;
    if (!taken[*index]) selected.push_back(devices[*index]);
    taken[*index] = true;
  }
  return selected;
}

}  // namespace

std::vector<Profile> visible_devices(std::vector<Profile> devices) {
  const char* list = std::getenv("HIP_VISIBLE_DEVICES");
  return select(select(std::move(devices), std::getenv("ROCR_VISIBLE_DEVICES"), OnRepeat::stop),
                list != nullptr ? list : std::getenv("CUDA_VISIBLE_DEVICES"), OnRepeat::skip);
}

}  // namespace hiptape
