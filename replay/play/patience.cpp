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

Nanoseconds others_work() {
  return hiptape_real_time(CLOCK_PROCESS_CPUTIME_ID) - hiptape_real_time(CLOCK_THREAD_CPUTIME_ID);
}

}  // namespace

bool Patience::pause() {
  if (++pauses_ < kYields) return sched_yield() == 0;
  const Nanoseconds now = hiptape_real_time();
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

}  // namespace hiptape
