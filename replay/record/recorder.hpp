#pragma once

#include "device/host.hpp"
#include "replay/record/reach.hpp"
#include "replay/record/tracks.hpp"
#include "replay/record/vacancies.hpp"

namespace hiptape {

struct RecorderOptions {
  bool keep_uploads = false;
  bool runs_kernels = true;  // Else whatever changes in host-visible memory is the host's doing.
};

// Passes each call on, and records it with whatever it let the host see. Nothing that goes wrong with the recording
// reaches the program: the recorder says so, and steps aside.
class Recorder final : public Device, public HostListener, private Observer {
 public:
  Recorder(std::unique_ptr<Device> device, Arena& arena, RecorderOptions options);

  void call(Call& call) override;
  Runtime& runtime() override { return runtime_; }
  void before_fork() override { ++forks_; }
  void after_fork() override;

  Nanoseconds read_clock(clockid_t clock, Nanoseconds reading) override;
  Word draw_random(Word value) override;

 private:
  struct Callback;
  struct CallbackLane;

  struct Upload {
    Rows rows;
    Word flags;
    std::optional<Reach::Node> target;
    AddressRange region_hull;
    std::shared_ptr<Region> source;
    std::vector<std::shared_ptr<const Mark>> callback_ends;  // Of those that it waits for.
  };

  // A thread's lane, and what its current call has done that is noted once the call returns.
  struct Tape : Attachment {
    ~Tape() override;
    bool is_unsettled() const {
      return has_ordered || !uploads.empty() || !awaited.empty() || !pageable_downloads.empty() ||
             !unregistered.empty();
    }

    std::unique_ptr<RecordingLane> own_lane;
    RecordingLane* lane = nullptr;  // Its own, or a callback's while it runs one.
    std::vector<Upload> uploads;
    std::vector<Transfer> pageable_downloads;
    std::vector<std::shared_ptr<Region>> unregistered;
    Frontier awaited;
    bool has_ordered = false;
  };

  // What a fork does not pass on.
  struct Process {
    std::once_flag announced;
    ProcessId id = 0;
    SentPieces pieces;
    Company company;
  };

  // recorder.cpp: calls and clocks.
  void record(Call& call);
  Tape* tape_of(ThreadState& thread);
  std::unique_ptr<RecordingLane> open_lane(Word thread_key, bool is_callbacks);
  void announce_process();
  void record_reading(ApiIndex api, Word argument, Word value);
  void settle(Tape& tape, const Call& call);
  void reconsider(RecordingLane& lane, Upload& upload);
  void note_upload(RecordingLane& lane, const Upload& upload, bool holds_lock);
  void stop(const Failure& failure);
  void started(std::span<const Profile> devices) override;

  // observing.cpp: what calls do to memory. The Runtime's lock is held.
  static Tape* open_tape(const Caller& caller);
  void allocated(Caller& caller, const Allocation& allocation) override;
  void releasing(Caller& caller, const Allocation& allocation) override;
  void closing(Caller& caller, const Stream& stream) override;
  void closing(Caller& caller, const Event& event) override;
  void enqueuing(Caller& caller, const Stream& stream, const Copy& copy) override;
  void enqueuing(Caller& caller, const Stream& stream, const Fill& fill) override;
  void enqueuing(Caller& caller, const Stream& stream, const Launch& launch) override;
  void preparing(Caller& caller, const Stream& stream) override;
  void recording(Caller& caller, const Event& event, const Stream& stream) override;
  using Observer::ordering;
  void ordering(Caller& caller, const Stream& stream, const Event& after) override;
  void gating(Caller& caller, const Stream& stream, const Event& gate) override;
  void opening(const Event& gate, const Stream& stream) override;
  static Issuer orderer(const Caller& caller);
  void awaiting(Caller& caller, const Stream& stream) override;
  void awaiting(Caller& caller, const Event& event) override;
  void awaiting(Caller& caller, int device) override;
  std::shared_ptr<Region> region_of(const Place& place) const;
  std::optional<Word> follow_pointer(std::optional<Reach::Node> holder, Word pointer);
  bool may_be_written(const Upload& upload) const;
  void add_transfer(const Caller& caller, Tape& tape, const Stream& stream, const Place& to, const Extent& extent,
                    bool is_local);
  std::vector<Reach::Node> argument_nodes(const Launch& launch);
  template <class Scope>
  void await(const Caller& caller, const Scope& scope);
  void expose_reachable(const Caller& caller, const Stream& stream, const Launch& launch);
  void expose(RecordingLane& lane, Reach::Node node, Region& region, bool kernel_runs);

  // callbacks.cpp.
  Callback* wrap_callback(Call& call);
  Callback* wrap_callback_in_struct(Call& call);
  static void unwrap_callback(const Call& call);
  void enqueuing(Caller& caller, const Stream& stream, const HostCall& call) override;
  static void stream_trampoline(Handle stream, Error status, void* callback);
  static void host_trampoline(void* callback);
  static void release_callback(Callback* callback, bool call_succeeded);
  void digest_after_callback(const Stream& stream, const RecordingLane& issuer, const Copy& upload, bool is_next);
  void note_late_uploads(CallbackLane& callbacks, Word number);
  void run_callback(Callback& callback, Handle stream, Error status);

  std::unique_ptr<Device> device_;
  Runtime& runtime_;
  Arena& arena_;
  const RecorderOptions options_;
  ProcessIdentity identity_;
  std::unique_ptr<Process> process_ = std::make_unique<Process>();
  std::uint32_t forks_ = 0;
  std::atomic<bool> stopped_ = false;

  // Guarded by the Runtime's mutex.
  std::unordered_map<Reach::Node, std::shared_ptr<Region>> regions_;
  AddressRange region_hull_{UINT64_MAX, 0};
  Reach reach_;
  Tracks tracks_;
  Vacancies vacancies_;
  std::vector<Word> packed_arguments_;
  std::unordered_map<const Stream*, std::shared_ptr<CallbackLane>> callback_lanes_;
};

}  // namespace hiptape
