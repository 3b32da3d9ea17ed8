// The real runtime does not check these calls for destroyed events, and reads freed memory. Here they are refused.
#include "device/runtime/calls/handlers.hpp"
#include "device/runtime/queueing.hpp"

namespace hiptape::calls {
namespace {

constexpr std::uint32_t kReleaseFlags = 0xe000'0000;  // At most one of these.
constexpr std::uint32_t kKnownFlags =
    Event::kBlockingSync | Event::kDisableTiming | Event::kInterprocess | kReleaseFlags;

bool has_time(const Event& event) { return event.recorded && (event.flags & Event::kDisableTiming) == 0; }

}  // namespace

Error hipEventCreate(Caller& caller, Handle* event) { return hipEventCreateWithFlags(caller, event, 0); }

Error hipEventCreateWithFlags(Caller& caller, Handle* handle, std::uint32_t flags) {
  if (handle == nullptr || (flags & ~kKnownFlags) != 0 || std::popcount(flags & kReleaseFlags) > 1) return InvalidValue;
  if ((flags & Event::kInterprocess) != 0 && (flags & Event::kDisableTiming) == 0) return InvalidValue;
  auto event = std::make_shared<Event>(Event{.device = caller.thread.device, .flags = flags});
  HIPTAPE_TRY(caller.engine().open(*event));
  caller.publish(caller.runtime.events, std::move(event), handle);
  return Success;
}

Error hipEventDestroy(Caller& caller, Handle handle) {
  if (handle == Handle::null) return InvalidHandle;
  Event* event = caller.runtime.events.find(handle);
  if (event == nullptr) return ContextIsDestroyed;
  close_event(caller, *event);
  return Success;
}

Error hipEventRecord(Caller& caller, Handle event_handle, Handle stream_handle) {
  Event* event = caller.runtime.events.find(event_handle);
  if (event == nullptr) return InvalidHandle;
  Stream* stream = find_stream(caller, stream_handle);
  if (stream == nullptr) return ContextIsDestroyed;
  return event->device == stream->device ? record_event(caller, *event, *stream) : InvalidHandle;
}

Error hipEventRecordWithFlags(Caller& caller, Handle event, Handle stream, std::uint32_t flags) {
  constexpr std::uint32_t kExternal = 1;  // It matters only to a capture.
  if (flags > kExternal) return InvalidValue;
  if (flags == kExternal && !caller.runtime.captures.empty()) return caller.unmodelled();
  return hipEventRecord(caller, event, stream);
}

Error hipEventSynchronize(Caller& caller, Handle handle) {
  Event* event = caller.runtime.events.find(handle);
  return event != nullptr ? wait_for(caller, *event) : InvalidHandle;
}

Error hipEventQuery(Caller& caller, Handle handle) {
  Event* event = caller.runtime.events.find(handle);
  return event != nullptr ? query(caller, *event) : InvalidHandle;
}

Error hipEventElapsedTime(Caller& caller, float* milliseconds, Handle start_handle, Handle stop_handle) {
  if (milliseconds == nullptr) return InvalidValue;
  Event* start = caller.runtime.events.find(start_handle);
  Event* stop = caller.runtime.events.find(stop_handle);
  if (start == nullptr || stop == nullptr || start->device != stop->device) return InvalidHandle;
  if (!has_time(*start) || !has_time(*stop)) return InvalidHandle;
  HIPTAPE_TRY(query(caller, *start));
  HIPTAPE_TRY(query(caller, *stop));
  return caller.engine().elapsed(*start, *stop, *milliseconds);
}

}  // namespace hiptape::calls
