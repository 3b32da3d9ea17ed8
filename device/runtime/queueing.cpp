#include "device/runtime/queueing.hpp"

namespace hiptape {
namespace {

Error order_streams(Caller& caller, Stream& later, Stream& earlier) {
  caller.runtime.tell([&](Observer& observer) { observer.ordering(later, earlier); });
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

template <class Scope>
void tell_awaiting(Caller& caller, const Scope& scope) {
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
  caller.runtime.tell([&](Observer& observer) { observer.closing(caller, stream); });
  std::erase(caller.runtime.gpu(stream.device).unseen_streams, &stream);
  caller.runtime.streams.remove(stream.handle);
}

void close_event(Caller& caller, Event& event) {
  caller.runtime.tell([&](Observer& observer) { observer.closing(caller, event); });
  caller.runtime.events.remove(event.handle);
}

Error prepare_for_work(Caller& caller, Stream& stream) {
  Gpu& gpu = caller.runtime.gpu(stream.device);
  if (stream.is_default) {
    ++gpu.default_work;
    return catch_up_with_blocking_streams(caller, stream);
  }
  if ((stream.flags & Stream::kNonBlocking) != 0) return Error::Success;
  if (!std::exchange(stream.has_unseen_work, true)) gpu.unseen_streams.push_back(&stream);
  if (std::exchange(stream.default_work_seen, gpu.default_work) == gpu.default_work) return Error::Success;
  return order_streams(caller, stream, *gpu.default_stream);
}

Error record_event(Caller& caller, Event& event, Stream& stream) {
  HIPTAPE_TRY(prepare_for_work(caller, stream));
  caller.runtime.tell([&](Observer& observer) { observer.recording(event, stream); });
  HIPTAPE_TRY(caller.engine().record(event, stream));
  event.recorded = true;
  return Error::Success;
}

Error order_after(Caller& caller, Stream& stream, Event& event) {
  if (!event.recorded) return Error::Success;
  HIPTAPE_TRY(prepare_for_work(caller, stream));
  caller.runtime.tell([&](Observer& observer) { observer.ordering(stream, event); });
  return caller.engine().order_after(stream, event);
}

Error wait_for(Caller& caller, Stream& stream) {
  HIPTAPE_TRY(catch_up_with_blocking_streams(caller, stream));
  tell_awaiting(caller, stream);
  return caller.engine().wait(caller, stream);
}

Error wait_for(Caller& caller, Event& event) {
  if (!event.recorded) return Error::Success;
  tell_awaiting(caller, event);
  return caller.engine().wait(caller, event);
}

Error wait_for_device(Caller& caller, int device) {
  tell_awaiting(caller, device);
  return caller.engine().wait(caller, device);
}

Error query(Caller& caller, Stream& stream) {
  HIPTAPE_TRY(catch_up_with_blocking_streams(caller, stream));
  tell_awaiting(caller, stream);
  return caller.engine().query(stream);
}

Error query(Caller& caller, Event& event) {
  if (!event.recorded) return Error::Success;
  tell_awaiting(caller, event);
  return caller.engine().query(event);
}

}  // namespace hiptape
