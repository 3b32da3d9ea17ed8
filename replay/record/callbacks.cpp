// Recording callbacks. Each stream's callbacks have a lane, whichever thread the runtime runs them on.
#include "replay/record/recorder.hpp"

namespace hiptape {
namespace {

// A callback may end the process, and replay knows of it only from the finished record of the call that gave it.
void await_return(const Issuer& issuer, std::unique_lock<Mutex>& lock) {
  if (!issuer.is_under_way_elsewhere()) return;
  lock.unlock();
  const Nanoseconds deadline = hiptape_real_time() + kSecond;
  while (issuer.is_under_way() && hiptape_real_time() < deadline) std::this_thread::yield();
  lock.lock();
}

}  // namespace

struct Recorder::CallbackLane {
  // One whose source a callback may be filling.
  struct LateUpload {
    Word callback;
    Mark issued;
    std::shared_ptr<Region> region;
    Rows rows;
    note::LateUpload body;
    std::optional<Reach::Node> target;
    bool is_next;  // No work comes between the callback and it.
  };

  std::unique_ptr<RecordingLane> lane;
  Word enqueued = 0;
  std::deque<LateUpload> late_uploads = {};
};

// Stands in for one of the program's callbacks. A graph may run it many times.
struct Recorder::Callback {
  struct Run {
    std::shared_ptr<CallbackLane> lane;
    Word number;
    Frontier finished_before;
    LaneId enqueuer;
    std::shared_ptr<Mark> end;
    Issuer prompt_issuer;  // None for a graph's launch, which may wait for its own host nodes.
    TrackId track = 0;
  };

  Recorder& recorder;
  HostCall original;
  std::vector<std::byte> holder = {};  // A copy of the struct that the call gave it in, naming the trampoline.
  // Guarded by the Runtime's mutex.
  std::deque<Run> runs = {};
  bool was_enqueued = false;
  bool runs_once = false;  // The call that was given it enqueued it, and has returned.
  bool has_run = false;
};

Recorder::Callback* Recorder::wrap_callback_in_struct(Call& call) {
  const Call::Slot function = call.find_field(Kind::host_function);
  if (function.field == nullptr) return nullptr;
  const Bytes given = call.pointee(function.param);
  const auto original = load<HostNodeParams>(&given[function.field->offset]);
  if (original.fn == nullptr) return nullptr;
  auto* callback = may_stay(new Callback{
      *this, {.host_function = original.fn, .user_data = original.userData}, {given.begin(), given.end()}});
  store(&callback->holder[function.field->offset], HostNodeParams{host_trampoline, callback});
  call.args[function.param] = address_of(callback->holder.data());
  return callback;
}

// For a call that gives the program its callback back.
void Recorder::unwrap_callback(const Call& call) {
  const Call::Slot function = call.find_field(Kind::host_function);
  if (function.field == nullptr || call.error() != Error::Success) return;
  auto& params = *pointer_to<HostNodeParams>(call.args[function.param] + function.field->offset);
  if (params.fn != host_trampoline) return;
  const HostCall& original = static_cast<const Callback*>(params.userData)->original;
  params = {original.host_function, original.user_data};
}

Recorder::Callback* Recorder::wrap_callback(Call& call) {
  const int data = call.find(Kind::user_data);
  if (data < 0) return wrap_callback_in_struct(call);
  const int with_status = call.find(Kind::stream_callback);
  const int function = std::max(with_status, call.find(Kind::host_function));
  if (function < 0 || call.args[function] == 0) return nullptr;
  auto* callback = may_stay(new Callback{*this, {.user_data = from_word<void*>(call.args[data])}});
  if (with_status >= 0) {
    callback->original.stream_callback = from_word<StreamCallback>(call.args[function]);
    call.args[function] = to_word(&stream_trampoline);
  } else {
    callback->original.host_function = from_word<HostFunction>(call.args[function]);
    call.args[function] = to_word(&host_trampoline);
  }
  call.args[data] = to_word(callback);
  return callback;
}

// One that a graph has captured stays for good.
void Recorder::release_callback(Callback* callback, bool call_succeeded) {
  Recorder& recorder = callback->recorder;
  const std::scoped_lock lock(recorder.runtime_.mutex);
  callback->runs_once = callback->was_enqueued;
  if (!call_succeeded) recorder.tracks_.unfinished_callbacks -= static_cast<int>(callback->runs.size());
  if (!call_succeeded || callback->has_run) delete callback;
}

void Recorder::enqueuing(Caller& caller, const Stream& stream, const HostCall& call) {
  Tape* tape = open_tape(caller);
  if (tape == nullptr || (call.stream_callback != stream_trampoline && call.host_function != host_trampoline)) return;
  std::shared_ptr<CallbackLane>& lane = callback_lanes_[&stream];
  if (!lane) lane = std::make_shared<CallbackLane>(CallbackLane{open_lane(0, true)});
  if (!lane->lane) return;

  Callback::Run run{lane,
                    ++lane->enqueued,
                    {},
                    tape->lane->id(),
                    std::make_shared<Mark>(),
                    caller.call.api.family != Family::graph ? tape->lane->issuer() : Issuer{}};
  tracks_.cover(run.finished_before, stream);
  run.track = tracks_.add_callback(stream, tape->lane->issuer(), run.end);
  add_note(tape->lane->notes(), note::CallbackEnqueued{lane->lane->id(), run.number});
  auto& callback = *static_cast<Callback*>(call.user_data);
  callback.runs.push_back(std::move(run));
  callback.was_enqueued = true;
  ++tracks_.unfinished_callbacks;
}

void Recorder::digest_after_callback(const Stream& stream, const RecordingLane& issuer, const Copy& upload,
                                     bool is_next) {
  std::shared_ptr<Region> region = region_of(upload.from);
  if (!region) return;
  CallbackLane& callbacks = *callback_lanes_.at(&stream);
  const Place& from = upload.from;
  const auto [width, height, depth] = upload.extent;
  const note::LateUpload body{region->name(), from.offset(), width, height, depth, from.pitch, from.slice, {}};
  callbacks.late_uploads.push_back({callbacks.enqueued, issuer.mark(Stage::entered), std::move(region),
                                    Rows(from, upload.extent), body, Reach::node_at(upload.to), is_next});
}

void Recorder::note_late_uploads(CallbackLane& callbacks, Word number) {
  for (auto& uploads = callbacks.late_uploads; !uploads.empty() && uploads[0].callback <= number; uploads.pop_front()) {
    CallbackLane::LateUpload& upload = uploads[0];
    if (upload.region->memory().empty()) continue;
    if (!upload.is_next && tracks_.may_write(*upload.region, upload.rows)) continue;
    const auto lookup = [&](Word pointer) { return follow_pointer(upload.target, pointer); };
    upload.body.fingerprint = fingerprint(upload.rows, lookup, region_hull_);
    callbacks.lane->add_after(upload.issued);
    add_note(callbacks.lane->notes(), upload.body);
  }
}

void Recorder::stream_trampoline(Handle stream, Error status, void* callback) {
  static_cast<Callback*>(callback)->recorder.run_callback(*static_cast<Callback*>(callback), stream, status);
}

void Recorder::host_trampoline(void* callback) { stream_trampoline(Handle::null, Error::Success, callback); }

void Recorder::run_callback(Callback& callback, Handle stream, Error status) {
  const RuntimeScope inside;
  HostCall original = callback.original;
  original.stream = stream;
  std::unique_lock lock(runtime_.mutex);
  if (callback.runs.empty()) {
    lock.unlock();
    return original.run(status);
  }
  const Callback::Run run = std::move(callback.runs.front());
  callback.runs.pop_front();
  await_return(run.prompt_issuer, lock);
  ThreadState& thread = this_thread();
  if (!thread.tape) thread.tape = std::make_shared<Tape>();
  RecordingLane& lane = *run.lane->lane;

  Word arguments[] = {run.number, to_word(stream), to_word(status)};
  const Call entry{.api = api_at(ApiIndex::callback), .args = arguments, .thread = &thread};
  lane.begin(entry, runtime_);
  // Replay starts it no earlier than here: the program may count on its not having run yet.
  lane.add_after({run.enqueuer, arena_.lanes[run.enqueuer].position.load(std::memory_order_relaxed)});
  lane.add_after(tracks_.last_callback_end);
  lane.add_after(tracks_.last_patch);
  if (status == Error::Success) tracks_.settle(run.finished_before, lane, runtime_.memory);
  lane.end(entry);
  lock.unlock();

  RecordingLane* const before = std::exchange(attached<Tape>(thread.tape).lane, &lane);
  original.run(status);
  attached<Tape>(thread.tape).lane = before;

  lock.lock();
  const Call exit{.api = api_at(ApiIndex::callback_return), .args = nullptr, .thread = &thread};
  lane.begin(exit, runtime_);
  note_late_uploads(*run.lane, run.number);
  tracks_.note_callback_writes(run.track, lane, runtime_.memory);
  tracks_.last_callback_end = *run.end = lane.mark(Stage::done);
  lane.end(exit);
  lane.seat().leave();
  --tracks_.unfinished_callbacks;
  callback.has_run = true;
  if (callback.runs_once) delete &callback;
}

}  // namespace hiptape
