#include "replay/record/recorder.hpp"

#include "replay/capture/identity.hpp"

namespace hiptape {
namespace {

void send_devices(Arena& arena, ProcessId process, std::span<const Gpu> gpus) {
  Profiles profiles;
  for (const Gpu& gpu : gpus) profiles.push_back(gpu.profile.assignments());
  ask(arena, Topic::devices, message_of(process, profiles));
}

}  // namespace

Recorder::Tape::~Tape() {
  if (own_lane) own_lane->send(Topic::thread_ended, {});
}

Recorder::Recorder(std::unique_ptr<Device> device, Arena& arena, RecorderOptions options)
    : device_(std::move(device)),
      runtime_(device_->runtime()),
      arena_(arena),
      options_(options),
      identity_(own_identity(runtime_.options)) {
  runtime_.add_observer(*this);
  // On any other thread they would go to the wrong lane.
  identity_.reads_clock_early = identity_.reads_clock_early && hiptape_thread.key == 0;
  tape_of(this_thread());
  if (!identity_.reads_clock_early) return;
  for (const EarlyReading& reading : std::span(hiptape_process.early, hiptape_process.early_count)) {
    const bool is_random = reading.clock == EarlyReading::kRandomDevice;
    record_reading(is_random ? ApiIndex::random_device : ApiIndex::clock_gettime, to_word(reading.clock),
                   to_word(reading.value));
  }
}

void Recorder::after_fork() {
  device_->after_fork();
  identity_.parent = process_->id;
  identity_.fork_number = std::exchange(forks_, 0);
  identity_.reads_clock_early = false;
  // The old ones are the parent's, and other threads may have held their locks.
  may_stay(std::exchange(process_, std::make_unique<Process>()).release());
  if (const auto tape = std::exchange(this_thread().tape, nullptr)) may_stay(attached<Tape>(tape).own_lane.release());
  tracks_ = {};
  vacancies_ = {};
  callback_lanes_.clear();
}

void Recorder::announce_process() {
  process_->id = ++arena_.process_count;
  // Waiting for this puts the process in the trace before anything that refers to it.
  ask(arena_, Topic::process, message_of(process_->id, identity_));
  if (!runtime_.gpus.empty()) send_devices(arena_, process_->id, runtime_.gpus);
}

void Recorder::started(std::span<const Profile>) try {
  if (!stopped_ && process_->id != 0) send_devices(arena_, process_->id, runtime_.gpus);
} catch (const Failure& failure) {
  stop(failure);
}

std::unique_ptr<RecordingLane> Recorder::open_lane(Word thread_key, bool is_callbacks) try {
  std::call_once(process_->announced, [&] { announce_process(); });
  return std::make_unique<RecordingLane>(arena_, process_->id, thread_key, is_callbacks, process_->pieces,
                                         process_->company);
} catch (const Failure& failure) {
  stop(failure);
  return nullptr;
}

// Null once recording has stopped.
[[gnu::hot]] Recorder::Tape* Recorder::tape_of(ThreadState& thread) {
  if (stopped_.load(std::memory_order_relaxed)) return nullptr;
  if (!thread.tape) thread.tape = std::make_shared<Tape>();
  Tape& tape = attached<Tape>(thread.tape);
  if (tape.lane == nullptr) {
    tape.own_lane = open_lane(hiptape_thread.key, false);
    tape.lane = tape.own_lane.get();
  }
  // hiptape has been killed, or has said why it cannot write.
  if (tape.lane != nullptr && tape.lane->is_unheard()) stopped_ = true;
  return tape.lane != nullptr ? &tape : nullptr;
}

void Recorder::stop(const Failure& failure) {
  stopped_ = true;
  if (arena_.conclude(Verdict::failure)) say("recording stops here: {}", failure.what());
}

// Between two launches a real driver has emptied the caches. Marking this path hot puts it on few pages.
[[gnu::hot]] void Recorder::call(Call& call) {
  call.api.is(trait::Local) && !call.api.has_callback ? device_->call(call) : record(call);
}

[[gnu::hot, gnu::noinline]] void Recorder::record(Call& call) {
  Tape* tape = call.api.is(trait::Local) ? nullptr : tape_of(*call.thread);
  if (tape == nullptr) {
    device_->call(call);
    if (call.api.has_callback && call.api.is(trait::Recalled)) unwrap_callback(call);
    return;
  }

  RecordingLane& lane = *tape->lane;
  lane.begin(call, runtime_);
  Callback* callback = call.api.has_callback ? wrap_callback(call) : nullptr;
  const OutputWatch outputs(call);
  device_->call(call);
  if (call.api.has_outputs || call.api.returns == Returns::text) outputs.add_notes(lane.notes());
  if (callback != nullptr) release_callback(callback, call.error() == Error::Success);
  if (tape->is_unsettled()) settle(*tape, call);
  try {
    lane.end(call);
  } catch (const Failure& failure) {
    stop(failure);
  }
}

void Recorder::settle(Tape& tape, const Call& call) {
  RecordingLane& lane = *tape.lane;
  if (call.error() == Error::Success) {
    const auto note_uploads = [&] {
      for (const Upload& upload : tape.uploads) note_upload(lane, upload, false);
    };
    // Replay can compare such an upload only after the callback, which may itself wait for this call to be issued.
    const bool follows_callback =
        !std::ranges::all_of(tape.uploads, [](const Upload& upload) { return upload.callback_ends.empty(); });
    if (!follows_callback) note_uploads();
    if (!tape.awaited.empty() || follows_callback) {
      add_note(lane.notes(), NoteKind::settled, 0, {});
      const std::scoped_lock lock(runtime_.mutex);
      tracks_.settle(std::move(tape.awaited), lane, runtime_.memory);
      lane.seat().announce_looks(lane.mark(Stage::done).position);
      for (Upload& upload : tape.uploads) reconsider(lane, upload);
    }
    if (follows_callback) note_uploads();
    for (const Transfer& download : tape.pageable_downloads) download.note_data(lane);
  } else if (tape.has_ordered) {
    const std::scoped_lock lock(runtime_.mutex);
    tracks_.withdraw(lane.issuer());
  }
  for (const auto& region : std::exchange(tape.unregistered, {})) {
    const std::scoped_lock lock(runtime_.mutex);
    region->forget_memory();
  }
  tape.has_ordered = false;
  tape.uploads.clear();
  tape.pageable_downloads.clear();
  tape.awaited.clear();
}

// When its call returns, the callbacks before an upload may have finished. If not, a pageable source has been read
// anyway.
void Recorder::reconsider(RecordingLane& lane, Upload& upload) {
  const auto is_unfinished = [](const auto& end) { return end->position == 0; };
  if (upload.callback_ends.empty() || may_be_written(upload)) return;
  if (upload.source && std::ranges::any_of(upload.callback_ends, is_unfinished)) return;
  for (const auto& end : upload.callback_ends) lane.add_after(*end);
  if (upload.source) upload.source->touch(lane, Stage::done);
  upload.flags &= ~note::Upload::kUnstable;
}

void Recorder::note_upload(RecordingLane& lane, const Upload& upload, bool holds_lock) {
  note::Upload body{upload.rows.size(), upload.flags, {}};
  const bool stable = (upload.flags & note::Upload::kUnstable) == 0;
  const auto lookup = [&](Word pointer) {
    std::unique_lock lock(runtime_.mutex, std::defer_lock);
    if (!holds_lock) lock.lock();
    return follow_pointer(upload.target, pointer);
  };
  // An unstable source is still searched for pointers.
  std::optional<RacingLook> look;
  if (!stable) look.emplace();
  Words host_pointers;
  const note::Fingerprint digests = fingerprint(upload.rows, lookup, upload.region_hull, &host_pointers);
  if (stable) body.fingerprint = digests;
  add_note(lane.notes(), body);
  if (stable && options_.keep_uploads) lane.add_data(upload.rows);
  lane.add_host_pointers(host_pointers);
}

void Recorder::record_reading(ApiIndex api, Word argument, Word value) {
  ThreadState& thread = this_thread();
  Tape* tape = tape_of(thread);
  if (tape == nullptr) return;
  const Call call{.api = api_at(api), .args = &argument, .thread = &thread, .result = value};
  tape->lane->begin(call, runtime_);
  tape->lane->end(call);
}

Nanoseconds Recorder::read_clock(clockid_t clock, Nanoseconds reading) {
  record_reading(ApiIndex::clock_gettime, to_word(clock), to_word(reading));
  return reading;
}

Word Recorder::draw_random(Word value) {
  record_reading(ApiIndex::random_device, 0, value);
  return value;
}

}  // namespace hiptape
