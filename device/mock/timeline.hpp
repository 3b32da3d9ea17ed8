// The mock's virtual time, and the queues of work that wait for it.
//
// Time moves only when the program waits, polls or sleeps, so what it sees does not depend on the machine's speed.
// Most work just pushes its queue's end further out. Work that the host can see is kept as a step, and done when
// time gets there.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <thread>

#include "device/runtime/objects.hpp"
#include "device/support/mutex.hpp"

namespace hiptape {

// All of it is guarded by the Runtime's mutex.
class Timeline {
 public:
  // Exactly one of the three is set.
  struct Step {
    std::function<void()> effect = {};
    std::function<bool()> gate = {};  // Holds the queue up until it returns true.
    std::optional<HostCall> host_call = {};
    Nanoseconds time = 0;
  };

  struct Queue {
    Nanoseconds end = 0;  // When all its work will have finished.
    std::deque<Step> steps;
    std::uint64_t steps_done = 0;
    bool listed = false;  // For the engine: whether it is among its device's active queues.
  };

  // A point in a queue.
  struct Marker {
    std::shared_ptr<Queue> queue;
    std::uint64_t steps = 0;
    Nanoseconds time = 0;
  };

  explicit Timeline(Mutex& mutex) : mutex_(mutex) {}
  Timeline(const Timeline&) = delete;
  Timeline& operator=(const Timeline&) = delete;
  ~Timeline();

  // Moves time on by as much as the calling thread has slept since it was last here.
  void account_for_sleep();

  void occupy(Queue& queue, Nanoseconds duration) const { queue.end = std::max(queue.end, now_) + duration; }
  void add_step(const std::shared_ptr<Queue>& queue, Step step);  // At the queue's end.
  Marker mark(const std::shared_ptr<Queue>& queue) const;
  void order_after(const std::shared_ptr<Queue>& queue, const Marker& marker);

  void wait(std::unique_lock<Mutex>& lock, const Marker& marker);
  bool poll(const Marker& marker);

  Nanoseconds now() const { return now_; }
  void after_fork();

 private:
  struct Worker {
    std::condition_variable_any changed;
    std::thread thread;
    bool stopping = false;
  };

  // Queues by the time of their next step, and then by how long they have had steps.
  using Agenda = std::map<std::pair<Nanoseconds, std::uint64_t>, std::shared_ptr<Queue>>;

  Agenda& agenda_for(const Step& step) { return step.host_call ? callers_ : others_; }
  bool has_call_due(Nanoseconds until) const { return !callers_.empty() && callers_.begin()->first.first <= until; }
  void drop_step(Agenda::node_type entry);
  static bool steps_are_done(const Marker& marker) { return marker.queue->steps_done >= marker.steps; }
  void advance_to(Nanoseconds time);
  void run_steps(Nanoseconds until);
  void notify() const;
  void work();
  bool run_host_call(std::unique_lock<Mutex>& lock, Nanoseconds until);

  Mutex& mutex_;
  Nanoseconds now_ = 0;
  Nanoseconds poll_stride_ = 0;
  int waiters_ = 0;
  Agenda callers_, others_;  // The queues that have steps, by whether the next is a host call.
  std::uint64_t arrivals_ = 0;
  std::size_t urgent_steps_ = 0;    // Host calls and gates.
  std::unique_ptr<Worker> worker_;  // Runs callbacks. Started with the first step that lasts.
};

}  // namespace hiptape
