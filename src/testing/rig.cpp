#include "src/testing/rig.hpp"

#include <algorithm>

#include "device/mock/mock_engine.hpp"
#include "device/profile/catalogue.hpp"
#include "device/profile/profile_file.hpp"
#include "device/support/text.hpp"
#include "src/shim/session.hpp"

namespace hiptape::mock {
namespace {

constexpr int kMaxDevices = 64;

RuntimeOptions runtime_options(const Options& options) {
  if (options.rules != 0 && (options.rules < 5 || options.rules > 7)) throw Failure("rules must be 5, 6 or 7");
  return {.version = kStandInVersion, .rules = options.rules != 0 ? options.rules : major_of(kStandInVersion)};
}

std::vector<KernelTime> kernel_times(const Options& options) {
  std::vector<KernelTime> times;
  std::ranges::transform(options.kernel_time, std::back_inserter(times), KernelTime::parse);
  return times;
}

Profile changed(Profile profile, const Options& options) {
  for (const std::string& assignment : options.set) profile.set(assignment);
  return profile;
}

Shape shape_of(const Dim3& size) { return {size.x, size.y, size.z}; }

std::vector<std::vector<unsigned char>> arguments_of(const hiptape::Launch& launch) {
  const Kernel& kernel = *launch.function->kernel;
  std::vector<unsigned char> block(launch.arguments.packed_size(kernel));
  launch.arguments.pack(kernel, reinterpret_cast<std::byte*>(block.data()));
  if (kernel.arguments.empty() && !block.empty()) return {block};
  std::vector<std::vector<unsigned char>> arguments;
  arguments.reserve(kernel.arguments.size());
  for (const KernelArgument& place : kernel.arguments) {
    arguments.emplace_back(block.data() + place.offset, block.data() + place.offset + place.size);
  }
  return arguments;
}

}  // namespace

Rig::Rig(const Options& options, Gpu::Reporter report, const Succession& succession)
    : options_(options),
      report_(std::move(report)),
      runtime_(runtime_options(options),
               std::make_unique<MockEngine>(
                   MockOptions{.devices = [this](const Runtime& runtime) { return devices(runtime); },
                               .kernel_times = kernel_times(options),
                               .stand_in = [this](const hiptape::Launch& launch) { return host_call_for(launch); }})) {
  if (options.device_count < 0 || options.device_count > kMaxDevices) {
    throw Failure("device_count must be from 0 to {}", kMaxDevices);
  }
  // The default device is chosen once code has been registered, but a mistake in the changes to it shows now.
  const Profile profile = changed(options.device.empty() ? common_profile() : load_profile(options.device), options);
  if (!options.device.empty()) profile_ = profile;
  runtime_.add_observer(*this);
  const std::uint64_t used = succession.next_address - kMockRange.begin;
  if (used > 0 && used < (kMockRange.end - kMockRange.begin) / 2) runtime_.memory.propose(used, 1);
  while (runtime_.new_handle(Handle::null, false) < succession.last_handle) continue;
}

Succession Rig::succession() {
  const std::scoped_lock lock(runtime_.mutex);
  return {std::max(runtime_.memory.propose(1, kPageSize), kMockRange.begin), runtime_.new_handle(Handle::null, false)};
}

// With a large BAR the host can touch device memory, as a stand-in has to. The program is told the profile's value.
std::vector<Profile> Rig::devices(const Runtime& runtime) {
  if (!profile_) profile_ = changed(builtin_profile(default_profile_name(runtime.program.sample_targets())), options_);
  Profile profile = *profile_;
  profile.isLargeBar = 1;
  return replicate(profile, options_.device_count);
}

void Rig::started(std::span<const Profile>) {
  for (hiptape::Gpu& gpu : runtime_.gpus) gpu.profile.isLargeBar = profile_->isLargeBar;
}

void Rig::call(Call& call) {
  const std::size_t streams_before = call.thread->own_streams.size();
  injection_ ? injection_->call(call) : runtime_.call(call);
  if (call.unmodelled) report(formatted("{} is not modelled, and fails with hipErrorNotSupported", call.symbol()));
  if (call.thread->own_streams.size() == streams_before) return;
  const std::scoped_lock lock(runtime_.mutex);
  for (const auto& [device, handle] : call.thread->own_streams) own_streams_.insert(handle);
}

void Rig::enqueuing(Caller&, const Stream& stream, const hiptape::Launch& launch) {
  Launch& seen = launches_.emplace_back();
  seen.mangled_name = launch.function->name;
  seen.kernel = demangle(seen.mangled_name);
  seen.grid = shape_of(launch.grid);
  seen.block = shape_of(launch.block);
  seen.shared_bytes = launch.shared_bytes;
  seen.stream = pointer_to(to_word(stream.handle));
  seen.device = stream.device;
  seen.arguments = arguments_of(launch);
}

// The engine asks this right after enqueuing() has seen the launch. The last stand-in that matches counts.
std::optional<HostCall> Rig::host_call_for(const hiptape::Launch& launch) {
  const auto rule = std::find_if(stand_ins_.rbegin(), stand_ins_.rend(),
                                 [&](const KernelRule& known) { return known.kernels.matches(launch.function->name); });
  if (rule == stand_ins_.rend()) return std::nullopt;
  runs_.push_back({*this, rule->body, launches_.back()});
  return HostCall{.host_function = run_stand_in, .user_data = &runs_.back()};
}

void Rig::run_stand_in(void* run) {
  const auto& [rig, body, launch] = *static_cast<Run*>(run);
  try {
    body(launch);
  } catch (const std::exception& failure) {
    rig.report(formatted("the stand-in for {} failed: {}", launch.kernel, failure.what()));
  }
}

void Rig::add_stand_in(const std::string& pattern, StandIn body) {
  const std::scoped_lock lock(runtime_.mutex);
  stand_ins_.push_back({KernelPattern(pattern), std::move(body)});
}

void Rig::start_injection(const std::vector<std::string>& rules) {
  if (injection_) throw Failure("a Fault is in force already; give that one all the rules");
  injection_ = std::make_unique<Injection>(runtime_, rules);
}

void Rig::end_injection() {
  const std::unique_ptr<Injection> ended = std::move(injection_);
  if (!ended) return;
  for (const std::string& rule : ended->unfired_rules()) report(formatted("the rule {} never fired", rule));
}

std::vector<Launch> Rig::launches() {
  const std::scoped_lock lock(runtime_.mutex);
  return {launches_.begin(), launches_.end()};
}

std::vector<Resource> Rig::leaks() {
  constexpr const char* kKinds[] = {"device memory", "pinned memory", "registered memory", "managed memory"};
  const std::scoped_lock lock(runtime_.mutex);
  std::vector<Resource> resources;
  for (const Allocation* allocation : runtime_.memory.all()) {
    if (allocation->is_variable) continue;
    resources.push_back({kKinds[to_word(allocation->kind)], pointer_to(allocation->address), allocation->size});
  }
  std::map<Handle, const char*> handles;  // In the order of their making.
  for (const auto& stream : runtime_.streams.all()) {
    if (!own_streams_.contains(stream->handle)) handles[stream->handle] = "stream";
  }
  for (const auto& event : runtime_.events.all()) handles[event->handle] = "event";
  for (const auto& module : runtime_.program.modules.all()) {
    if (module->fat_binary == nullptr) handles[module->handle] = "module";
  }
  for (const auto& [handle, kind] : handles) resources.push_back({kind, pointer_to(to_word(handle)), 0});
  return resources;
}

}  // namespace hiptape::mock
