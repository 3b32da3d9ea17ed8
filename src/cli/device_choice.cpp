#include "src/cli/device_choice.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>

#include "device/profile/profile_file.hpp"

namespace hiptape::cli {

std::vector<Profile> devices_of(const Trace& trace) {
  std::vector<Profile> devices;
  for (const auto& [id, process] : trace.processes()) {
    if (!process.devices || !devices.empty()) continue;
    for (const auto& assignments : *process.devices) devices.push_back(Profile::from_assignments(assignments));
  }
  return devices;
}

bool is_trace_file(const std::string& path) {
  if (access(path.c_str(), R_OK) != 0 || !std::filesystem::is_regular_file(path)) return false;
  std::array<char, 8> start{};
  return File(path, O_RDONLY).read_at(0, std::as_writable_bytes(std::span(start))) &&
         std::equal(start.begin(), start.end(), FileHeader::kMagic.begin());
}

Profile choose_device(const std::string& choice) {
  if (is_builtin_profile(choice)) return load_profile(choice);
  if (!choice.ends_with(".hiptape") && !is_trace_file(choice)) return load_profile(choice);
  const std::vector<Profile> devices = devices_of(Trace(choice));
  if (devices.empty()) throw Failure("{} holds no device", choice);
  return devices.front();
}

}  // namespace hiptape::cli
