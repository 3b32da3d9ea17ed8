#include <algorithm>
#include <climits>

#include "device/runtime/calls/launching.hpp"
#include "device/runtime/occupancy.hpp"
#include "device/runtime/queueing.hpp"
#include "device/support/format.hpp"
#include "device/support/text.hpp"

namespace hiptape::calls {
namespace {

constexpr std::uint32_t kMaxGridYZ = 65536;

// The optional events that bracket a launch.
struct Bracket {
  Handle start = Handle::null, stop = Handle::null;
};

bool has_zero(const Dim3& size) { return size.x == 0 || size.y == 0 || size.z == 0; }

// Capped at 2^32 - 1 along the way, so that it cannot overflow.
std::uint64_t volume(const Dim3& size) {
  return std::min<std::uint64_t>(std::uint64_t{size.x} * size.y, UINT32_MAX) * size.z;
}

bool overflows(std::uint32_t blocks, std::uint32_t threads) { return std::uint64_t{blocks} * threads > UINT32_MAX; }

bool has_too_many_threads(const Launch& launch) {
  const Dim3& grid = launch.grid;
  const Dim3& block = launch.block;
  return overflows(grid.x, block.x) || overflows(grid.y, block.y) || overflows(grid.z, block.z);
}

Error check_cooperative(Caller& caller, const Profile& device, const Launch& launch) {
  const Kernel& kernel = *launch.function->kernel;
  const auto block = static_cast<int>(volume(launch.block));
  int blocks = blocks_per_multiprocessor(device, kernel, block, launch.shared_bytes);
  HIPTAPE_TRY(caller.engine().occupancy(*launch.function, caller.thread.device, block, launch.shared_bytes, blocks));
  const bool too_large = std::cmp_greater(volume(launch.grid), blocks * multiprocessors_for(device, kernel));
  return too_large ? CooperativeLaunchTooLarge : Success;
}

Error run(Caller& caller, Stream& stream, const Launch& launch, const Bracket& bracket) {
  Event* start = nullptr;
  Event* stop = nullptr;
  if (bracket.start != Handle::null) start = caller.runtime.events.find(bracket.start);
  if (bracket.stop != Handle::null) stop = caller.runtime.events.find(bracket.stop);
  if ((bracket.start != Handle::null && start == nullptr) || (bracket.stop != Handle::null && stop == nullptr)) {
    return InvalidValue;
  }
  if (!caller.runtime.is_before(7) && stream.device != caller.thread.device) return InvalidHandle;
  HIPTAPE_TRY(check_launch(caller, caller.runtime.gpu(stream.device).profile, launch));
  if (start != nullptr) HIPTAPE_TRY(record_event(caller, *start, stream));
  HIPTAPE_TRY(enqueue_launch(caller, stream, launch));
  return stop != nullptr ? record_event(caller, *stop, stream) : Success;
}

Error launch_registered(Caller& caller, const Launch& launch, Handle stream_handle, const Bracket& bracket = {}) {
  Stream* stream = find_stream(caller, stream_handle);
  if (stream == nullptr) return launch.cooperative ? ContextIsDestroyed : InvalidValue;
  HIPTAPE_TRY(resolve_kernel(caller, launch.function));
  const Dim3& grid = launch.grid;
  const Dim3& block = launch.block;
  if (caller.profile().major >= 12 && (grid.y > kMaxGridYZ || grid.z > kMaxGridYZ)) return InvalidConfiguration;
  if (has_too_many_threads(launch)) return InvalidConfiguration;
  if (launch.cooperative) {
    if (std::cmp_greater(volume(block), caller.profile().maxThreadsPerBlock)) return InvalidConfiguration;
    if (launch.shared_bytes > caller.profile().sharedMemPerBlock) return CooperativeLaunchTooLarge;
  }
  return run(caller, *stream, launch, bracket);
}

Error launch_from_module(Caller& caller, const Launch& launch, Handle stream_handle, const Bracket& bracket = {}) {
  Stream* stream = find_stream(caller, stream_handle);
  if (stream == nullptr) return caller.runtime.is_before(7) ? InvalidValue : ContextIsDestroyed;
  if (launch.function == nullptr || !caller.runtime.resolve(*launch.function, stream->device)) return InvalidHandle;
  const Error error = run(caller, *stream, launch, bracket);
  return error == InvalidConfiguration && !caller.runtime.is_before(7) ? InvalidValue : error;
}

Error launch_blocks(Caller& caller, const Launch& launch, Handle stream) {
  if (launch.grid.x > INT_MAX || launch.grid.y > kMaxGridYZ || launch.grid.z > kMaxGridYZ) return InvalidValue;
  if (overflows(launch.grid.x, launch.block.x))
    return caller.runtime.is_before(7) ? InvalidConfiguration : InvalidValue;
  return launch_from_module(caller, launch, stream);
}

// Later releases take more attributes, of which none changes what the host sees.
template <class Config>
Error check_attributes(const Caller& caller, const Config& config) {
  if (config.numAttrs != config.attributes().size()) return InvalidValue;
  const auto is_known = [](const LaunchAttribute& given) { return given.id == LaunchAttributeId::cooperative; };
  if (caller.call.following || std::ranges::all_of(config.attributes(), is_known)) return Success;
  return caller.unmodelled();
}

}  // namespace

Error resolve_kernel(Caller& caller, Function* function) {
  if (function == nullptr) return InvalidDeviceFunction;
  if (caller.runtime.resolve(*function, caller.thread.device)) return Success;
  if (!std::exchange(function->module->lack_reported, true)) {
    say("the program has no code of {} for {}; --device picks another GPU", demangle(function->name),
        caller.profile().gcnArchName);
  }
  return caller.runtime.is_before(5, 3) ? NoBinaryForGpu : InvalidDeviceFunction;
}

Error check_launch(Caller& caller, const Profile& device, const Launch& launch) {
  const Kernel& kernel = *launch.function->kernel;
  const KernelArguments& arguments = launch.arguments;
  const bool from_7 = !caller.runtime.is_before(7);
  const bool is_5_2 = caller.runtime.is_before(5, 3);
  if (arguments.params() != nullptr && arguments.has_extra()) return InvalidValue;
  if (has_zero(launch.grid) || has_zero(launch.block)) return from_7 ? InvalidConfiguration : InvalidValue;
  // HIP 5.2 leaves this to the GPU, which would abort the process.
  if (launch.shared_bytes > device.sharedMemPerBlock) return InvalidValue;
  const std::uint64_t threads = volume(launch.block);
  if (std::cmp_greater(threads, device.maxThreadsPerBlock))
    return from_7 || is_5_2 ? InvalidConfiguration : InvalidValue;
  if (arguments.has_extra()) {
    if (!arguments.extra_is_well_formed()) return InvalidValue;
    const bool empty = arguments.extra_buffer().empty();
    if (from_7 && empty && !kernel.arguments.empty()) return InvalidValue;
    if (from_7 && !empty && kernel.arguments.empty()) return LaunchOutOfResources;
  } else if (arguments.params() == nullptr && !kernel.arguments.empty()) {
    return InvalidValue;
  }
  if (threads > kernel.max_block_size) return LaunchFailure;
  return launch.cooperative ? check_cooperative(caller, device, launch) : Success;
}

Error enqueue_launch(Caller& caller, Stream& stream, const Launch& launch) {
  if (!launch.function->skipped) return enqueue(caller, stream, launch);
  caller.runtime.count_skipped_kernel();
  return Success;
}

Error __hipPushCallConfiguration(Caller& caller, Dim3 grid, Dim3 block, std::uint64_t shared_bytes, Handle stream) {
  return caller.thread.push_configuration(grid, block, shared_bytes, stream);
}

Error __hipPopCallConfiguration(Caller& caller, Dim3* grid, Dim3* block, std::uint64_t* shared_bytes, Handle* stream) {
  return caller.thread.pop_configuration(grid, block, shared_bytes, stream);
}

Error hipLaunchKernel(Caller& caller, Address key, Dim3 grid, Dim3 block, void** params, std::uint64_t shared_bytes,
                      Handle stream) {
  return hipExtLaunchKernel(caller, key, grid, block, params, shared_bytes, stream, Handle::null, Handle::null, 0);
}

Error hipExtLaunchKernel(Caller& caller, Address key, Dim3 grid, Dim3 block, void** params, std::uint64_t shared_bytes,
                         Handle stream, Handle start, Handle stop, std::uint32_t) {
  const Launch launch{caller.runtime.program.function_at(key), grid, block, shared_bytes, {params, nullptr}};
  return launch_registered(caller, launch, stream, {start, stop});
}

Error hipLaunchCooperativeKernel(Caller& caller, Address key, Dim3 grid, Dim3 block, void** params,
                                 std::uint32_t shared_bytes, Handle stream) {
  const Launch launch{caller.runtime.program.function_at(key), grid, block, shared_bytes, {params, nullptr}, true};
  return launch_registered(caller, launch, stream);
}

Error hipModuleLaunchKernel(Caller& caller, Handle handle, std::uint32_t grid_x, std::uint32_t grid_y,
                            std::uint32_t grid_z, std::uint32_t block_x, std::uint32_t block_y, std::uint32_t block_z,
                            std::uint32_t shared_bytes, Handle stream, void** params, void** extra) {
  Function* function = caller.runtime.program.function(handle);
  return launch_blocks(
      caller, {function, {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes, {params, extra}}, stream);
}

Error hipModuleLaunchCooperativeKernel(Caller& caller, Handle handle, std::uint32_t grid_x, std::uint32_t grid_y,
                                       std::uint32_t grid_z, std::uint32_t block_x, std::uint32_t block_y,
                                       std::uint32_t block_z, std::uint32_t shared_bytes, Handle stream,
                                       void** params) {
  Function* function = caller.runtime.program.function(handle);
  return launch_blocks(
      caller, {function, {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes, {params, nullptr}, true},
      stream);
}

// Here the grid is given in threads, not blocks.
Error hipExtModuleLaunchKernel(Caller& caller, Handle handle, std::uint32_t total_x, std::uint32_t total_y,
                               std::uint32_t total_z, std::uint32_t block_x, std::uint32_t block_y,
                               std::uint32_t block_z, std::uint64_t shared_bytes, Handle stream, void** params,
                               void** extra, Handle start, Handle stop, std::uint32_t) {
  const Dim3 total{total_x, total_y, total_z};
  Launch launch{
      caller.runtime.program.function(handle), total, {block_x, block_y, block_z}, shared_bytes, {params, extra}};
  if (has_zero(total)) return InvalidValue;
  if (has_zero(launch.block)) return caller.runtime.is_before(6) ? InvalidValue : InvalidConfiguration;
  bool uniform = true;
  for (const auto axis : {&Dim3::x, &Dim3::y, &Dim3::z}) {
    launch.block.*axis = std::min(launch.block.*axis, total.*axis);
    launch.grid.*axis = static_cast<std::uint32_t>(divide_up(total.*axis, launch.block.*axis));
    uniform = uniform && total.*axis % launch.block.*axis == 0;
  }
  const bool resolved = launch.function != nullptr && caller.runtime.resolve(*launch.function, caller.thread.device);
  if (resolved && !uniform && launch.function->kernel->needs_uniform_blocks) return InvalidValue;
  return launch_from_module(caller, launch, stream, {start, stop});
}

Error hipHccModuleLaunchKernel(Caller& caller, Handle handle, std::uint32_t total_x, std::uint32_t total_y,
                               std::uint32_t total_z, std::uint32_t block_x, std::uint32_t block_y,
                               std::uint32_t block_z, std::uint64_t shared_bytes, Handle stream, void** params,
                               void** extra, Handle start, Handle stop) {
  return hipExtModuleLaunchKernel(caller, handle, total_x, total_y, total_z, block_x, block_y, block_z, shared_bytes,
                                  stream, params, extra, start, stop, 0);
}

Error hipLaunchKernelExC(Caller& caller, const LaunchConfig* config, Address key, void** params) {
  if (key == 0) return InvalidDeviceFunction;
  if (config == nullptr) return InvalidConfiguration;
  HIPTAPE_TRY(check_attributes(caller, *config));
  const Launch launch{caller.runtime.program.function_at(key),
                      config->gridDim,
                      config->blockDim,
                      config->sharedMemBytes,
                      {params, nullptr},
                      config->is_cooperative()};
  return launch_registered(caller, launch, config->stream);
}

Error hipDrvLaunchKernelEx(Caller& caller, const DriverLaunchConfig* config, Handle handle, void** params,
                           void** extra) {
  if (handle == Handle::null) return InvalidHandle;
  if (config == nullptr) return InvalidValue;
  Stream* stream = find_stream(caller, config->stream);
  if (stream == nullptr) return ContextIsDestroyed;
  const Launch launch{caller.runtime.program.function(handle),
                      config->gridDim,
                      config->blockDim,
                      config->sharedMemBytes,
                      {params, extra},
                      config->is_cooperative()};
  if (launch.function == nullptr || !caller.runtime.resolve(*launch.function, stream->device)) return InvalidHandle;
  if (has_too_many_threads(launch)) return InvalidConfiguration;
  HIPTAPE_TRY(check_attributes(caller, *config));
  return run(caller, *stream, launch, {});
}

}  // namespace hiptape::calls
