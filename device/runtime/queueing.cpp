#include "device/runtime/queueing.hpp"

#include "device/runtime/capture.hpp"

namespace hiptape {
namespace {

Error order_streams(Caller& caller, Stream& later, Stream& earlier) {
  caller.runtime.tell([&](Observer& observer) { observer.ordering(later, earlier); });
  if (!later.doom) later.doom = earlier.doom;
  return caller.engine().order_after(later, earlier);
}

Error catch_up_with_blocking_streams(Caller& caller, Stream& stream) {
  if (!stream.is_default) return Error::Success;
  for (std::vector<Stream*>& unseen = caller.runtime.gpu(stream.device).unseen_streams; !unseen.empty();) {
    Stream& other = *unseen.back();
    unseen.pop_back();
    other.has_unseen_work = false;
    HIPTAPE_TRY(order_streams(caller, stream, other));
  }
  return Error::Success;
}

// `doom` is a copy, since its owner may be gone after the wait.
template <class Scope>
Error wait_on_engine(Caller& caller, Scope& scope, Doom doom) {
  HIPTAPE_TRY(caller.engine().wait(caller, scope));
  return doom ? await_doom(caller, doom) : Error::Success;
}

template <class Scope>
Error query_engine(Caller& caller, Scope& scope) {
  const Doom doom = scope.doom;
  const Error answer = caller.engine().query(scope);
  return doom && answer == Error::Success ? poll_doom(caller, doom) : answer;
}

template <class Scope>
void tell_awaiting(Caller& caller, const Scope& scope) {
  ++caller.runtime.wait_count;
  caller.runtime.tell([&](Observer& observer) { observer.awaiting(caller, scope); });
}

Stream* own_stream(Caller& caller) {
  Handle& handle = caller.thread.own_streams[caller.thread.device];
  if (Stream* stream = caller.runtime.streams.find(handle)) return stream;
  handle = Handle::null;
  const Error error = open_stream(caller, {.device = caller.thread.device}, &handle);
  return error == Error::Success ? caller.runtime.streams.find(handle) : nullptr;
}

}  // namespace

Stream* find_stream(Caller& caller, Handle handle) {
  if (handle > Handle::per_thread_stream) return caller.runtime.streams.find(handle);
  if (handle == Handle::per_thread_stream || caller.call.per_thread_stream) return own_stream(caller);
  return default_stream(caller, caller.thread.device);
}

Stream* default_stream(Caller& caller, int device) {
  std::unique_ptr<Stream>& stream = caller.runtime.gpu(device).default_stream;
  if (!stream) {
    auto opened = std::make_unique<Stream>(Stream{.device = device, .is_default = true});
    if (caller.engine().open(*opened) == Error::Success) stream = std::move(opened);
  }
  return stream.get();
}

Error open_stream(Caller& caller, Stream stream, Handle* handle) {
  auto opened = std::make_shared<Stream>(std::move(stream));
  HIPTAPE_TRY(caller.engine().open(*opened));
  caller.publish(caller.runtime.streams, std::move(opened), handle);
  return Error::Success;
}

void close_stream(Caller& caller, Stream& stream) {
  if (stream.capture) leave_capture(caller, stream);
  caller.runtime.tell([&](Observer& observer) { observer.closing(caller, stream); });
  std::erase(caller.runtime.gpu(stream.device).unseen_streams, &stream);
  caller.runtime.streams.remove(stream.handle);
}

void close_event(Caller& caller, Event& event) {
  caller.runtime.tell([&](Observer& observer) { observer.closing(caller, event); });
  caller.runtime.events.remove(event.handle);
}

Error prepare_for_work(Caller& caller, Stream& stream) {
  caller.runtime.tell([&](Observer& observer) { observer.preparing(caller, stream); });
  Gpu& gpu = caller.runtime.gpu(stream.device);
  if (stream.is_default) {
    ++gpu.default_work;
    return catch_up_with_blocking_streams(caller, stream);
  }
  if (!stream.is_blocking()) return Error::Success;
  if (!std::exchange(stream.has_unseen_work, true)) gpu.unseen_streams.push_back(&stream);
  if (std::exchange(stream.default_work_seen, gpu.default_work) == gpu.default_work) return Error::Success;
  return order_streams(caller, stream, *gpu.default_stream);
}

Error record_event(Caller& caller, Event& event, Stream& stream) {
  if (stream.capture) return capture_record(event, stream);
  event.captured.reset();
  HIPTAPE_TRY(prepare_for_work(caller, stream));
  caller.runtime.tell([&](Observer& observer) { observer.recording(caller, event, stream); });
  HIPTAPE_TRY(caller.engine().record(event, stream));
  event.recorded = true;
  event.doom = stream.doom;
  return Error::Success;
}

Error order_after(Caller& caller, Stream& stream, Event& event) {
  if (stream.capture || event.captured) return capture_wait(stream, event);
  if (!event.recorded) return Error::Success;
  HIPTAPE_TRY(prepare_for_work(caller, stream));
  caller.runtime.tell([&](Observer& observer) { observer.ordering(caller, stream, event); });
  if (!stream.doom) stream.doom = event.doom;
  return caller.engine().order_after(stream, event);
}

Error wait_for(Caller& caller, Stream& stream) {
  HIPTAPE_TRY(catch_up_with_blocking_streams(caller, stream));
  tell_awaiting(caller, stream);
  return wait_on_engine(caller, stream, stream.doom);
}

Error wait_for(Caller& caller, Event& event) {
  if (!event.recorded) return Error::Success;
  tell_awaiting(caller, event);
  return wait_on_engine(caller, event, event.doom);
}

Error wait_for_device(Caller& caller, int device) {
  tell_awaiting(caller, device);
  return wait_on_engine(caller, device, caller.runtime.gpu(device).doom);
}

Error query(Caller& caller, Stream& stream) {
  HIPTAPE_TRY(catch_up_with_blocking_streams(caller, stream));
  tell_awaiting(caller, stream);
  return query_engine(caller, stream);
}

Error query(Caller& caller, Event& event) {
  if (!event.recorded) return Error::Success;
  tell_awaiting(caller, event);
  return query_engine(caller, event);
}

}  // namespace hiptape
