#include <algorithm>
#include <climits>

#include "device/runtime/allocating.hpp"
#include "device/runtime/calls/arrays.hpp"
#include "device/runtime/calls/handlers.hpp"
#include "device/runtime/pools.hpp"
#include "device/runtime/queueing.hpp"
#include "device/support/format.hpp"
#include "device/support/text.hpp"

namespace hiptape::calls {
namespace {

constexpr std::uint32_t kScheduleMask = 7;
constexpr std::uint32_t kKnownDeviceFlags = 0x1f;

enum Limit : std::int32_t { kStackSize, kPrintfFifoSize, kMallocHeapSize };

template <class T>
int saturated(T value) {
  return static_cast<int>(std::cmp_greater(value, INT_MAX) ? INT_MAX : value);
}
int saturated(bool value) { return value ? 1 : 0; }

std::optional<int> attribute_of(const Profile& device, DeviceAttribute attribute) {
  switch (attribute) {  // NOLINTBEGIN(bugprone-branch-clone)
#define HIPTAPE_ATTRIBUTE(value, name, answer) \
  case DeviceAttribute::name:                  \
    return saturated(answer);
#include "device/api/attributes.inc"
#undef HIPTAPE_ATTRIBUTE
  }  // NOLINTEND(bugprone-branch-clone)
  return std::nullopt;
}

std::string pci_bus_id(const Profile& device) {
  return formatted("{:04x}:{:02x}:{:02x}.0", device.pciDomainID, device.pciBusID, device.pciDeviceID);
}

void copy_truncated(std::string_view text, char* buffer, int capacity) {
  if (capacity > 0) buffer[text.copy(buffer, static_cast<std::size_t>(capacity) - 1)] = '\0';
}

Error find_limit(Caller& caller, std::int32_t limit, std::uint64_t*& setting) {
  if (limit == kPrintfFifoSize) return UnsupportedLimit;
  if (limit != kStackSize && limit != kMallocHeapSize) return InvalidValue;
  setting = limit == kStackSize ? &caller.gpu().settings.stack_limit : &caller.gpu().settings.heap_limit;
  return Success;
}

bool is_peer(Caller& caller, int device) { return caller.runtime.has_device(device) && device != caller.thread.device; }

}  // namespace

Error hipInit(Caller&, std::uint32_t flags) { return flags == 0 ? Success : InvalidValue; }
Error hipRuntimeGetVersion(Caller& caller, int* version) { return answer(version, caller.runtime.options.version); }
Error hipDriverGetVersion(Caller& caller, int* version) { return hipRuntimeGetVersion(caller, version); }

Error hipGetDeviceCount(Caller& caller, int* count) {
  HIPTAPE_TRY(caller.runtime.sticky_error());
  caller.runtime.start();
  HIPTAPE_TRY(answer(count, static_cast<int>(caller.runtime.gpus.size())));
  return *count > 0 ? Success : NoDevice;
}

Error hipGetDevice(Caller& caller, int* device) { return answer(device, caller.thread.device); }

Error hipSetDevice(Caller& caller, int device) {
  if (!caller.runtime.has_device(device)) return InvalidDevice;
  caller.thread.device = device;
  caller.thread.has_set_device = true;
  return Success;
}

Error hipDeviceGet(Caller& caller, int* device, int ordinal) {
  if (device == nullptr) return InvalidValue;
  return caller.runtime.has_device(ordinal) ? answer(device, ordinal) : InvalidDevice;
}

Error hipGetDevicePropertiesR0600(Caller& caller, DeviceProperties* properties, int device) {
  if (properties == nullptr) return InvalidValue;
  return caller.runtime.has_device(device) ? answer(properties, caller.runtime.gpu(device).profile) : InvalidDevice;
}

Error hipGetDeviceProperties(Caller& caller, OldDeviceProperties* properties, int device) {
  if (properties == nullptr) return InvalidValue;
  if (!caller.runtime.has_device(device)) return InvalidDevice;
  const Profile& profile = caller.runtime.gpu(device).profile;
  std::memset(properties, 0, sizeof *properties);
#define HIPTAPE_COPY(name) std::memcpy(&properties->name, &profile.name, sizeof properties->name);
  HIPTAPE_OLD_PROPERTIES_HEAD(HIPTAPE_COPY)
  HIPTAPE_OLD_PROPERTIES_TAIL(HIPTAPE_COPY)
#undef HIPTAPE_COPY
  const Target target = profile.target();
  properties->gcnArch = target.major() * 100 + target.minor() * 10 + target.stepping();
  return Success;
}

Error hipDeviceGetAttribute(Caller& caller, int* value, DeviceAttribute attribute, int device) {
  if (value == nullptr) return InvalidValue;
  if (!caller.runtime.has_device(device)) return InvalidDevice;
  const std::optional<int> found = attribute_of(caller.runtime.gpu(device).profile, attribute);
  if (!found || (attribute == DeviceAttribute::NumberOfXccs && caller.runtime.is_before(7))) return InvalidValue;
  std::fill_n(value, device_attribute_ints(caller.call), 0);
  return answer(value, *found);
}

Error hipDeviceGetName(Caller& caller, char* name, int capacity, int device) {
  if (!caller.runtime.has_device(device)) return InvalidDevice;
  if (name == nullptr || capacity <= 0) return InvalidValue;
  copy_truncated(caller.runtime.gpu(device).profile.name, name, capacity);
  return Success;
}

Error hipDeviceTotalMem(Caller& caller, std::uint64_t* bytes, int device) {
  if (!caller.runtime.has_device(device)) return InvalidDevice;
  return answer(bytes, caller.runtime.gpu(device).profile.totalGlobalMem);
}

Error hipDeviceGetUuid(Caller& caller, Uuid* uuid, int device) {
  if (!caller.runtime.has_device(device)) return InvalidDevice;
  return answer(uuid, load<Uuid>(caller.runtime.gpu(device).profile.uuid));
}

Error hipDeviceComputeCapability(Caller& caller, int* major, int* minor, int device) {
  if (!caller.runtime.has_device(device)) return InvalidDevice;
  if (major == nullptr || minor == nullptr) return InvalidValue;
  *major = caller.runtime.gpu(device).profile.major;
  *minor = caller.runtime.gpu(device).profile.minor;
  return Success;
}

Error hipDeviceGetPCIBusId(Caller& caller, char* text, int capacity, int device) {
  if (!caller.runtime.has_device(device)) return InvalidDevice;
  if (text == nullptr) return InvalidValue;
  const std::string id = pci_bus_id(caller.runtime.gpu(device).profile);
  copy_truncated(id, text, capacity);
  return std::cmp_greater(capacity, id.size()) ? Success : InvalidValue;
}

Error hipDeviceGetByPCIBusId(Caller& caller, int* device, const char* text) {
  if (device == nullptr || text == nullptr) return InvalidValue;
  const auto without_function = [](std::string_view id) { return id.substr(0, id.find('.')); };
  for (int ordinal = 0; caller.runtime.has_device(ordinal); ++ordinal) {
    const std::string id = pci_bus_id(caller.runtime.gpu(ordinal).profile);
    if (equal_ignoring_case(without_function(id), without_function(text))) return answer(device, ordinal);
  }
  return InvalidValue;
}

Error hipSetDeviceFlags(Caller& caller, std::uint32_t flags) {
  if ((flags & ~kKnownDeviceFlags) != 0 || std::popcount(flags & kScheduleMask) > 1) return InvalidValue;
  caller.gpu().settings.flags = flags & kScheduleMask;
  return Success;
}

Error hipGetDeviceFlags(Caller& caller, std::uint32_t* flags) { return answer(flags, caller.gpu().settings.flags); }

Error hipDeviceGetLimit(Caller& caller, std::uint64_t* value, std::int32_t limit) {
  if (value == nullptr) return InvalidValue;
  std::uint64_t* setting = nullptr;
  HIPTAPE_TRY(find_limit(caller, limit, setting));
  return answer(value, *setting);
}

Error hipDeviceSetLimit(Caller& caller, std::int32_t limit, std::uint64_t value) {
  std::uint64_t* setting = nullptr;
  HIPTAPE_TRY(find_limit(caller, limit, setting));
  return answer(setting, value);
}

Error hipDeviceSynchronize(Caller& caller) { return wait_for_device(caller, caller.thread.device); }

Error hipDeviceReset(Caller& caller) {
  Runtime& runtime = caller.runtime;
  const int device = caller.thread.device;
  HIPTAPE_TRY(wait_for_device(caller, device));
  for (const auto& module : runtime.program.modules.all()) release_symbols(caller, *module, device);
  reset_pools(caller, device);
  forget_arrays(runtime, device);
  for (Allocation* allocation : runtime.memory.all()) {
    if (allocation->device == device && !allocation->is_variable) release(caller, *allocation);
  }
  for (const auto& stream : runtime.streams.all()) {
    if (stream->device == device) close_stream(caller, *stream);
  }
  caller.gpu().settings = {};
  return Success;
}

// HIP leaves profiling to roctracer.
Error hipProfilerStart(Caller&) { return NotSupported; }
Error hipProfilerStop(Caller&) { return NotSupported; }

// AMD's GPUs have neither setting, and HIP accepts both.
Error hipDeviceSetCacheConfig(Caller&, int) { return Success; }
Error hipDeviceGetCacheConfig(Caller&, int* config) { return answer(config, 0); }
Error hipDeviceSetSharedMemConfig(Caller&, int config) { return config >= 0 && config <= 2 ? Success : InvalidValue; }

Error hipDeviceGetSharedMemConfig(Caller&, int* config) {
  constexpr int kFourByteBanks = 1;
  return answer(config, kFourByteBanks);
}

Error hipDeviceCanAccessPeer(Caller& caller, int* can_access, int device, int peer) {
  if (can_access == nullptr) return InvalidValue;
  if (device == peer) return answer(can_access, 0);
  return caller.runtime.has_device(device) && caller.runtime.has_device(peer) ? answer(can_access, 1) : InvalidDevice;
}

Error hipDeviceEnablePeerAccess(Caller& caller, int peer, std::uint32_t flags) {
  if (flags != 0) return InvalidValue;
  if (!is_peer(caller, peer)) return InvalidDevice;
  return caller.gpu().settings.enabled_peers.insert(peer).second ? Success : PeerAccessAlreadyEnabled;
}

Error hipDeviceDisablePeerAccess(Caller& caller, int peer) {
  if (!is_peer(caller, peer)) return InvalidDevice;
  return caller.gpu().settings.enabled_peers.erase(peer) > 0 ? Success : PeerAccessNotEnabled;
}

}  // namespace hiptape::calls
