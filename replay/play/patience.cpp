#include "replay/play/patience.hpp"

#include <sched.h>

#include <algorithm>

#include "device/host.hpp"

namespace hiptape {
namespace {

constexpr int kYields = 50;
constexpr Nanoseconds kLongestPause = 4 * kMillisecond;
constexpr int kIdleShare = 100;     // Others that use less than one part in this of a processor are idle.
constexpr int kSpinningLimit = 60;  // In idle limits. Others may be spinning, on this very thread.

std::atomic<Nanoseconds> work_of_waiting = 0;  // By all threads. It must not keep them waiting for each other.

Nanoseconds others_work() { return hiptape_real_time(CLOCK_PROCESS_CPUTIME_ID) - work_of_waiting; }

}  // namespace

bool Patience::pause() {
  if (++pauses_ < kYields) return sched_yield() == 0;
  const Nanoseconds now = hiptape_real_time();
  const Nanoseconds own_before = std::exchange(own_work_, hiptape_real_time(CLOCK_THREAD_CPUTIME_ID));
  if (pauses_ > kYields) work_of_waiting += own_work_ - own_before;
  if (pauses_ == kYields) {
    began_ = period_began_ = now;
    others_work_ = others_work();
  }
  if (now - period_began_ >= idle_limit_) {
    const Nanoseconds worked = others_work() - others_work_;
    if (worked < (now - period_began_) / kIdleShare || now - began_ > kSpinningLimit * idle_limit_) return false;
    period_began_ = now;
    others_work_ += worked;
  }
  const timespec nap{0, std::clamp((now - began_) / 8, 20 * kMicrosecond, kLongestPause)};
  nanosleep(&nap, nullptr);
  return true;
}

void lose_patience(std::atomic<Nanoseconds>& idle_limit) { idle_limit = std::max(idle_limit / 2, 10 * kMillisecond); }

}  // namespace hiptape
