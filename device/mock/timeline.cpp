#include "device/mock/timeline.hpp"

#include <algorithm>

#include "device/host.hpp"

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
  if (queue->steps.empty()) busy_.push_back(queue);
  const bool urgent = step.host_call.has_value() || step.gate;
  queue->steps.push_back(std::move(step));
  if (!worker_) {
    worker_ = std::make_unique<Worker>();
    worker_->thread = std::thread(&Timeline::work, this);
  }
  if (urgent) notify();
}

Timeline::Marker Timeline::mark(const std::shared_ptr<Queue>& queue) const {
  return {queue, queue->steps_done + queue->steps.size(), std::max(queue->end, now_)};
}

void Timeline::order_after(const std::shared_ptr<Queue>& queue, const Marker& marker) {
  queue->end = std::max(queue->end, marker.time);
  if (!steps_are_done(marker)) add_step(queue, {.gate = [marker] { return steps_are_done(marker); }});
}

void Timeline::wait(std::unique_lock<std::mutex>& lock, const Marker& marker) {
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

// Does every step that is due and free to run, the earliest first, except callbacks: those are the worker's.
void Timeline::run_steps(Nanoseconds until) {
  bool news = false;
  for (;;) {
    Queue* next = nullptr;
    for (const auto& queue : busy_) {
      const Step& step = queue->steps.front();
      if (step.time > until || (step.gate && !step.gate())) continue;
      news |= step.host_call.has_value();
      if (!step.host_call && (next == nullptr || step.time < next->steps.front().time)) next = queue.get();
    }
    if (next == nullptr) break;
    if (next->steps.front().effect) next->steps.front().effect();
    next->steps.pop_front();
    ++next->steps_done;
    std::erase_if(busy_, [](const auto& queue) { return queue->steps.empty(); });
    news |= waiters_ > 0;
  }
  if (news) notify();
}

void Timeline::notify() const {
  if (worker_) worker_->changed.notify_all();
}

bool Timeline::run_host_call(std::unique_lock<std::mutex>& lock, Nanoseconds until) {
  std::shared_ptr<Queue> next;
  for (const auto& queue : busy_) {
    const Step& step = queue->steps.front();
    if (step.host_call && step.time <= until && (!next || step.time < next->steps.front().time)) next = queue;
  }
  if (!next) return false;
  advance_to(next->steps.front().time);
  const HostCall call = *next->steps.front().host_call;
  lock.unlock();
  call.run();
  lock.lock();
  next->steps.front() = {.effect = [] {}};  // Done: run_steps takes it off, and goes on behind it.
  run_steps(now_);
  return true;
}

void Timeline::work() {
  std::unique_lock lock(mutex_);
  Worker& worker = *worker_;
  const auto holds = [&](auto predicate) {
    return std::ranges::any_of(busy_, [&](const auto& queue) { return std::ranges::any_of(queue->steps, predicate); });
  };
  while (!worker.stopping) {
    if (run_host_call(lock, now_)) continue;
    const bool urgent = holds([](const Step& step) { return step.host_call.has_value() || step.gate; });
    const bool had_steps = !busy_.empty();
    const Nanoseconds before = now_;
    const auto status = worker.changed.wait_for(lock, urgent ? kCallbackPatience : kEffectPatience);
    if (status == std::cv_status::no_timeout || now_ != before || !had_steps) continue;
    run_steps(kForever);
    run_host_call(lock, kForever);
  }
}

void Timeline::after_fork() {
  // The worker does not exist here, and what the parent had enqueued is the parent's to run.
  std::ignore = worker_.release();
  for (const auto& queue : std::exchange(busy_, {})) {
    queue->steps_done += queue->steps.size();
    queue->steps.clear();
  }
  waiters_ = 0;
}

}  // namespace hiptape
