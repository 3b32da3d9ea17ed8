#include <algorithm>

#include "device/runtime/calls/handlers.hpp"
#include "device/runtime/capture.hpp"
#include "device/runtime/queueing.hpp"

namespace hiptape::calls {
namespace {

constexpr std::uint32_t kSetDependencies = 1;

bool is_known(CaptureMode mode) { return mode >= CaptureMode::global && mode <= CaptureMode::relaxed; }

Nodes shared(const std::vector<Node*>& nodes) {
  Nodes result;
  result.reserve(nodes.size());
  for (Node* node : nodes) result.push_back(node->shared_from_this());
  return result;
}

// Without a graph, it makes one.
Error begin_capture(Caller& caller, Handle handle, CaptureMode mode, const std::shared_ptr<Graph>& graph = nullptr,
                    const std::vector<Node*>& dependencies = {}) {
  Stream* stream = find_stream(caller, handle);
  if (stream == nullptr) return ContextIsDestroyed;
  if (stream->is_default) return StreamCaptureUnsupported;
  if (!is_known(mode)) return InvalidValue;
  if (status_of(*stream) == CaptureStatus::active) return IllegalState;
  if (stream->capture) leave_capture(caller, *stream);
  stream->capture = std::make_shared<Capture>(Capture{++graphs_of(caller).capture_count, mode, &caller.thread, stream,
                                                      graph ? graph : std::make_shared<Graph>(), !graph});
  stream->capture->add_tips(*stream, shared(dependencies));
  caller.runtime.captures.push_back(stream->capture);
  return Success;
}

// Whether a stream that joined the capture has work that nothing waits for.
bool has_open_fork(Capture& capture) {
  std::vector<Node*> joined = capture.tips_of(*capture.origin);
  std::ranges::sort(joined);
  const auto is_open = [&](const std::shared_ptr<Node>& tip) {
    return tip->graph != nullptr && tip->dependents.empty() && !std::ranges::binary_search(joined, tip.get());
  };
  return std::ranges::any_of(capture.members,
                             [&](const auto& member) { return std::ranges::any_of(member.second.tips, is_open); });
}

bool is_blocking_stream_capturing(const Caller& caller) {
  return std::ranges::any_of(caller.runtime.captures,
                             [](const auto& capture) { return (capture->origin->flags & Stream::kNonBlocking) == 0; });
}

}  // namespace

Error hipStreamBeginCapture(Caller& caller, Handle stream, CaptureMode mode) {
  return begin_capture(caller, stream, mode);
}

Error hipStreamBeginCaptureToGraph(Caller& caller, Handle stream, Handle graph_handle, const Handle* dependencies,
                                   void* edge_data, std::uint64_t count, CaptureMode mode) {
  if (edge_data != nullptr) return NotSupported;
  const std::shared_ptr<Graph> graph = graphs_of(caller).graphs.share(graph_handle);
  if (!graph || (dependencies != nullptr && count == 0 && is_strict(caller))) return InvalidValue;
  std::vector<Node*> nodes;
  HIPTAPE_TRY(find_nodes(caller, *graph, dependencies, count, nodes));
  return begin_capture(caller, stream, mode, graph, nodes);
}

Error hipStreamEndCapture(Caller& caller, Handle handle, Handle* graph) {
  if (graph == nullptr) return InvalidValue;
  const Stream* stream = find_stream(caller, handle);
  if (stream == nullptr) return ContextIsDestroyed;
  const std::shared_ptr<Capture> capture = stream->capture;
  if (!capture) return IllegalState;
  if (capture->origin != stream) return StreamCaptureUnmatched;
  if (capture->mode != CaptureMode::relaxed && capture->thread != &caller.thread) return StreamCaptureWrongThread;

  if (caller.call.following && caller.call.error() == StreamCaptureInvalidated) capture->invalidated = true;
  const bool is_unjoined = !capture->invalidated && !leader_succeeded(caller) && has_open_fork(*capture);
  end_capture(caller, capture);
  if (!capture->invalidated && !is_unjoined) {
    caller.reveal(graphs_of(caller).graphs, capture->graph, graph);
    return Success;
  }
  if (capture->owns_graph) dispose(caller, capture->graph);
  *graph = Handle::null;
  return is_unjoined ? StreamCaptureUnjoined : StreamCaptureInvalidated;
}

Error hipStreamIsCapturing(Caller& caller, Handle stream, CaptureStatus* status) {
  return hipStreamGetCaptureInfo(caller, stream, status, nullptr);
}

Error hipStreamGetCaptureInfo(Caller& caller, Handle stream, CaptureStatus* status, std::uint64_t* id) {
  return hipStreamGetCaptureInfo_v2(caller, stream, status, id, nullptr, nullptr, nullptr);
}

Error hipStreamGetCaptureInfo_v2(Caller& caller, Handle handle, CaptureStatus* status, std::uint64_t* id, Handle* graph,
                                 const Handle** dependencies, std::uint64_t* count) {
  if (status == nullptr) return InvalidValue;
  Stream* stream = find_stream(caller, handle);
  if (stream == nullptr) return ContextIsDestroyed;
  if (stream->is_default && !leader_succeeded(caller) && is_blocking_stream_capturing(caller)) {
    return StreamCaptureImplicit;
  }
  const bool leader_agrees = caller.chosen(status) == CaptureStatus::active;
  *status = status_of(*stream);
  if (*status != CaptureStatus::active) return Success;

  Capture& capture = *stream->capture;
  if (leader_agrees && id != nullptr) capture.id = *id;
  answer_if_asked(id, capture.id);
  if (graph != nullptr) caller.reveal(graphs_of(caller).graphs, capture.graph, graph);
  if (count == nullptr) return Success;
  const std::vector<Node*> tips = capture.tips_of(*stream);
  if (dependencies != nullptr) {
    std::vector<Handle>& handles = capture.members[stream].handles;
    handles.assign(tips.size(), Handle::null);
    if (leader_agrees) std::copy_n(*dependencies, std::min<std::size_t>(*count, tips.size()), handles.begin());
    reveal(caller, tips, handles.data(), handles.size());
    *dependencies = handles.data();
  }
  return answer(count, tips.size());
}

Error hipStreamUpdateCaptureDependencies(Caller& caller, Handle handle, const Handle* dependencies, std::uint64_t count,
                                         std::uint32_t flags) {
  Stream* stream = find_stream(caller, handle);
  if (stream == nullptr) return ContextIsDestroyed;
  if (status_of(*stream) != CaptureStatus::active) return IllegalState;
  if (flags > kSetDependencies) return InvalidValue;
  Capture& capture = *stream->capture;
  std::vector<Node*> nodes;
  HIPTAPE_TRY(find_nodes(caller, *capture.graph, dependencies, count, nodes));
  if (flags == kSetDependencies) capture.members[stream].tips.clear();
  capture.add_tips(*stream, shared(nodes));
  return Success;
}

Error hipThreadExchangeStreamCaptureMode(Caller& caller, CaptureMode* mode) {
  if (mode == nullptr || !is_known(*mode)) return InvalidValue;
  std::swap(*mode, caller.thread.capture_mode);
  return Success;
}

}  // namespace hiptape::calls
