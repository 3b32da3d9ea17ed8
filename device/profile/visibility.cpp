#include "device/profile/visibility.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "device/support/text.hpp"

namespace hiptape {
namespace {

enum class OnRepeat { skip, stop };

// A name is an ordinal in its plainest spelling, or "GPU-" and the start of a UUID. The first bad one ends the list.
std::vector<int> select(std::span<const Profile> devices, std::vector<int> offered, const char* list,
                        OnRepeat on_repeat) {
  constexpr std::string_view kPrefix = "GPU-";
  if (list == nullptr) return offered;
  std::vector<int> selected;
  for (const std::string_view name : split(list, ',')) {
    const auto found = std::ranges::find_if(offered, [&](const int& place) {
      const Profile& device = devices[static_cast<std::size_t>(place)];
      if (!name.starts_with(kPrefix)) return name == std::to_string(&place - offered.data());
      return std::string_view(device.uuid, sizeof device.uuid).starts_with(name.substr(kPrefix.size()));
    });
    if (found == offered.end()) break;
    const bool is_repeat = std::ranges::count(selected, *found) > 0;
    if (is_repeat && on_repeat == OnRepeat::stop) break;
    if (!is_repeat) selected.push_back(*found);
  }
  return selected;
}

std::vector<int> visible_places(std::span<const Profile> devices, const char* fallback_list) {
  std::vector<int> all(devices.size());
  std::iota(all.begin(), all.end(), 0);
  const char* list = std::getenv("HIP_VISIBLE_DEVICES");
  return select(devices, select(devices, all, std::getenv("ROCR_VISIBLE_DEVICES"), OnRepeat::stop),
                list != nullptr ? list : fallback_list, OnRepeat::skip);
}

}  // namespace

std::vector<Profile> visible_devices(std::span<const Profile> devices) {
  std::vector<Profile> visible;
  for (const int place : visible_places(devices, std::getenv("CUDA_VISIBLE_DEVICES"))) {
    visible.push_back(devices[static_cast<std::size_t>(place)]);
  }
  return visible;
}

std::vector<int> visible_cuda_devices(std::span<const Profile> devices) { return visible_places(devices, nullptr); }

}  // namespace hiptape
