// Hints about managed memory. They move no data that the program can see, but it can ask for them back.
#include <optional>

#include "device/runtime/allocating.hpp"
#include "device/runtime/calls/handlers.hpp"
#include "device/runtime/queueing.hpp"

namespace hiptape {

// For each topic, the addresses where its value changes. No value means that nothing has been said.
struct Advice {
  using Steps = std::map<Address, std::optional<int>>;

  Steps& steps_of(int topic) { return topics.try_emplace(topic, Steps{{0, std::nullopt}}).first->second; }

  std::map<int, Steps> topics;
};

}  // namespace hiptape

namespace hiptape::calls {
namespace {

constexpr int kCpuDevice = -1;
constexpr int kInvalidDevice = -2;
constexpr std::uint32_t kAttachGlobal = 1, kAttachHost = 2, kAttachSingle = 4;

// hipMemRangeAttribute. Each is a topic of Advice, except that each device's access has its own.
enum Attribute : int { kReadMostly = 1, kPreferredLocation, kAccessedBy, kLastPrefetchLocation, kCoherencyMode = 100 };
constexpr int access_by(int device) { return 1000 + device; }
constexpr int kMixedCoherency = 2;

enum Advise : int {
  kSetReadMostly = 1,
  kUnsetReadMostly,
  kSetPreferred,
  kUnsetPreferred,
  kSetAccessedBy,
  kUnsetAccessedBy
};
constexpr int kSetCoarseGrain = 100, kUnsetCoarseGrain = 101;

// Whole pages.
struct Range {
  Range(Caller& caller, Address pointer, std::uint64_t size)
      : place(caller.runtime.memory.locate(pointer)),
        begin(round_down(pointer, kPageSize)),
        end(round_up(pointer + size, kPageSize)),
        is_valid(pointer != 0 && size != 0 && is_in_bounds(place, {size})) {}

  bool is_managed() const { return !place.is_pageable() && place.allocation->kind == MemoryKind::managed; }

  Advice::Steps& steps_of(int topic) const {
    std::shared_ptr<Advice>& advice = place.allocation->advice;
    if (!advice) advice = std::make_shared<Advice>();
    return advice->steps_of(topic);
  }

  void set(int topic, int value) const {
    if (!is_managed()) return;
    Advice::Steps& steps = steps_of(topic);
    const std::optional<int> behind = std::prev(steps.upper_bound(end))->second;
    const auto next = steps.erase(steps.lower_bound(begin), steps.upper_bound(end));
    if (std::prev(next)->second != value) steps.emplace(begin, value);
    if (behind != value) steps.emplace(end, behind);
  }

  // None if the pages differ.
  std::optional<int> get(int topic, int unadvised) const {
    const Advice::Steps& steps = steps_of(topic);
    const auto next = steps.upper_bound(begin);
    const int first = std::prev(next)->second.value_or(unadvised);
    const auto is_alike = [&](const auto& step) { return step.second.value_or(unadvised) == first; };
    return std::all_of(next, steps.lower_bound(end), is_alike) ? std::optional(first) : std::nullopt;
  }

  Place place;
  Address begin, end;
  bool is_valid;
};

bool is_location(Caller& caller, int device) { return device == kCpuDevice || caller.runtime.has_device(device); }

// None for an unknown type. The host's NUMA nodes are one place here.
std::optional<int> device_at(const MemoryLocation& location) {
  constexpr int kLastHostType = 4;
  if (location.type == MemoryLocation::kDevice) return location.id >= 0 ? location.id : kInvalidDevice;
  return location.type > 0 && location.type <= kLastHostType ? std::optional(kCpuDevice) : std::nullopt;
}

// With XNACK any host memory takes hints, and another runtime may take more.
bool takes_hints(Caller& caller, const Range& range) {
  if (!range.is_valid) return false;
  return range.is_managed() || caller.runtime.options.follows ||
         (range.place.is_pageable() && caller.profile().pageableMemoryAccess != 0);
}

void list_accessors(Caller& caller, const Range& range, std::span<int> devices) {
  std::ranges::fill(devices, kInvalidDevice);
  auto next = devices.begin();
  const auto add = [&](int device) {
    if (next != devices.end() && range.get(access_by(device), 0) == 1) *next++ = device;
  };
  for (int device = 0; caller.runtime.has_device(device); ++device) add(device);
  add(kCpuDevice);
}

}  // namespace

Error hipMemPrefetchAsync(Caller& caller, Address pointer, std::uint64_t size, int device, Handle stream) {
  if (pointer == 0 || size == 0) return InvalidValue;
  if (find_stream(caller, stream) == nullptr) return ContextIsDestroyed;
  const Range range(caller, pointer, size);
  if (!range.is_valid) return InvalidValue;
  if (!is_location(caller, device)) return InvalidDevice;
  range.set(kLastPrefetchLocation, device);
  return Success;
}

Error hipMemAdvise(Caller& caller, Address pointer, std::uint64_t size, int advice, int device) {
  const Range range(caller, pointer, size);
  if (advice != kSetReadMostly && advice != kUnsetReadMostly && !is_location(caller, device)) {
    return caller.runtime.is_before(5, 3) ? InvalidValue : InvalidDevice;
  }
  if (!takes_hints(caller, range)) return InvalidValue;
  switch (advice) {
    case kSetReadMostly:
    case kUnsetReadMostly: range.set(kReadMostly, advice == kSetReadMostly ? 1 : 0); break;
    case kSetPreferred:
    case kUnsetPreferred: range.set(kPreferredLocation, advice == kSetPreferred ? device : kInvalidDevice); break;
    case kSetAccessedBy:
    case kUnsetAccessedBy: range.set(access_by(device), advice == kSetAccessedBy ? 1 : 0); break;
    case kSetCoarseGrain:
    case kUnsetCoarseGrain: range.set(kCoherencyMode, advice == kSetCoarseGrain ? 1 : 0); break;
    default: return InvalidValue;
  }
  return Success;
}

Error hipMemPrefetchAsync_v2(Caller& caller, Address pointer, std::uint64_t size, MemoryLocation location,
                             std::uint32_t flags, Handle stream) {
  if (flags != 0) return InvalidValue;
  return hipMemPrefetchAsync(caller, pointer, size, device_at(location).value_or(location.id), stream);
}

Error hipMemAdvise_v2(Caller& caller, Address pointer, std::uint64_t size, int advice, MemoryLocation location) {
  const std::optional<int> device = device_at(location);
  return device ? hipMemAdvise(caller, pointer, size, advice, *device) : InvalidValue;
}

Error hipMemRangeGetAttribute(Caller& caller, int* data, std::uint64_t data_size, int attribute, Address pointer,
                              std::uint64_t size) {
  const Range range(caller, pointer, size);
  const bool is_list = attribute == kAccessedBy && data_size > 0 && data_size % sizeof(int) == 0;
  if (data == nullptr || (data_size != sizeof(int) && !is_list) || !takes_hints(caller, range)) return InvalidValue;
  if (!range.is_managed()) return caller.unmodelled();  // The hints about other memory are not kept.
  switch (attribute) {
    case kReadMostly: return answer(data, range.get(attribute, 0).value_or(0));
    case kCoherencyMode: return answer(data, range.get(attribute, 0).value_or(kMixedCoherency));
    case kPreferredLocation:
    case kLastPrefetchLocation: return answer(data, range.get(attribute, kInvalidDevice).value_or(kInvalidDevice));
    case kAccessedBy: list_accessors(caller, range, {data, data_size / sizeof(int)}); return Success;
    default: return InvalidValue;
  }
}

// All streams can always reach managed memory, so HIP only checks the arguments.
Error hipStreamAttachMemAsync(Caller& caller, Handle stream, Address pointer, std::uint64_t size, std::uint32_t flags) {
  if (find_stream(caller, stream) == nullptr) return ContextIsDestroyed;
  if (flags != kAttachGlobal && flags != kAttachHost && flags != kAttachSingle) return InvalidValue;
  if (flags == kAttachSingle && stream == Handle::null) return InvalidValue;
  const Range range(caller, pointer, std::max<std::uint64_t>(size, 1));
  if (range.is_managed() && size != 0 && size != range.place.allocation->size) return InvalidValue;
  return takes_hints(caller, range) ? Success : InvalidValue;
}

}  // namespace hiptape::calls
