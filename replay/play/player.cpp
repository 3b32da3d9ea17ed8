#include "replay/play/player.hpp"

#include "device/profile/catalogue.hpp"
#include "device/support/sanitizers.hpp"
#include "device/support/text.hpp"
#include "replay/capture/identity.hpp"

namespace hiptape {
namespace {

constexpr Word kAlwaysValid = UINT64_MAX;
constexpr std::size_t kMaxMemos = 4096;
constexpr std::size_t kMaxLanesSearched = 256;

Word memo_key(const Record& actual) {
  return hash64(std::as_bytes(actual.words().subspan(Record::kHeaderWords)), to_word(actual.api_id()));
}

}  // namespace

Player::Player(RuntimeOptions runtime_options, Arena& arena, PlayerOptions options)
    : arena_(arena),
      options_(std::move(options)),
      mock_(new MockEngine({[this](const Runtime&) {
                              std::vector<Profile> devices;
                              for (const auto& assignments : process_->directory.devices) {
                                devices.push_back(Profile::from_assignments(assignments));
                              }
                              return devices;
                            },
                            options_.kernel_times, true, options_.may_leave})),
      runtime_(std::move(runtime_options), std::unique_ptr<Engine>(mock_)),
      identity_(own_identity(runtime_.options)) {
  runtime_.add_observer(*this);
  process();
}

void Player::after_fork() {
  runtime_.after_fork();
  identity_.parent = process_->directory.process;
  identity_.fork_number = std::exchange(forks_, 0);
  // The old one is the parent's, and other threads may have held its locks.
  may_stay(std::exchange(process_, std::make_unique<Process>()).release());
  this_thread().tape.reset();
}

Player::Process& Player::process() {
  std::call_once(process_->claimed, [&] { claim_process(); });
  return *process_;
}

void Player::claim_process() {
  Process& process = *process_;
  const std::optional<Words> reply = ask(arena_, Topic::claim_process, message_of(identity_));
  if (!reply) throw Failure("the hiptape process has stopped answering");
  WordReader reader(reply->span());
  process.directory = read<Directory>(reader);
  delivery_.set_pieces(std::exchange(process.directory.pieces, {}));
  for (const Kernel& kernel : process.directory.kernels) process.names.emplace(kernel.identity, kernel);
  for (const LaneInfo& info : process.directory.lanes) {
    PlayingLane& lane = process.lanes.emplace_back(arena_, info);
    process.lanes_by_id[info.id] = &lane;
    if (!info.is_callbacks) process.lanes_by_thread.emplace(info.thread_key, &lane);
  }
  process.matcher.emplace(runtime_, translation_, options_.ignore, arena_);
}

Runner& Player::new_runner() {
  const std::scoped_lock lock(process_->mutex);
  return process_->runners.emplace_back();
}

Player::Tape& Player::tape_of(ThreadState& thread) {
  if (thread.tape) return attached<Tape>(thread.tape);
  auto tape = std::make_shared<Tape>(*this);
  const auto [first, last] = process().lanes_by_thread.equal_range(hiptape_thread.key);
  for (auto entry = first; entry != last && tape->lane == nullptr; ++entry) {
    if (!entry->second->claimed.exchange(true)) tape->lane = tape->own_lane = entry->second;
  }
  if (Runner* nobody = nullptr; tape->lane != nullptr)
    tape->lane->runner.compare_exchange_strong(nobody, &tape->runner);
  thread.tape = tape;
  return *tape;
}

void Player::Tape::named(const Kernel& named_kernel) {
  const bool is_variable =
      named_kernel.code_digest == 0 && named_kernel.code_size == 0 && named_kernel.arguments.empty();
  if (!is_variable) kernel = &named_kernel;
  const Word code = named_kernel.identity ^ named_kernel.code_digest;
  if (std::exchange(last_code_checked, code) != code) player.check_code(named_kernel);
}

void Player::check_code(const Kernel& kernel) {
  Process& process = *process_;
  const std::scoped_lock lock(process.mutex);
  if (!process.codes_checked.insert(kernel.identity ^ kernel.code_digest).second) return;
  const bool is_new = process.names.emplace(kernel.identity, kernel).second;
  const auto is_same = [&](const Kernel& recorded) {
    return recorded.identity == kernel.identity && recorded.code_digest == kernel.code_digest;
  };
  if (is_new || options_.ignore.kernel_code() || std::ranges::any_of(process.directory.kernels, is_same)) return;
  say("note: the machine code of {} has changed since the recording; its results are the old code's",
      demangle(kernel.name));
}

void Player::call(Call& call) {
  if (call.api.is(trait::Local) || has_left_.load(std::memory_order_relaxed)) {
    if (call.api.id == ApiId::__hipUnregisterFatBinary || call.api.is(trait::Waits)) finish_callbacks();
    if (call.api.id == ApiId::__hipUnregisterFatBinary) finish_threads();
    return runtime_.call(call);
  }
  // Under other rules than the recording's, the trace does not know the last error.
  if (runtime_.options.owns_last_error && call.api.is(trait::OwnsLastError)) return runtime_.call(call);
  Tape& tape = tape_of(*call.thread);
  const Runner::Stay stay = tape.enter();
  tape.kernel = nullptr;
  encode_inputs(call, runtime_, tape, tape.actual);
  if (call.api.is(trait::Query)) {
    answer_query(tape, call);
  } else {
    if (!find_required(tape, attempt_of(tape, call))) return runtime_.call(call);
    ++tape.required_calls;
    answer(tape, call);
  }
  if (!call.api.is(trait::Query) || call.api.is(trait::Poll)) tape.is_polling = call.error() == Error::NotReady;
}

Attempt Player::attempt_of(const Tape& tape, const Call& call) {
  Word key = tape.kernel != nullptr ? call.args[0] : 0;
  if (key != 0 && call.api.family == Family::graph) {
    const Call::Slot slot = call.find_field(Kind::kernel);
    key = slot.field->read(pointer_to(call.args[slot.param]));
  } else if (call.api.id == ApiId::hipLaunchKernelExC && key != 0) {
    key = call.args[call.find(Kind::kernel)];
  }
  return {Record(tape.actual.data()), tape.kernel, key};
}

// The lane's lock is held.
void Player::take(Tape& tape, PlayingLane& lane, const PlayingLane::Entry& entry, bool in_turn) {
  in_turn ? lane.take(entry, tape.taken.words) : lane.take_out_of_turn(entry, tape.taken.words);
  tape.has_given_up = false;
  tape.taken.lane = &lane;
  tape.taken.index = entry.index;
  tape.clock.passed(tape.taken.record().end());
  lane.runner.store(&tape.runner, std::memory_order_release);
  lane.recorded_time.store(tape.taken.record().end(), std::memory_order_relaxed);
  if (lane.passed_over.empty()) return;
  tape.passed_over.add(lane.passed_over.span());
  lane.passed_over.truncate(0);
}

bool Player::take_required(Tape& tape, PlayingLane& lane, const Attempt& attempt) {
  const std::scoped_lock lock(lane.mutex);
  const auto matches = [&](const Record& recorded) { return process_->matcher->matches(recorded, attempt); };
  std::optional<PlayingLane::Entry> entry = lane.next_required();
  if (!entry) return false;
  const bool in_turn = matches(lane.at(*entry));
  if (!in_turn)
    entry = attempt.record.api().is(trait::Releases) ? lane.find_later_release(attempt.record, matches) : std::nullopt;
  if (!entry) return false;
  take(tape, lane, *entry, in_turn);
  tape.lane = &lane;
  return true;
}

// Another thread may have made the call in the recording: whichever came first to a call_once, or to a job queue.
// False if another thread has left the trace meanwhile.
bool Player::find_required(Tape& tape, const Attempt& attempt) {
  // In the middle of a job, its own lane may be in the middle of a like one that another thread has taken.
  const bool has_swapped =
      tape.lane != tape.own_lane && tape.own_lane != nullptr && tape.own_lane->runner != &tape.runner;
  if (has_swapped && take_required(tape, *tape.lane, attempt)) return true;
  if (tape.own_lane != nullptr && take_required(tape, *tape.own_lane, attempt)) return true;
  // The rest of its lane may be lost, and another thread's answers would be wrong for it.
  const bool is_cut = tape.own_lane == nullptr || (!tape.own_lane->info.ended && !tape.own_lane->has_required_left());
  if (is_cut && !process_->directory.ending) end_as_recorded(tape);
  if (tape.lane != tape.own_lane && take_required(tape, *tape.lane, attempt)) return true;

  // Other threads may yet bring the call to the front of a lane, or end the process, as they did in the recording.
  // That is unlikely if the main thread made all the recorded calls.
  const auto is_anothers = [&](const PlayingLane& lane) {
    return &lane != tape.own_lane && lane.info.required_end > 0;
  };
  const bool is_alone = hiptape_thread.key == 0 && std::ranges::none_of(process_->lanes, is_anothers);
  Patience patience(is_alone ? Patience::kUsual / 10 : Patience::kUsual);
  for (bool goes_on = tape.own_lane == nullptr || !tape.own_lane->info.is_callbacks; goes_on && !has_left_;) {
    // Read first, so that one more search follows the last other thread's end.
    const bool has_company = hiptape_process.program_threads > 1;
    std::size_t searched = 0;
    for (PlayingLane& lane : process_->lanes) {
      if (lane.info.is_callbacks || !lane.has_required_left()) continue;
      if (take_required(tape, lane, attempt)) return true;
      if (&lane != tape.own_lane && ++searched == kMaxLanesSearched) break;
    }
    const Runner::Stay stay(tape.runner, Runner::Place::stuck, Runner::Place::hiptape);
    goes_on = has_company && patience.pause();
  }
  if (has_left_) return false;
  find_no_record(tape, attempt);
}

template <class Predicate>
bool Player::take_optional(Tape& tape, Predicate matches) {
  const auto take_from = [&](PlayingLane& lane) {
    const std::scoped_lock lock(lane.mutex);
    const std::optional<PlayingLane::Entry> entry = lane.find_optional(matches);
    if (entry) take(tape, lane, *entry);
    return entry.has_value();
  };
  if (tape.own_lane != nullptr && tape.own_lane != tape.lane && take_from(*tape.own_lane)) return true;
  return tape.lane != nullptr && take_from(*tape.lane);
}

void Player::answer_query(Tape& tape, Call& call) {
  const Attempt attempt = attempt_of(tape, call);
  const Api& api = call.api;
  // The model knows the last error, and what a poll that comes to nothing says is worth nothing later.
  const bool can_be_recalled = api.has_outputs || api.returns != Returns::status;
  const Word key = can_be_recalled ? memo_key(attempt.record) : 0;
  if (take_optional(tape, [&](const Record& recorded) { return process_->matcher->matches(recorded, attempt); })) {
    answer(tape, call);
    if (!can_be_recalled || call.error() == Error::NotReady) return;
    if (tape.memos.size() >= kMaxMemos) tape.memos.clear();
    Memo& memo = tape.memos[key];
    std::swap(memo.words, tape.taken.words);
    memo.valid_for = api.is(trait::Constant) ? kAlwaysValid : tape.required_calls;
  } else if (can_be_recalled && recall_answer(tape, attempt, key)) {
    write_outputs(tape.taken.record(), call, false);
    runtime_.note_result(call);
  } else {
    // Past the end of a trace that was cut, the model would be making up what the GPU said.
    const auto has_records_left = [&] {
      const std::scoped_lock lock(tape.lane->mutex);
      return tape.lane->first_untaken().has_value();
    };
    if (!process_->directory.ending && (tape.lane == nullptr || !has_records_left())) end_as_recorded(tape);
    runtime_.call(call);
    if (call.error() != Error::Success) return;
    if (api.is(trait::Poll)) deliver_next_wait(tape);
    if (api.is(trait::Measured)) ++arena_.modelled_answers;
  }
}

// Looks for the same query before, or if its answer is constant, after.
bool Player::recall_answer(Tape& tape, const Attempt& attempt, Word key) {
  tape.taken.words.truncate(0);
  const auto memo = tape.memos.find(key);
  if (memo != tape.memos.end() && memo->second.valid_for >= tape.required_calls) {
    tape.taken.words.add(memo->second.words.span());
    return true;
  }
  if (!attempt.record.api().is(trait::Constant) || !tape.searched_ahead.insert(key).second) return false;
  std::size_t searched = 0;
  for (PlayingLane& lane : process_->lanes) {
    if (lane.info.is_callbacks || (&lane != tape.lane && ++searched > kMaxLanesSearched)) continue;
    const std::scoped_lock lock(lane.mutex);
    const auto entry = lane.find_loaded([&](const Record& recorded) {
      return !recorded.has(Record::kUnfinished) && process_->matcher->matches(recorded, attempt);
    });
    if (!entry) continue;
    tape.taken.words.add(lane.at(*entry).words());
    Memo& found = tape.memos[key] = {{}, kAlwaysValid};
    found.words.add(tape.taken.words.span());
    return true;
  }
  return false;
}

// The model has told a poll that work is done, so the host may look at what the coming wait would have brought.
void Player::deliver_next_wait(Tape& tape) {
  if (tape.lane == nullptr) return;
  Words& record = tape.taken.words;
  {
    const std::scoped_lock lock(tape.lane->mutex);
    const std::optional<PlayingLane::Entry> entry = tape.lane->next_required();
    if (!entry || !tape.lane->at(*entry).api().is(trait::Waits) || tape.lane->at(*entry).has(Record::kDelivered))
      return;
    record.truncate(0);
    record.add(tape.lane->at(*entry).words());
    tape.lane->set_flag(*entry, Record::kDelivered);
    tape.lane->reach(entry->index, Stage::issued);
  }
  deliver(tape, Record(record.data()).notes(), false);
}

std::optional<Word> Player::take_reading(Tape& tape, ApiId api, WordSpan params) {
  const auto is_reading = [&](const Record& recorded) {
    return recorded.api_id() == api && std::ranges::equal(recorded.params(), params) &&
           !recorded.has(Record::kUnfinished);
  };
  if (!take_optional(tape, is_reading)) return std::nullopt;
  tape.taken.lane->reach(tape.taken.index, Stage::done);
  const Word value = tape.taken.record().result();
  deliver_passed_over(tape);
  return value;
}

// One that lies past the window, or that another thread drew, as for a static seed.
std::optional<Word> Player::take_stray_draw(Tape& tape) {
  const auto take_from = [&](PlayingLane& lane) {
    const std::scoped_lock lock(lane.mutex);
    const auto entry = lane.find_loaded([](const Record& recorded) {
      return recorded.api_id() == ApiId::random_device && !recorded.has(Record::kTaken);
    });
    if (entry) lane.take_out_of_turn(*entry, tape.taken.words);
    return entry.has_value();
  };
  std::deque<PlayingLane>& lanes = process_->lanes;
  const auto searched_end = lanes.begin() + static_cast<std::ptrdiff_t>(std::min(lanes.size(), kMaxLanesSearched));
  const bool found =
      (tape.lane != nullptr && take_from(*tape.lane)) || std::any_of(lanes.begin(), searched_end, take_from);
  return found ? std::optional(tape.taken.record().result()) : std::nullopt;
}

Word Player::draw_random(Word value) try {
  if (has_left_) return value;
  Tape& tape = tape_of(this_thread());
  const Runner::Stay stay = tape.enter();
  std::optional<Word> recorded = take_reading(tape, ApiId::random_device, {});
  if (!recorded) recorded = take_stray_draw(tape);
  if (!recorded && !process_->fresh_draw_told.exchange(true)) {
    say("note: the program draws more from std::random_device than it did in the recording, and gets new values");
  }
  return recorded.value_or(value);
} catch (const Failure& failure) {
  give_up(&arena_, failure);
}

Nanoseconds Player::read_clock(clockid_t clock, Nanoseconds reading) try {
  Tape& tape = tape_of(this_thread());
  const Runner::Stay stay = tape.enter();
  if (has_left_) return tape.clock.extra(clock, reading, process_->directory.session, std::nullopt);
  if (const std::optional<Word> value = take_reading(tape, ApiId::clock_gettime, {{to_word(clock)}})) {
    return tape.clock.recorded(clock, static_cast<Nanoseconds>(*value), reading);
  }
  std::optional<Nanoseconds> next;
  if (tape.lane != nullptr) {
    const std::scoped_lock lock(tape.lane->mutex);
    if (const auto entry = tape.lane->first_untaken()) next = tape.lane->at(*entry).start();
  }
  return tape.clock.extra(clock, reading, process_->directory.session, next);
} catch (const Failure& failure) {
  give_up(&arena_, failure);
}

// A sleep between polls is a wait for the GPU.
bool Player::skips_sleep() {
  const std::shared_ptr<Attachment>& tape = this_thread().tape;
  return tape && !has_left_ && attached<Tape>(tape).is_polling;
}

void Player::leave_trace() {
  if (has_left_.exchange(true)) return;
  arena_.left_trace = arena_.simulated = true;
  mock_->wake();
  delivery_.hand_over();
  for (std::condition_variable& changed : process_->callbacks_changed) changed.notify_all();
}

}  // namespace hiptape
