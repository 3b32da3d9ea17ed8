#include "replay/play/runner.hpp"

#include <fcntl.h>
#include <sys/syscall.h>

#include "device/host.hpp"
#include "device/support/file.hpp"
#include "device/support/format.hpp"

namespace hiptape {
namespace {

constexpr Nanoseconds kLongestBlink = 10 * kMillisecond;  // A longer gap between looks says nothing of a sleep.
constexpr int kMostHalvings = 20;

enum class Doing { work, sleep, wait_for_a_thread };

// proc_pid_syscall(5) gives "running", -1 in a page fault, or the number of the call that the thread is blocked in.
Doing doing(pid_t thread) try {
  const std::string call = File(formatted("/proc/self/task/{}/syscall", thread), O_RDONLY).read_all(kPageSize);
  if (call.starts_with("running") || call.starts_with('-')) return Doing::work;
  return call.starts_with(formatted("{} ", SYS_futex)) ? Doing::wait_for_a_thread : Doing::sleep;
} catch (const Failure&) {
  return Doing::sleep;
}

}  // namespace

Runner::Outlook Runner::outlook(Word position, Nanoseconds allowance, bool is_behind) {
  const Doing activity = place_ == Place::program ? doing(thread_) : Doing::work;
  if (place_ != Place::program) return place_ == Place::stuck ? Outlook::blocked : Outlook::in_hiptape;
  if (!is_behind && activity != Doing::work) return Outlook::blocked;
  const std::scoped_lock lock(mutex_);
  const Nanoseconds work = hiptape_real_time(work_clock_);
  const Nanoseconds now = hiptape_real_time();
  if (leg_.last_seen == 0 || leg_.position != position) leg_ = {position, work, now};
  const Nanoseconds worked = work - std::exchange(leg_.last_work, work);
  const Nanoseconds blink = std::min(now - std::exchange(leg_.last_seen, now), kLongestBlink);
  const Delay own_delay = is_behind ? kLagging : kWorkingAhead;
  const Delay delay = activity == Doing::wait_for_a_thread ? kWaitingForAThread : own_delay;
  leg_.spent[delay] += activity == Doing::work ? worked : blink;
  if (leg_.spent[delay] < allowance >> give_ups_[delay]) return Outlook::on_its_way;
  if (!std::exchange(leg_.was_given_up, true)) give_ups_[delay] = std::min(give_ups_[delay] + 1, kMostHalvings);
  return Outlook::hopeless;
}

}  // namespace hiptape
