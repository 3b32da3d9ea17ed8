#include "src/shim/backends.hpp"

#include "device/cuda/cuda_engine.hpp"
#include "device/hip/hip_device.hpp"
#include "device/mock/mock_engine.hpp"
#include "device/profile/catalogue.hpp"
#include "device/profile/visibility.hpp"

namespace hiptape {
namespace {

std::vector<Profile> mock_devices(const Settings& settings, const Runtime& runtime) {
  Profile profile = settings.profile.empty() ? builtin_profile(default_profile_name(runtime.program.sample_targets()))
                                             : Profile::from_assignments(settings.profile);
  for (const std::string& assignment : settings.properties) profile.set(assignment);
  return visible_devices(replicate(profile, settings.device_count));
}

}  // namespace

RuntimeOptions runtime_options(const Settings& settings, HipVersion version, Arena* arena) {
  RuntimeOptions options{.version = version, .rules = settings.rules != 0 ? settings.rules : major_of(version)};
  for (const std::string& pattern : settings.skipped_kernels) options.skipped_kernels.emplace_back(pattern);
  if (arena != nullptr) options.skip_counter = &arena->skipped_kernels;
  options.follows = settings.mode == Mode::replay;
  const bool changes_errors = !settings.inject.empty() || options.rules != major_of(version);
  options.owns_last_error = settings.mode == Mode::replay ? settings.replaces_recorded_rules : changes_errors;
  return options;
}

std::vector<KernelTime> kernel_times(const Settings& settings) {
  std::vector<KernelTime> times;
  times.reserve(settings.kernel_times.size());
  for (const std::string& rule : settings.kernel_times) times.push_back(KernelTime::parse(rule));
  return times;
}

std::unique_ptr<Device> make_backend(Backend backend, const Settings& settings, RuntimeOptions options, Arena* arena) {
  if (backend == Backend::hip) {
    options.follows = true;
    return std::make_unique<HipDevice>(std::move(options), settings.runtime);
  }
  if (backend == Backend::cuda) return std::make_unique<Runtime>(std::move(options), make_cuda_engine(settings.twins));
  if (arena != nullptr) arena->simulated = true;
  const auto devices = [settings](const Runtime& runtime) { return mock_devices(settings, runtime); };
  return std::make_unique<Runtime>(std::move(options),
                                   std::make_unique<MockEngine>(MockOptions{devices, kernel_times(settings)}));
}

}  // namespace hiptape
