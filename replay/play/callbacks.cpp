// Replaying callbacks. Each callback lane gets a thread while the program has callbacks waiting on it.
#include "replay/play/player.hpp"

namespace hiptape {
namespace {

using namespace std::chrono_literals;

constexpr auto kIdleThreadLife = 100ms;

}  // namespace

void Player::enqueue_callback(Tape& tape, const note::CallbackEnqueued& recorded, const Activity::Callback& callback) {
  Process& process = *process_;
  // It never ran in the recording if the trace has no lane for it.
  const auto lane = process.lanes_by_id.find(static_cast<LaneId>(recorded.lane));
  if (lane == process.lanes_by_id.end() || !lane->second->info.is_callbacks) return;
  tape.owed_callbacks[callback.stream] = {callback.device, lane->first, recorded.number};
  const std::scoped_lock lock(process.mutex);
  CallbackQueue& queue = process.callbacks[lane->first];
  queue.enqueued.emplace(recorded.number, CallbackQueue::Entry{callback.call, &tape.runner});
  if (!std::exchange(queue.has_thread, true)) std::thread([this, lane] { run_callbacks(*lane->second); }).detach();
  process.callbacks_changed[lane->first % process.callbacks_changed.size()].notify_all();
}

void Player::awaiting(Caller& caller, const Stream& stream) {
  if (activity_of(caller) == nullptr) return;
  Tape& tape = attached<Tape>(caller.thread.tape);
  if (const auto owed = tape.owed_callbacks.extract(&stream)) tape.awaited_callbacks.push_back(owed.mapped());
}

void Player::awaiting(Caller& caller, int device) {
  if (activity_of(caller) == nullptr) return;
  Tape& tape = attached<Tape>(caller.thread.tape);
  std::erase_if(tape.owed_callbacks, [&](const auto& owed) {
    if (owed.second.device == device) tape.awaited_callbacks.push_back(owed.second);
    return owed.second.device == device;
  });
}

// A sound trace has seen to this. A forged one must not leave a callback to run on memory that the program then frees.
void Player::await_own_callbacks(Tape& tape) {
  const auto is_pending = [&](const OwedCallback& owed) {
    const std::scoped_lock lock(process_->mutex);
    auto& enqueued = process_->callbacks[owed.lane].enqueued;
    return std::any_of(enqueued.begin(), enqueued.upper_bound(owed.number),
                       [&](const auto& entry) { return entry.second.enqueuer == &tape.runner; });
  };
  // The callback's own patience, with a recorded order that cannot come about, has to run out first.
  Patience patience(2 * process_->patience);
  while (!has_left_ && std::ranges::any_of(tape.awaited_callbacks, is_pending) && patience.pause()) continue;
  if (std::ranges::any_of(tape.awaited_callbacks, is_pending)) end_if_at_the_cut(tape);
  tape.awaited_callbacks.clear();
}

// The number of the next callback that ran on the lane.
std::optional<Word> Player::next_callback(PlayingLane& lane) {
  const std::scoped_lock lock(lane.mutex);
  const std::optional<PlayingLane::Entry> entry = lane.next_required();
  if (!entry || lane.at(*entry).api_id() != ApiId::callback) return std::nullopt;
  return lane.at(*entry).params()[0];
}

void Player::run_callbacks(PlayingLane& lane) try {
  const RuntimeScope inside;
  Process& process = *process_;
  auto tape = std::make_shared<Tape>(*this);
  tape->lane = tape->own_lane = &lane;
  this_thread().tape = tape;
  std::condition_variable& changed = process.callbacks_changed[lane.info.id % process.callbacks_changed.size()];
  while (true) {
    const std::optional<Word> number = next_callback(lane);
    std::unique_lock lock(process.mutex);
    CallbackQueue& queue = process.callbacks[lane.info.id];
    // Once the program has left the trace, whatever it is still owed runs in order.
    const auto due = [&] {
      if (has_left_) return queue.enqueued.begin();
      return number ? queue.enqueued.find(*number) : queue.enqueued.end();
    };
    if (!changed.wait_for(lock, kIdleThreadLife, [&] { return due() != queue.enqueued.end(); })) {
      if (!queue.enqueued.empty() && number) continue;
      queue.has_thread = false;
      return;
    }
    const auto callback = *due();
    lock.unlock();
    run_callback(*tape, lane, callback.second.call);
    lock.lock();
    queue.enqueued.erase(callback.first);
  }
} catch (const Failure& failure) {
  give_up(&arena_, failure);
}

void Player::run_callback(Tape& tape, PlayingLane& lane, const HostCall& call) {
  if (has_left_) return call.run();
  {
    const std::scoped_lock lock(lane.mutex);
    take(tape, lane, *lane.next_required());
  }
  const Record entry = tape.taken.record();
  const auto status = static_cast<Error>(entry.params()[2]);
  deliver(tape, entry.notes(), false);
  lane.in_callback = true;
  lane.reach(tape.taken.index, Stage::done);
  {
    const Runner::Stay stay(tape.runner, Runner::Place::program, Runner::Place::hiptape);
    call.run(status);
  }
  if (!has_left_ && lane.has_required_left()) {
    const Call exit{.api = api_at(ApiIndex::callback_return), .args = nullptr, .thread = &this_thread()};
    tape.kernel = nullptr;
    encode_inputs(exit, runtime_, tape, tape.actual);
    find_required(tape, attempt_of(tape, exit));
    lane.reach(tape.taken.index, Stage::entered);
    deliver(tape, tape.taken.record().notes(), false);
    lane.reach(tape.taken.index, Stage::done);
  }
  lane.in_callback = false;
}

bool Player::is_callback_running() const {
  return std::ranges::any_of(process_->lanes,
                             [](const PlayingLane& lane) { return lane.in_callback && !lane.is_waiting; });
}

void Player::finish_callbacks() {
  Process& process = *process_;
  const auto* tape = static_cast<const Tape*>(this_thread().tape.get());
  if (tape != nullptr && tape->own_lane != nullptr) {
    if (tape->own_lane->info.is_callbacks) return;
    // At exit the thread will not make the queries that a callback may be waiting for.
    if (!tape->own_lane->has_required_left()) tape->own_lane->reach(tape->own_lane->info.records, Stage::entered);
  }
  const auto any_left = [&] {
    const std::scoped_lock lock(process.mutex);
    return std::ranges::any_of(process.callbacks, [&](const auto& entry) {
      return !entry.second.enqueued.empty() && (has_left_ || process.lanes_by_id.at(entry.first)->has_required_left());
    });
  };
  for (Patience patience(process.patience); any_left();) {
    if (patience.pause()) continue;
    if (!is_callback_running()) return lose_patience(process.patience);
    patience.renew();
  }
}

}  // namespace hiptape
