// Stream capture: where a capturing stream's work goes, and which calls spoil a capture.
#pragma once

#include "device/runtime/graph.hpp"

namespace hiptape {

using Nodes = std::vector<std::shared_ptr<Node>>;

struct Capture {
  struct Member {
    Nodes tips;                   // What the stream's next node will depend on. It may have repeats.
    std::vector<Handle> handles;  // Theirs, as hipStreamGetCaptureInfo_v2 last gave them.
  };

  std::uint64_t id;
  CaptureMode mode;
  const ThreadState* thread;
  Stream* origin;
  std::shared_ptr<Graph> graph;
  bool owns_graph;  // Else the program gave it.
  std::unordered_map<Stream*, Member> members = {};
  bool invalidated = false;

  std::vector<Node*> tips_of(Stream& stream);
  void add_tips(Stream& stream, const Nodes& nodes);
};

// An event's place in a capture.
struct CapturedPoint {
  std::weak_ptr<Capture> capture;
  Nodes tips;
};

// Where a call's work goes when the call only describes a node.
struct Draft {
  Work work;
};

CaptureStatus status_of(const Stream& stream);

// Whether the runtime that this call follows has let it pass. Its word counts: in replay, threads meet at other points.
inline bool leader_succeeded(const Caller& caller) {
  return caller.call.following && caller.call.error() == Error::Success;
}

// Adds a node behind the stream's last.
Error capture_work(Caller& caller, Stream& stream, Work work);

Error capture_record(Event& event, Stream& stream);
Error capture_wait(Stream& stream, const Event& event);

// Lets the streams go. The origin of an invalidated capture goes on refusing work, until it begins another.
void end_capture(Caller& caller, std::shared_ptr<Capture> capture);
void leave_capture(Caller& caller, Stream& stream);

// Refuses a call that is not allowed during the captures under way, and invalidates them.
Error guard_captures(Caller& caller);

}  // namespace hiptape
