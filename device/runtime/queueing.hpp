// Streams as the handlers use them: finding one, giving it work, and waiting for it.
#pragma once

#include "device/runtime/doom.hpp"
#include "device/runtime/runtime.hpp"

namespace hiptape {

// Null if the handle names no stream. The default and per-thread streams are opened here, on first use.
Stream* find_stream(Caller& caller, Handle handle);
Stream* default_stream(Caller& caller, int device);

Error open_stream(Caller& caller, Stream stream, Handle* handle);
void close_stream(Caller& caller, Stream& stream);
void close_event(Caller& caller, Event& event);

// Orders the stream's next work after the default stream's, or the default stream's after that of blocking streams.
Error prepare_for_work(Caller& caller, Stream& stream);

// Whether work becomes a graph's node instead of running. If so, `divert` takes it.
inline bool is_diverted(const Caller& caller, const Stream& stream) {
  return caller.draft != nullptr || stream.capture != nullptr;
}
Error divert(Caller& caller, Stream& stream, const Copy& copy);
Error divert(Caller& caller, Stream& stream, const Fill& fill);
Error divert(Caller& caller, Stream& stream, const Launch& launch);
Error divert(Caller& caller, Stream& stream, const HostCall& call);

// All work passes through here: a Copy, Fill, Launch or HostCall.
template <class Work>
Error enqueue(Caller& caller, Stream& stream, const Work& work) {
  if (is_diverted(caller, stream)) return divert(caller, stream, work);
  HIPTAPE_TRY(prepare_for_work(caller, stream));
  caller.runtime.tell([&](Observer& observer) { observer.enqueuing(caller, stream, work); });
  if (is_doomed(caller, stream, work)) return Error::Success;
  return caller.engine().enqueue(caller, stream, work);
}

Error record_event(Caller& caller, Event& event, Stream& stream);
Error order_after(Caller& caller, Stream& stream, Event& event);

// A wait releases the lock, so another thread may destroy any object meanwhile.
Error wait_for(Caller& caller, Stream& stream);
Error wait_for(Caller& caller, Event& event);
Error wait_for_device(Caller& caller, int device);
Error query(Caller& caller, Stream& stream);
Error query(Caller& caller, Event& event);

}  // namespace hiptape
