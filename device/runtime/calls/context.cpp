// In HIP a context is only another name for a device, and several of these calls have never been implemented.
#include "device/runtime/calls/handlers.hpp"

namespace hiptape::calls {
namespace {

Error reveal_context(Caller& caller, int device, Handle* output) {
  if (output == nullptr) return InvalidValue;
  Handle& context = caller.runtime.gpu(device).context;
  const Handle wanted = caller.chosen(output);
  if (context == Handle::null || wanted != Handle::null) context = caller.runtime.new_handle(wanted, false);
  return answer(output, context);
}

// The real runtime would read through a handle that names none.
std::optional<int> device_of(Caller& caller, Handle context) {
  for (int device = 0; context != Handle::null && caller.runtime.has_device(device); ++device) {
    if (caller.runtime.gpu(device).context == context) return device;
  }
  return std::nullopt;
}

}  // namespace

Error hipCtxCreate(Caller& caller, Handle* context, std::uint32_t, int device) {
  if (!caller.runtime.has_device(device)) return InvalidValue;
  HIPTAPE_TRY(reveal_context(caller, device, context));
  caller.thread.contexts.push_back(device);
  return Success;
}

Error hipCtxDestroy(Caller& caller, Handle context) {
  const std::optional<int> device = device_of(caller, context);
  if (!device) return InvalidValue;
  std::vector<int>& stack = caller.thread.contexts;
  if (!stack.empty() && stack.back() == device) stack.pop_back();
  return Success;
}

Error hipCtxPushCurrent(Caller& caller, Handle context) {
  const std::optional<int> device = device_of(caller, context);
  if (!device) return InvalidContext;
  caller.thread.contexts.push_back(caller.thread.device = *device);
  return Success;
}

// The current device stays as it is.
Error hipCtxPopCurrent(Caller& caller, Handle* context) {
  std::vector<int>& stack = caller.thread.contexts;
  if (stack.empty()) return InvalidContext;
  if (context != nullptr) HIPTAPE_TRY(reveal_context(caller, stack.back(), context));
  stack.pop_back();
  return Success;
}

Error hipCtxSetCurrent(Caller& caller, Handle context) {
  if (context != Handle::null && !device_of(caller, context)) return InvalidContext;
  if (!caller.thread.contexts.empty()) caller.thread.contexts.pop_back();
  return context == Handle::null ? Success : hipCtxPushCurrent(caller, context);
}

Error hipCtxGetCurrent(Caller& caller, Handle* context) {
  return reveal_context(caller, caller.thread.device, context);
}
Error hipCtxGetDevice(Caller& caller, int* device) { return hipGetDevice(caller, device); }
Error hipCtxGetSharedMemConfig(Caller& caller, int* config) { return hipDeviceGetSharedMemConfig(caller, config); }

Error hipCtxEnablePeerAccess(Caller&, Handle, std::uint32_t) { return Success; }
Error hipCtxDisablePeerAccess(Caller&, Handle) { return Success; }

Error hipCtxGetApiVersion(Caller&, Handle, int*) { return NotSupported; }
Error hipCtxGetCacheConfig(Caller&, int*) { return NotSupported; }
Error hipCtxGetFlags(Caller&, std::uint32_t*) { return NotSupported; }
Error hipCtxSetCacheConfig(Caller&, int) { return NotSupported; }
Error hipCtxSetSharedMemConfig(Caller&, int) { return NotSupported; }
Error hipCtxSynchronize(Caller&) { return NotSupported; }

Error hipDevicePrimaryCtxRetain(Caller& caller, Handle* context, int device) {
  return caller.runtime.has_device(device) ? reveal_context(caller, device, context) : InvalidDevice;
}

Error hipDevicePrimaryCtxRelease(Caller& caller, int device) {
  return caller.runtime.has_device(device) ? Success : InvalidDevice;
}

Error hipDevicePrimaryCtxReset(Caller&, int) { return Success; }

Error hipDevicePrimaryCtxSetFlags(Caller& caller, int device, std::uint32_t) {
  return caller.runtime.has_device(device) ? ContextAlreadyInUse : InvalidDevice;
}

// A device is active once it has a stream.
Error hipDevicePrimaryCtxGetState(Caller& caller, int device, std::uint32_t* flags, int* active) {
  Runtime& runtime = caller.runtime;
  if (!runtime.has_device(device)) return InvalidDevice;
  const auto is_its = [&](const auto& stream) { return stream->device == device; };
  const bool has_stream = runtime.gpu(device).default_stream || std::ranges::any_of(runtime.streams.all(), is_its);
  answer_if_asked(flags, 0);
  answer_if_asked(active, has_stream ? 1 : 0);
  return Success;
}

}  // namespace hiptape::calls
