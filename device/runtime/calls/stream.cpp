#include <algorithm>

#include "device/runtime/calls/handlers.hpp"
#include "device/runtime/queueing.hpp"

namespace hiptape::calls {
namespace {

constexpr int kGreatestPriority = -1;
constexpr int kLeastPriority = 1;
constexpr std::uint32_t kWaitExternal = 1;
constexpr int kFirstPolicy = 1, kLastPolicy = 4;

std::vector<std::uint32_t> all_compute_units(const Profile& device) {
  const auto count = static_cast<std::uint32_t>(device.multiProcessorCount);
  std::vector<std::uint32_t> mask(divide_up(count, 32), UINT32_MAX);
  if (count % 32 != 0) mask.back() = (1U << count % 32) - 1;
  return mask;
}

Error enqueue_host_call(Caller& caller, const HostCall& call) {
  Stream* stream = find_stream(caller, call.stream);
  return stream != nullptr ? enqueue(caller, *stream, call) : ContextIsDestroyed;
}

}  // namespace

Error hipStreamCreate(Caller& caller, Handle* stream) { return hipStreamCreateWithPriority(caller, stream, 0, 0); }

Error hipStreamCreateWithFlags(Caller& caller, Handle* stream, std::uint32_t flags) {
  return hipStreamCreateWithPriority(caller, stream, flags, 0);
}

Error hipStreamCreateWithPriority(Caller& caller, Handle* stream, std::uint32_t flags, int priority) {
  if (stream == nullptr || flags > Stream::kNonBlocking) return InvalidValue;
  priority = std::clamp(priority, kGreatestPriority, kLeastPriority);
  return open_stream(caller, {.device = caller.thread.device, .flags = flags, .priority = priority}, stream);
}

Error hipExtStreamCreateWithCUMask(Caller& caller, Handle* stream, std::uint32_t words, const std::uint32_t* mask) {
  if (stream == nullptr) return InvalidHandle;
  if (words == 0 || mask == nullptr) return InvalidValue;
  std::vector<std::uint32_t> usable = all_compute_units(caller.profile());
  usable.resize(std::min<std::size_t>(usable.size(), words));
  for (std::size_t i = 0; i < usable.size(); ++i) usable[i] &= mask[i];
  if (std::ranges::all_of(usable, std::logical_not())) usable.clear();
  return open_stream(caller, {.device = caller.thread.device, .cu_mask = std::move(usable)}, stream);
}

// Words past the mask's own are left as they are.
Error hipExtStreamGetCUMask(Caller& caller, Handle handle, std::uint32_t words, std::uint32_t* mask) {
  const std::vector<std::uint32_t> all = all_compute_units(caller.profile());
  if (mask == nullptr || words < all.size()) return InvalidValue;
  const Stream* stream = find_stream(caller, handle);
  if (stream == nullptr) return ContextIsDestroyed;
  const std::vector<std::uint32_t>& usable = stream->cu_mask.empty() ? all : stream->cu_mask;
  std::copy_n(usable.begin(), std::min<std::size_t>(usable.size(), words), mask);
  return Success;
}

Error hipStreamDestroy(Caller& caller, Handle handle) {
  if (handle <= Handle::per_thread_stream) return InvalidHandle;
  Stream* stream = find_stream(caller, handle);
  if (stream == nullptr) return ContextIsDestroyed;
  const Error waited = wait_for(caller, *stream);
  if (Stream* still_open = find_stream(caller, handle)) close_stream(caller, *still_open);
  return waited;
}

Error hipStreamSynchronize(Caller& caller, Handle handle) {
  Stream* stream = find_stream(caller, handle);
  return stream != nullptr ? wait_for(caller, *stream) : ContextIsDestroyed;
}

Error hipStreamQuery(Caller& caller, Handle handle) {
  Stream* stream = find_stream(caller, handle);
  return stream != nullptr ? query(caller, *stream) : ContextIsDestroyed;
}

Error hipStreamWaitEvent(Caller& caller, Handle stream_handle, Handle event_handle, std::uint32_t flags) {
  const bool before_7 = caller.runtime.is_before(7);
  if (!before_7 && flags > kWaitExternal) return InvalidValue;
  Stream* stream = find_stream(caller, stream_handle);
  Event* event = caller.runtime.events.find(event_handle);
  if (stream == nullptr || event == nullptr) return InvalidHandle;
  return before_7 && flags != 0 ? InvalidValue : order_after(caller, *stream, *event);
}

Error hipStreamGetFlags(Caller& caller, Handle handle, std::uint32_t* flags) {
  if (flags == nullptr || (handle == Handle::null && !caller.call.per_thread_stream)) return InvalidValue;
  const Stream* stream = find_stream(caller, handle);
  return stream != nullptr ? answer(flags, stream->flags) : ContextIsDestroyed;
}

Error hipStreamGetPriority(Caller& caller, Handle handle, int* priority) {
  if (priority == nullptr) return InvalidValue;
  const Stream* stream = find_stream(caller, handle);
  return stream != nullptr ? answer(priority, stream->priority) : ContextIsDestroyed;
}

Error hipStreamGetDevice(Caller& caller, Handle handle, int* device) {
  if (device == nullptr) return InvalidValue;
  const Stream* stream = find_stream(caller, handle);
  return stream != nullptr ? answer(device, stream->device) : ContextIsDestroyed;
}

// The mock never gives a handle twice.
Error hipStreamGetId(Caller& caller, Handle handle, std::uint64_t* id) {
  if (id == nullptr) return InvalidValue;
  const Stream* stream = find_stream(caller, handle);
  if (stream == nullptr) return InvalidHandle;
  return answer(id, stream->is_default ? to_word(stream->device + 1) : to_word(stream->handle));
}

Error hipStreamGetAttribute(Caller& caller, Handle handle, LaunchAttributeId attribute, int* value) {
  if (value == nullptr) return InvalidValue;
  const Stream* stream = find_stream(caller, handle);
  if (stream == nullptr) return InvalidHandle;
  if (attribute == LaunchAttributeId::priority) return answer(value, stream->priority);
  if (attribute != LaunchAttributeId::synchronization_policy) return InvalidValue;
  return answer(value, stream->synchronization_policy);
}

Error hipStreamSetAttribute(Caller& caller, Handle handle, LaunchAttributeId attribute, const int* value) {
  if (value == nullptr) return InvalidValue;
  Stream* stream = find_stream(caller, handle);
  if (stream == nullptr) return InvalidHandle;
  if (stream->capture) return StreamCaptureUnsupported;
  const bool is_policy = attribute == LaunchAttributeId::synchronization_policy;
  if (!is_policy || *value < kFirstPolicy || *value > kLastPolicy) return InvalidValue;
  return answer(&stream->synchronization_policy, *value);
}

Error hipStreamCopyAttributes(Caller& caller, Handle to_handle, Handle from_handle) {
  Stream* to = find_stream(caller, to_handle);
  const Stream* from = find_stream(caller, from_handle);
  if (to == nullptr || from == nullptr) return InvalidHandle;
  return answer(&to->synchronization_policy, from->synchronization_policy);
}

int hipGetStreamDeviceId(Caller& caller, Handle handle) {
  caller.runtime.start();
  int device = -1;
  if (!caller.runtime.gpus.empty()) hipStreamGetDevice(caller, handle, &device);
  return device;
}

Error hipDeviceGetStreamPriorityRange(Caller&, int* least, int* greatest) {
  answer_if_asked(least, kLeastPriority);
  answer_if_asked(greatest, kGreatestPriority);
  return Success;
}

Error hipStreamAddCallback(Caller& caller, Handle stream, StreamCallback callback, void* user_data,
                           std::uint32_t flags) {
  if (callback == nullptr || flags != 0) return InvalidValue;
  return enqueue_host_call(caller, {.stream_callback = callback, .user_data = user_data, .stream = stream});
}

Error hipLaunchHostFunc(Caller& caller, Handle stream, HostFunction function, void* user_data) {
  if (function == nullptr) return InvalidValue;
  return enqueue_host_call(caller, {.host_function = function, .user_data = user_data, .stream = stream});
}

}  // namespace hiptape::calls
