#include "src/cli/configure.hpp"

#include <unistd.h>

#include <filesystem>

#include "device/mock/kernel_time.hpp"
#include "device/profile/catalogue.hpp"
#include "replay/format/ignore.hpp"
#include "replay/trace/trace.hpp"
#include "src/cli/device_choice.hpp"
#include "src/cli/injection.hpp"

namespace hiptape::cli {
namespace {

// The program may change its folder before it needs the file.
void make_absolute(std::string& path, std::string_view option) {
  if (access(path.c_str(), R_OK) != 0) throw Failure("{} {}: {}", option, path, std::strerror(errno));
  path = std::filesystem::absolute(path);
}

Backend choose_backend(const LaunchOptions& options, Mode mode) {
  if (options.backend) return *options.backend;
  if (!options.settings.runtime.empty()) return Backend::hip;
  if (!options.settings.twins.empty()) return Backend::cuda;
  if (mode != Mode::record) return Backend::mock;
  if (access("/dev/kfd", F_OK) == 0) return Backend::hip;
  if (access("/dev/nvidiactl", F_OK) == 0) return Backend::cuda;
  throw Failure("there is no GPU to record; --backend mock records a simulated one");
}

void check_options_fit(const LaunchOptions& options, Backend backend) {
  const Settings& settings = options.settings;
  // Behind --runtime there may be another stand-in, which takes its back end's options.
  const bool may_be_behind = backend == Backend::hip && !settings.runtime.empty();
  const auto check = [&](bool is_given, std::string_view option, Backend owner) {
    if (!is_given || backend == owner || may_be_behind) return;
    throw Failure("{} is for the {} back end, and this is {}", option, name_of(owner), name_of(backend));
  };
  check(!settings.runtime.empty(), "--runtime", Backend::hip);
  check(!settings.twins.empty(), "--kernels", Backend::cuda);
  check(!options.device.empty(), "--device", Backend::mock);
  check(options.device_count.has_value(), "--device-count", Backend::mock);
  check(!settings.properties.empty(), "--set", Backend::mock);
  check(!settings.kernel_times.empty(), "--kernel-time", Backend::mock);
}

}  // namespace

std::string_view name_of(Backend backend) {
  constexpr std::string_view kNames[] = {"mock", "hip", "cuda"};
  return kNames[static_cast<std::size_t>(backend)];
}

int parse_hip_version(std::string_view release) {
  constexpr std::string_view kReleases[] = {"5.2", "5.3", "5.4", "5.5", "5.6", "5.7", "6.0",
                                            "6.1", "6.2", "6.3", "6.4", "7.0", "7.1", "7.2"};
  if (std::ranges::count(kReleases, release) == 0) {
    throw Failure("--hip-version {}: give a release from 5.2 to 7.2, such as 5.7", release);
  }
  return hip_version(release.front() - '0', release.back() - '0');
}

Settings configure(const LaunchOptions& options, Mode mode) {
  Settings settings = options.settings;
  settings.mode = mode;
  settings.backend = choose_backend(options, mode);
  check_options_fit(options, settings.backend);
  if (!settings.runtime.empty()) make_absolute(settings.runtime, "--runtime");
  for (std::string& twin : settings.twins) make_absolute(twin, "--kernels");

  settings.device_count = options.device_count.value_or(1);
  if (settings.device_count < 0 || std::cmp_greater(settings.device_count, Trace::kMaxDevices)) {
    throw Failure("--device-count must be from 0 to {}", Trace::kMaxDevices);
  }
  Profile profile = options.device.empty() ? common_profile() : choose_device(options.device);
  if (!options.device.empty()) settings.profile = profile.assignments();
  for (const std::string& assignment : settings.properties) profile.set(assignment);

  for (const std::string& rule : settings.kernel_times) KernelTime::parse(rule);
  for (const std::string& pattern : settings.skipped_kernels) std::ignore = KernelPattern(pattern);
  std::ignore = IgnoreRules(settings.ignore);
  settings.inject = gather_rules(options);
  return settings;
}

}  // namespace hiptape::cli
