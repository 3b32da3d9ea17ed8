#include "device/runtime/capture.hpp"

#include <algorithm>

#include "device/runtime/queueing.hpp"

namespace hiptape {
namespace {

template <class Predicate>
Error invalidate(Caller& caller, Error refusal, Predicate is_concerned) {
  bool refused = caller.call.following && caller.call.error() == refusal;
  for (const auto& capture : caller.runtime.captures) {
    if (is_concerned(*capture)) refused = capture->invalidated = true;
  }
  return refused ? refusal : Error::Success;
}

Error invalidate_all(Caller& caller, Error refusal) {
  return invalidate(caller, refusal, [](const Capture&) { return true; });
}

// For a call that the thread's capture mode may forbid.
Error guard_unsafe_call(Caller& caller) {
  const CaptureMode mode = caller.thread.capture_mode;
  return invalidate(caller, Error::StreamCaptureUnsupported, [&](const Capture& capture) {
    if (mode == CaptureMode::relaxed || capture.mode == CaptureMode::relaxed) return false;
    return capture.thread == &caller.thread || (mode == CaptureMode::global && capture.mode == CaptureMode::global);
  });
}

// It may be in the one struct that configures a launch.
std::optional<Handle> stream_of(const Call& call) {
  if (const int param = call.find(Kind::stream); param >= 0) return Handle{call.args[param]};
  const Call::Slot slot = call.api.family == Family::launch ? call.find_field(Kind::stream) : Call::Slot{};
  if (slot.field == nullptr || call.api.params[slot.param].pass != Pass::in) return std::nullopt;
  if (call.api.params[slot.param].count != nullptr) return std::nullopt;
  return Handle{slot.field->read(pointer_to(call.args[slot.param]))};
}

// For a call that a capturing stream refuses.
Error guard_stream(Caller& caller) {
  const Stream* stream = find_stream(caller, Handle{caller.call.args[caller.call.find(Kind::stream)]});
  return invalidate(caller, Error::StreamCaptureUnsupported,
                    [&](const Capture& capture) { return stream != nullptr && stream->capture.get() == &capture; });
}

std::shared_ptr<Capture> capture_of(const Event& event) {
  return event.captured ? event.captured->capture.lock() : nullptr;
}

Error guard_event(Caller& caller) {
  const Event* event = caller.runtime.events.find(Handle{caller.call.args[0]});
  const std::shared_ptr<Capture> own = event != nullptr ? capture_of(*event) : nullptr;
  return invalidate(caller, Error::CapturedEvent, [&](const Capture& capture) { return own.get() == &capture; });
}

Nodes& without_repeats(Nodes& nodes) {
  std::unordered_set<const Node*> seen;
  if (nodes.size() > 1) std::erase_if(nodes, [&](const auto& node) { return !seen.insert(node.get()).second; });
  return nodes;
}

}  // namespace

std::vector<Node*> Capture::tips_of(Stream& stream) {
  std::vector<Node*> nodes;
  for (const auto& node : without_repeats(members[&stream].tips)) {
    if (node->graph != nullptr) nodes.push_back(node.get());
  }
  return nodes;
}

void Capture::add_tips(Stream& stream, const Nodes& nodes) {
  Nodes& tips = members[&stream].tips;
  if (tips.size() + nodes.size() > tips.capacity()) {
    tips.reserve(2 * (without_repeats(tips).size() + nodes.size()));
  }
  tips.insert(tips.end(), nodes.begin(), nodes.end());
}

CaptureStatus status_of(const Stream& stream) {
  if (!stream.capture) return CaptureStatus::none;
  return stream.capture->invalidated ? CaptureStatus::invalidated : CaptureStatus::active;
}

Error capture_work(Caller& caller, Stream& stream, Work work) {
  if (caller.draft != nullptr) {
    caller.draft->work = std::move(work);
    return Error::Success;
  }
  if (status_of(stream) != CaptureStatus::active) return Error::StreamCaptureInvalidated;
  Capture& capture = *stream.capture;
  Node& node = add_node(caller, *capture.graph, std::move(work), capture.tips_of(stream));
  capture.members[&stream].tips = {node.shared_from_this()};
  return Error::Success;
}

Error divert(Caller& caller, Stream& stream, const Copy& copy) {
  return capture_work(caller, stream, work::Memcpy(copy));
}

Error divert(Caller& caller, Stream& stream, const Launch& launch) {
  return capture_work(caller, stream, work::Kernel(launch));
}

Error divert(Caller& caller, Stream& stream, const Fill& fill) { return capture_work(caller, stream, fill); }
Error divert(Caller& caller, Stream& stream, const HostCall& call) { return capture_work(caller, stream, call); }

Error capture_record(Event& event, Stream& stream) {
  if (stream.capture->invalidated) return Error::StreamCaptureInvalidated;
  event.captured = std::make_shared<CapturedPoint>(
      CapturedPoint{stream.capture, without_repeats(stream.capture->members[&stream].tips)});
  return Error::Success;
}

// A stream joins a capture by waiting for one of its events. Waiting for any other adds nothing to the graph.
Error capture_wait(Stream& stream, const Event& event) {
  const std::shared_ptr<Capture> capture = capture_of(event);
  if (!capture || capture->members.empty()) return Error::Success;
  if (stream.is_default) return Error::StreamCaptureImplicit;
  if (status_of(stream) == CaptureStatus::active && stream.capture != capture) return Error::StreamCaptureMerge;
  if (stream.capture != capture && stream.capture) stream.capture->members.erase(&stream);
  stream.capture = capture;
  capture->add_tips(stream, event.captured->tips);
  return Error::Success;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the caller's own reference may be a stream's.
void end_capture(Caller& caller, std::shared_ptr<Capture> capture) {
  std::erase(caller.runtime.captures, capture);
  for (const auto& [stream, member] : std::exchange(capture->members, {})) {
    if (stream != capture->origin || !capture->invalidated) stream->capture.reset();
  }
}

void leave_capture(Caller& caller, Stream& stream) {
  const std::shared_ptr<Capture> capture = std::exchange(stream.capture, nullptr);
  if (capture->members.erase(&stream) == 0 || capture->origin != &stream) return;
  end_capture(caller, capture);
  if (capture->owns_graph) dispose(caller, capture->graph);
}

Error guard_captures(Caller& caller) {
  if (leader_succeeded(caller)) return Error::Success;
  const Call& call = caller.call;
  const bool from_7 = !caller.runtime.is_before(7);
  switch (call.api.id) {
    case ApiId::hipDeviceSynchronize: return invalidate_all(caller, Error::StreamCaptureUnsupported);
    case ApiId::hipStreamSynchronize:
    case ApiId::hipStreamQuery: HIPTAPE_TRY(guard_stream(caller)); return guard_unsafe_call(caller);
    case ApiId::hipEventSynchronize: return guard_event(caller);
    case ApiId::hipEventQuery: HIPTAPE_TRY(guard_event(caller)); [[fallthrough]];
    case ApiId::hipMemAdvise:
    case ApiId::hipMemPoolCreate:
    case ApiId::hipMemPoolDestroy:
    case ApiId::hipMemPoolSetAttribute:
    case ApiId::hipDeviceSetCacheConfig:
    case ApiId::hipDeviceSetSharedMemConfig: return from_7 ? guard_unsafe_call(caller) : Error::Success;
    case ApiId::hipStreamAddCallback:
    case ApiId::hipMemcpyWithStream: return from_7 ? guard_stream(caller) : Error::Success;
    default: break;
  }
  if (call.api.is(trait::Unsafe)) return guard_unsafe_call(caller);

  // A copy or set without a stream would wait for the capturing ones. HIP 7 says so of the default stream's work too.
  const bool is_transfer = call.api.family == Family::copy || call.api.family == Family::set;
  const std::optional<Handle> stream = stream_of(call);
  const bool on_default = stream && *stream <= Handle::legacy_stream && !call.per_thread_stream;
  const bool is_work = is_transfer || (call.api.family == Family::launch && !call.api.is(trait::Local));
  const bool is_implicit = !stream ? is_transfer : from_7 && on_default && is_work;
  return is_implicit ? invalidate_all(caller, Error::StreamCaptureImplicit) : Error::Success;
}

}  // namespace hiptape
