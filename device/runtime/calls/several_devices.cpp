// Choosing among devices, the links between them, and launches on several.
#include <set>

#include "device/runtime/calls/handlers.hpp"
#include "device/runtime/queueing.hpp"

namespace hiptape::calls {
namespace {

// The model's devices are all one hop apart, over XGMI.
constexpr int kXgmi = 4;

enum PeerAttribute : int { kPerformanceRank, kAccessSupported, kNativeAtomicSupported, kArrayAccessSupported };

constexpr std::uint32_t kKnownLaunchFlags = 3;  // Not to synchronise before, and after.

// The first device that has at least every property asked for, and else device 0.
template <class Properties>
Error choose_device(Caller& caller, int* device, const Properties* wanted) {
  if (device == nullptr || wanted == nullptr) return InvalidValue;
  const auto suffices = [&](const Gpu& gpu) {
#define HIPTAPE_HAS_ENOUGH(name) &&gpu.profile.name >= wanted->name
    return true HIPTAPE_WANTED_PROPERTIES(HIPTAPE_HAS_ENOUGH);  // NOLINT(readability-simplify-boolean-expr)
#undef HIPTAPE_HAS_ENOUGH
  };
  const std::vector<Gpu>& gpus = caller.runtime.gpus;
  const auto found = std::ranges::find_if(gpus, suffices);
  return answer(device, found != gpus.end() ? static_cast<int>(found - gpus.begin()) : 0);
}

// Calls launch(part) on each part's device. `stream` says where a part keeps its stream.
template <class Part, class Launcher>
Error launch_on_each(Caller& caller, const Part* list, std::uint64_t count, std::uint32_t flags, Handle Part::*stream,
                     Launcher launch) {
  if (list == nullptr || count == 0 || (flags & ~kKnownLaunchFlags) != 0) return InvalidValue;
  if (count > caller.runtime.gpus.size()) return caller.runtime.is_before(6) ? InvalidValue : InvalidDevice;
  const std::span<const Part> parts(list, count);
  std::set<int> devices;
  for (const Part& part : parts) {
    if (part.*stream <= Handle::legacy_stream) return InvalidHandle;
    const Stream* found = find_stream(caller, part.*stream);
    if (found == nullptr) return InvalidValue;
    if (!devices.insert(found->device).second) return InvalidDevice;
  }
  for (const Part& part : parts) {
    const Stream* found = find_stream(caller, part.*stream);
    if (found == nullptr) return InvalidValue;
    const int current = std::exchange(caller.thread.device, found->device);
    const Error error = launch(part);
    caller.thread.device = current;
    HIPTAPE_TRY(error);
  }
  return Success;
}

}  // namespace

Error hipChooseDevice(Caller& caller, int* device, const OldDeviceProperties* wanted) {
  return choose_device(caller, device, wanted);
}

Error hipChooseDeviceR0600(Caller& caller, int* device, const DeviceProperties* wanted) {
  return choose_device(caller, device, wanted);
}

// The first becomes the thread's device, unless it has set one.
Error hipSetValidDevices(Caller& caller, const int* devices, int count) {
  if (count == 0) return Success;
  if (devices == nullptr || !caller.runtime.has_device(count - 1)) return InvalidValue;
  if (!std::all_of(devices, devices + count, [&](int device) { return caller.runtime.has_device(device); })) {
    return InvalidDevice;
  }
  if (!caller.thread.has_set_device) caller.thread.device = devices[0];
  return Success;
}

Error hipDeviceGetP2PAttribute(Caller& caller, int* value, int attribute, int from, int to) {
  if (value == nullptr) return InvalidValue;
  if (from == to || !caller.runtime.has_device(from) || !caller.runtime.has_device(to)) return InvalidDevice;
  if (attribute < kPerformanceRank || attribute > kArrayAccessSupported) return InvalidValue;
  return attribute == kPerformanceRank ? answer(value, kXgmi) : hipDeviceCanAccessPeer(caller, value, from, to);
}

Error hipExtGetLinkTypeAndHopCount(Caller& caller, int from, int to, std::uint32_t* type, std::uint32_t* hops) {
  if (type == nullptr || hops == nullptr || from == to || from < 0 || to < 0) return InvalidValue;
  if (!caller.runtime.has_device(from) || !caller.runtime.has_device(to)) return InvalidDevice;
  *type = kXgmi;
  return answer(hops, 1);
}

Error hipExtLaunchMultiKernelMultiDevice(Caller& caller, const LaunchParams* list, int count, std::uint32_t flags) {
  return launch_on_each(caller, list, to_word(count), flags, &LaunchParams::stream, [&](const LaunchParams& part) {
    return hipLaunchKernel(caller, part.func, part.gridDim, part.blockDim, part.args, part.sharedMem, part.stream);
  });
}

Error hipLaunchCooperativeKernelMultiDevice(Caller& caller, const LaunchParams* list, int count, std::uint32_t flags) {
  return launch_on_each(caller, list, to_word(count), flags, &LaunchParams::stream, [&](const LaunchParams& part) {
    const auto shared_bytes = static_cast<std::uint32_t>(std::min<std::uint64_t>(part.sharedMem, UINT32_MAX));
    return hipLaunchCooperativeKernel(caller, part.func, part.gridDim, part.blockDim, part.args, shared_bytes,
                                      part.stream);
  });
}

Error hipModuleLaunchCooperativeKernelMultiDevice(Caller& caller, const FunctionLaunchParams* list, std::uint32_t count,
                                                  std::uint32_t flags) {
  return launch_on_each(caller, list, count, flags, &FunctionLaunchParams::hStream, [&](const auto& part) {
    const Dim3& grid = part.gridDim;
    const Dim3& block = part.blockDim;
    return hipModuleLaunchCooperativeKernel(caller, part.function, grid.x, grid.y, grid.z, block.x, block.y, block.z,
                                            part.sharedMemBytes, part.hStream, part.kernelParams);
  });
}

}  // namespace hiptape::calls
