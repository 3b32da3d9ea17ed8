#include "device/mock/timeline.hpp"

#include <algorithm>

#include "device/host.hpp"

#include "device/support/sanitizers.hpp"

namespace hiptape {
namespace {

using namespace std::chrono_literals;

// A program may wait for a step without HIP: on a condition that its callback signals, or on a flag in pinned memory.
// So when virtual time has stood still this long, the worker goes ahead.
constexpr auto kCallbackPatience = 2ms;
constexpr auto kEffectPatience = 200ms;
constexpr Nanoseconds kForever = INT64_MAX;

}  // namespace

Timeline::~Timeline() {
  if (!worker_) return;
  {
    const std::scoped_lock lock(mutex_);
    worker_->stopping = true;
  }
  notify();
  worker_->thread.join();
}

// Threads sleep side by side, so each sleep counts from the time that its own thread last saw. The program's clocks
// have run on by themselves meanwhile.
void Timeline::account_for_sleep() {
  HostThread& thread = hiptape_thread;
  if (thread.slept > 0) {
    now_ = std::max(now_, thread.mock_time + std::exchange(thread.slept, 0));
    run_steps(now_);
  }
  thread.mock_time = now_;
}

void Timeline::add_step(const std::shared_ptr<Queue>& queue, Step step) {
  step.time = queue->end = std::max(queue->end, now_);
  if (queue->steps.empty()) agenda_for(step).emplace(std::pair(step.time, ++arrivals_), queue);
  const bool urgent = step.host_call.has_value() || step.gate;
  queue->steps.push_back(std::move(step));
  if (!worker_) {
    worker_ = std::make_unique<Worker>();
    worker_->thread = std::thread(&Timeline::work, this);
  }
  if (!urgent) return;
  ++urgent_steps_;
  notify();
}

Timeline::Marker Timeline::mark(const std::shared_ptr<Queue>& queue) const {
  return {queue, queue->steps_done + queue->steps.size(), std::max(queue->end, now_)};
}

void Timeline::order_after(const std::shared_ptr<Queue>& queue, const Marker& marker) {
  queue->end = std::max(queue->end, marker.time);
  if (!steps_are_done(marker)) add_step(queue, {.gate = [marker] { return steps_are_done(marker); }});
}

void Timeline::wait(std::unique_lock<Mutex>& lock, const Marker& marker) {
  advance_to(marker.time);
  ++waiters_;
  while (!steps_are_done(marker)) worker_->changed.wait(lock);
  --waiters_;
  hiptape_thread.mock_time = now_;
}

bool Timeline::poll(const Marker& marker) {
  run_steps(now_);
  if (marker.time <= now_ && steps_are_done(marker)) return true;
  // Each poll in vain takes twice as long as the last, so a loop of them soon ends.
  poll_stride_ = std::max(poll_stride_ * 2, kMicrosecond);
  const Nanoseconds reached = std::min(marker.time, now_ + poll_stride_);
  if (reached == marker.time) poll_stride_ = 0;
  advance_to(reached);
  return false;
}

void Timeline::advance_to(Nanoseconds time) {
  if (time > now_) {
    hiptape_process.skipped_time.fetch_add(time - now_, std::memory_order_relaxed);
    now_ = time;
  }
  run_steps(now_);
}

void Timeline::drop_step(Agenda::node_type entry) {
  Queue& queue = *entry.mapped();
  if (queue.steps.front().host_call || queue.steps.front().gate) --urgent_steps_;
  queue.steps.pop_front();
  ++queue.steps_done;
  if (queue.steps.empty()) return;
  entry.key().first = queue.steps.front().time;
  agenda_for(queue.steps.front()).insert(std::move(entry));
}

// Does every step that is due and free to run, the earliest first, except callbacks: those are the worker's.
void Timeline::run_steps(Nanoseconds until) {
  bool news = false;
  for (auto next = others_.begin(); next != others_.end() && next->first.first <= until;) {
    const Step& step = next->second->steps.front();
    if (step.gate && !step.gate()) {
      ++next;
      continue;
    }
    if (step.effect) step.effect();
    drop_step(others_.extract(next));
    next = others_.begin();
    news |= waiters_ > 0;
  }
  if (news || has_call_due(until)) notify();
}

void Timeline::notify() const {
  if (worker_) worker_->changed.notify_all();
}

bool Timeline::run_host_call(std::unique_lock<Mutex>& lock, Nanoseconds until) {
  if (!has_call_due(until)) return false;
  const auto key = callers_.begin()->first;
  const HostCall call = *callers_.begin()->second->steps.front().host_call;
  advance_to(key.first);
  lock.unlock();
  call.run();
  lock.lock();
  // It is gone if the callback has forked, and this is the child.
  if (auto entry = callers_.extract(key)) drop_step(std::move(entry));
  if (waiters_ > 0) notify();
  run_steps(now_);
  return true;
}

void Timeline::work() {
  std::unique_lock lock(mutex_);
  Worker& worker = *worker_;
  while (!worker.stopping) {
    if (run_host_call(lock, now_)) continue;
    const bool had_steps = !callers_.empty() || !others_.empty();
    const Nanoseconds before = now_;
    const auto status = worker.changed.wait_for(lock, urgent_steps_ > 0 ? kCallbackPatience : kEffectPatience);
    if (status == std::cv_status::no_timeout || now_ != before || !had_steps) continue;
    run_steps(kForever);
    run_host_call(lock, kForever);
  }
}

void Timeline::after_fork() {
  // The worker does not exist here, and what the parent had enqueued is the parent's to run.
  may_stay(worker_.release());
  others_.merge(callers_);
  for (const auto& [key, queue] : std::exchange(others_, {})) {
    queue->steps_done += queue->steps.size();
    queue->steps.clear();
  }
  urgent_steps_ = 0;
  waiters_ = 0;
}

}  // namespace hiptape
