#pragma once

#include <condition_variable>
#include <deque>
#include <unordered_set>

#include "device/host.hpp"
#include "device/mock/mock_engine.hpp"
#include "replay/capture/encoding.hpp"
#include "replay/play/clock.hpp"
#include "replay/play/delivery.hpp"
#include "replay/play/lane.hpp"
#include "replay/play/matcher.hpp"
#include "replay/play/patience.hpp"

namespace hiptape {

struct PlayerOptions {
  std::string trace_path;
  IgnoreRules ignore;
  std::vector<KernelTime> kernel_times = {};  // For after the program has left the trace.
  bool may_leave = false;
};

// Answers calls from a trace. A dormant mock follows along: it works out what each call means for memory, answers
// queries that the recording never made, and can take over.
//
// Lock order: a lane's, then the Matcher's or the Runtime's. `Process::mutex` is held alone.
class Player final : public Device, public HostListener, private Observer {
 public:
  Player(RuntimeOptions runtime_options, Arena& arena, PlayerOptions options);

  void call(Call& call) override;
  Runtime& runtime() override { return runtime_; }
  void before_fork() override { ++forks_; }
  void after_fork() override;

  Nanoseconds read_clock(clockid_t clock, Nanoseconds reading) override;
  Word draw_random(Word value) override;
  bool skips_sleep() override;

  // From now on the mock answers, from the state that the replay has reached. Needs the Runtime's lock.
  void leave_trace();
  // For an observer that hears of a download: runs `then` once its data is there. False if no trace will bring it.
  static bool after_download(const Caller& caller, std::function<void()> then);
  // Lets the callbacks that ran before the recorded process ended run now.
  void finish_callbacks();
  // Likewise the other threads' calls, if this one has made its last.
  void finish_threads();

 private:
  // The record that a call has been given.
  struct Taken {
    PlayingLane* lane = nullptr;
    Word index = 0;
    Words words;
    Record record() const { return Record(words.data()); }
  };

  // An answer that can be given again.
  struct Memo {
    Words words;
    Word valid_for;  // The thread's count of required calls then; any count, if it is constant.
  };

  // The last callback that a thread has given a stream, until it has waited for that.
  struct OwedCallback {
    int device;
    LaneId lane;
    Word number;
  };

  struct Tape : Attachment, NameListener {
    explicit Tape(Player& owner) : player(owner), runner(owner.new_runner()) {}
    ~Tape() override { runner.move_to(Runner::Place::gone); }
    Runner::Stay enter() const { return {runner, Runner::Place::hiptape, Runner::Place::program}; }
    void named(const Kernel& kernel) override;

    Player& player;
    Runner& runner;
    PlayingLane* own_lane = nullptr;
    PlayingLane* lane = nullptr;  // Where its last call was found.
    Words actual;
    const Kernel* kernel = nullptr;
    Taken taken;
    Activity activity;
    bool following = false;  // The model is running a recorded call.
    Words passed_over;
    bool has_given_up = false;  // On the recorded order, until it takes another record.
    Word required_calls = 0;
    std::unordered_map<Word, Memo> memos;
    std::unordered_set<Word> searched_ahead;
    bool is_polling = false;
    ReplayClock clock;
    Word last_code_checked = 0;
    std::unordered_map<const Stream*, OwedCallback> owed_callbacks;
    std::vector<OwedCallback> awaited_callbacks;  // By the current call.
  };

  struct Awaited {
    PlayingLane* lane;
    Word position;
    Word reached;  // As far as it had come in the recording; no further than `position`.
  };

  struct CallbackQueue {
    struct Entry {
      HostCall call;
      const Runner* enqueuer;
    };

    std::map<Word, Entry> enqueued;  // Those of racing threads may run out of their numbers' order.
    bool has_thread = false;
  };

  // What a fork does not pass on.
  struct Process {
    std::once_flag claimed;
    Directory directory;
    std::deque<PlayingLane> lanes;
    std::unordered_map<LaneId, PlayingLane*> lanes_by_id;
    std::unordered_multimap<Word, PlayingLane*> lanes_by_thread;
    std::optional<Matcher> matcher;
    std::atomic<Nanoseconds> patience = Patience::kUsual;
    std::atomic<Nanoseconds> patience_for_company = Patience::kUsual / 4;
    std::atomic<bool> has_met_the_cut = false;  // A thread needs what the trace has lost, and is ending the replay.
    std::atomic<bool> fresh_draw_told = false;

    std::mutex mutex;  // For the rest.
    Names names;
    std::deque<Runner> runners;
    std::set<Word> codes_checked;
    std::set<std::string, std::less<>> texts;
    std::set<note::Doubt> doubts_told;
    std::map<LaneId, CallbackQueue> callbacks;
    std::array<std::condition_variable, 64> callbacks_changed;  // By lane, so that few threads wake in vain.
  };

  // player.cpp: finding each call's record.
  Process& process();
  void claim_process();
  Runner& new_runner();
  Tape& tape_of(ThreadState& thread);
  void check_code(const Kernel& kernel);
  static Attempt attempt_of(const Tape& tape, const Call& call);
  bool take_required(Tape& tape, PlayingLane& lane, const Attempt& attempt);
  bool find_required(Tape& tape, const Attempt& attempt);
  template <class Predicate>
  bool take_optional(Tape& tape, Predicate matches);
  static void take(Tape& tape, PlayingLane& lane, const PlayingLane::Entry& entry, bool in_turn = true);
  void answer_query(Tape& tape, Call& call);
  bool recall_answer(Tape& tape, const Attempt& attempt, Word key);
  void deliver_next_wait(Tape& tape);
  std::optional<Word> take_stray_draw(Tape& tape);
  std::optional<Word> take_reading(Tape& tape, ApiId api, WordSpan params);

  // answering.cpp: giving the program what its record holds.
  void answer(Tape& tape, Call& call);
  void write_outputs(const Record& record, Call& call, bool after_model);
  void note_aliases(const Param& param, Bytes recorded, Bytes actual);
  void translate_addresses(MutableBytes output);
  const char* lasting_text(Bytes text);
  void await_addresses(Tape& tape);
  void follow(Tape& tape, Call& call);
  void deliver_passed_over(Tape& tape);
  void deliver(Tape& tape, NoteReader notes, bool of_own_call);
  Delivery::Difference pair_with_activity(Tape& tape, const Note& note, std::optional<Note> next);
  void compare_memory(Tape& tape, const Note& note, NoteReader& later_notes, bool of_own_call);
  void await(Tape& tape, const note::After& mark);
  static Activity* activity_of(const Caller& caller);
  void allocated(Caller& caller, const Allocation& allocation) override;
  void releasing(Caller& caller, const Allocation& allocation) override;
  void enqueuing(Caller& caller, const Stream& stream, const Copy& copy) override;
  void enqueuing(Caller& caller, const Stream& stream, const Fill& fill) override;
  void enqueuing(Caller& caller, const Stream& stream, const HostCall& call) override;

  // callbacks.cpp.
  void enqueue_callback(Tape& tape, const note::CallbackEnqueued& recorded, const Activity::Callback& callback);
  void awaiting(Caller& caller, const Stream& stream) override;
  using Observer::awaiting;
  void awaiting(Caller& caller, int device) override;
  void await_own_callbacks(Tape& tape);
  static std::optional<Word> next_callback(PlayingLane& lane);
  bool is_callback_running() const;
  void run_callbacks(PlayingLane& lane);
  void run_callback(Tape& tape, PlayingLane& lane, const HostCall& call);

  // company.cpp: waiting for other threads' own code.
  void await_company(Tape& tape, const Note& first, NoteReader& later_notes, bool to_next_call);
  void await_threads(const Tape& tape, std::vector<Awaited> awaited, Nanoseconds recorded_time);
  void follow_looks(Tape& tape);

  // endings.cpp: when the program and the trace part.
  [[noreturn]] void find_no_record(Tape& tape, const Attempt& attempt);
  [[noreturn]] void diverge(Tape& tape, const PlayingLane* lane, Word index, Matcher::Differences differences);
  [[noreturn]] void end_as_recorded(const Tape& tape);
  void end_if_at_the_cut(const Tape& tape);
  void await_other_lanes(const Tape& tape);

  Arena& arena_;
  const PlayerOptions options_;
  MockEngine* mock_;
  Runtime runtime_;
  Translation translation_{runtime_.memory};
  Delivery delivery_{runtime_, translation_, options_.trace_path};
  ProcessIdentity identity_;
  std::unique_ptr<Process> process_ = std::make_unique<Process>();
  std::uint32_t forks_ = 0;
  std::atomic<bool> has_left_ = false;
};

}  // namespace hiptape
