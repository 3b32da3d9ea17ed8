// The program's sleeps and timed waits. A deadline is on the clock that the program sees, and the kernel needs it on
// the machine's. Time spent asleep counts for the mock.
#include <linux/futex.h>
#include <mqueue.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <threads.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdarg>

#include "src/shim/host/interposing.hpp"
#include "src/shim/own_stack.hpp"

using namespace hiptape;
using namespace hiptape::host;

namespace {

bool is_ordinary(const timespec* time) {
  constexpr time_t kFarFuture = INT64_MAX / kSecond / 2;
  return time != nullptr && time->tv_sec >= 0 && time->tv_sec < kFarFuture && time->tv_nsec >= 0 &&
         time->tv_nsec < kSecond;
}

// For a wait whose clock was chosen elsewhere. A calendar time is decades ahead of any time since boot.
clockid_t clock_of(const timespec* deadline) {
  constexpr time_t kTenYears = 10L * 365 * 24 * 60 * 60;
  return deadline != nullptr && deadline->tv_sec < kTenYears ? CLOCK_MONOTONIC : CLOCK_REALTIME;
}

void count_sleep(Nanoseconds duration) {
  if (!hiptape_thread.in_runtime) hiptape_thread.slept += std::max<Nanoseconds>(duration, 0);
}

bool skips_sleep() {
  HostListener* listener = hiptape_process.listener.load(std::memory_order_acquire);
  if (listener == nullptr || hiptape_thread.in_runtime) return false;
  const RuntimeScope inside;
  bool skips = false;
  on_own_stack([&] { skips = listener->skips_sleep(); });
  return skips;
}

class Deadline {
 public:
  Deadline(clockid_t clock, const timespec* programs) : programs_(programs), is_ordinary_(is_ordinary(programs)) {
    if (!is_ordinary_) return;
    // Zero would disarm a timer.
    const Nanoseconds real = std::max<Nanoseconds>(to_nanoseconds(*programs) - lead_of(clock), 1);
    real_ = to_timespec(real);
    length_ = real - hiptape_real_time(clock);
  }

  const timespec* real() const { return is_ordinary_ ? &real_ : programs_; }

  // Passes the wait's result on. It ran out if that is `timed_out`.
  template <class Result>
  Result ended(Result result, bool timed_out) const {
    if (timed_out) count_sleep(length_);
    return result;
  }

 private:
  const timespec* programs_;
  bool is_ordinary_;
  timespec real_{};
  Nanoseconds length_ = 0;
};

// For the waits that return ETIMEDOUT, and those that set errno to it. The deadline is their last argument.
template <class Wait, class... Args>
auto wait_until(Wait wait, clockid_t clock, const timespec* programs, Args... args) {
  const Deadline deadline(clock, programs);
  const auto result = wait(args..., deadline.real());
  return deadline.ended(result, result == ETIMEDOUT || (result == -1 && errno == ETIMEDOUT));
}

// `sleep` returns 0 if it slept the whole time.
template <class Sleep>
auto sleep_for(Nanoseconds duration, Sleep sleep) -> decltype(sleep()) {
  if (skips_sleep()) return 0;
  const auto result = sleep();
  if (result == 0) count_sleep(duration);
  return result;
}

template <class Arm>
int arm_timer(bool is_absolute, const itimerspec* programs, Arm arm) {
  if (!is_absolute || !is_ordinary(&programs->it_value) || to_nanoseconds(programs->it_value) == 0)
    return arm(programs);
  const itimerspec real{programs->it_interval, *Deadline(clock_of(&programs->it_value), &programs->it_value).real()};
  return arm(&real);
}

long raw_system_call(long number, const long (&args)[6]) {
  long result = 0;
  asm volatile("mov %5, %%r10\n mov %6, %%r8\n mov %7, %%r9\n syscall"
               : "=a"(result)
               : "a"(number), "D"(args[0]), "S"(args[1]), "d"(args[2]), "m"(args[3]), "m"(args[4]), "m"(args[5])
               : "rcx", "r8", "r9", "r10", "r11", "memory");
  constexpr long kLargestErrorNumber = 4095;
  if (result >= 0 || result < -kLargestErrorNumber) return result;
  errno = static_cast<int>(-result);
  return -1;
}

}  // namespace

HIPTAPE_INTERPOSED int nanosleep(const timespec* duration, timespec* left) {
  return sleep_for(is_ordinary(duration) ? to_nanoseconds(*duration) : 0,
                   [&] { return HIPTAPE_NEXT(nanosleep)(duration, left); });
}

HIPTAPE_INTERPOSED int usleep(useconds_t duration) {
  return sleep_for(duration * kMicrosecond, [&] { return HIPTAPE_NEXT(usleep)(duration); });
}

HIPTAPE_INTERPOSED unsigned sleep(unsigned seconds) {
  return sleep_for(seconds * kSecond, [&] { return HIPTAPE_NEXT(sleep)(seconds); });
}

HIPTAPE_INTERPOSED int clock_nanosleep(clockid_t clock, int flags, const timespec* time, timespec* left) {
  const auto next = HIPTAPE_NEXT(clock_nanosleep);
  if ((flags & TIMER_ABSTIME) == 0) {
    return sleep_for(is_ordinary(time) ? to_nanoseconds(*time) : 0, [&] { return next(clock, flags, time, left); });
  }
  if (skips_sleep()) return 0;
  const Deadline deadline(clock, time);
  const int result = next(clock, flags, deadline.real(), left);
  return deadline.ended(result, result == 0);
}

HIPTAPE_INTERPOSED int poll(pollfd* descriptors, nfds_t count, int milliseconds) {
  const int ready = HIPTAPE_NEXT(poll)(descriptors, count, milliseconds);
  if (ready == 0) count_sleep(milliseconds * kMillisecond);
  return ready;
}

HIPTAPE_INTERPOSED int select(int count, fd_set* reading, fd_set* writing, fd_set* failing, timeval* timeout) {
  const timeval asked = timeout != nullptr ? *timeout : timeval{};
  const int ready = HIPTAPE_NEXT(select)(count, reading, writing, failing, timeout);
  if (ready == 0) count_sleep(asked.tv_sec * kSecond + asked.tv_usec * kMicrosecond);
  return ready;
}

// Through pthread_cond_clockwait, which has only one version for dlsym to find.
HIPTAPE_INTERPOSED int pthread_cond_timedwait(pthread_cond_t* condition, pthread_mutex_t* mutex, const timespec* time) {
  return pthread_cond_clockwait(condition, mutex, clock_of(time), time);
}

// clang-format off
#define HIPTAPE_TIMED(name, parameters, clock, ...) \
  HIPTAPE_INTERPOSED int name parameters { return wait_until(HIPTAPE_NEXT(name), clock, time, __VA_ARGS__); }

HIPTAPE_TIMED(pthread_cond_clockwait, (pthread_cond_t* c, pthread_mutex_t* m, clockid_t clock, const timespec* time), clock, c, m, clock)
HIPTAPE_TIMED(pthread_mutex_timedlock, (pthread_mutex_t* m, const timespec* time) noexcept, CLOCK_REALTIME, m)
HIPTAPE_TIMED(pthread_mutex_clocklock, (pthread_mutex_t* m, clockid_t clock, const timespec* time) noexcept, clock, m, clock)
HIPTAPE_TIMED(pthread_rwlock_timedrdlock, (pthread_rwlock_t* l, const timespec* time) noexcept, CLOCK_REALTIME, l)
HIPTAPE_TIMED(pthread_rwlock_timedwrlock, (pthread_rwlock_t* l, const timespec* time) noexcept, CLOCK_REALTIME, l)
HIPTAPE_TIMED(pthread_rwlock_clockrdlock, (pthread_rwlock_t* l, clockid_t clock, const timespec* time) noexcept, clock, l, clock)
HIPTAPE_TIMED(pthread_rwlock_clockwrlock, (pthread_rwlock_t* l, clockid_t clock, const timespec* time) noexcept, clock, l, clock)
HIPTAPE_TIMED(pthread_timedjoin_np, (pthread_t t, void** result, const timespec* time), CLOCK_REALTIME, t, result)
HIPTAPE_TIMED(pthread_clockjoin_np, (pthread_t t, void** result, clockid_t clock, const timespec* time), clock, t, result, clock)
HIPTAPE_TIMED(sem_timedwait, (sem_t* s, const timespec* time), CLOCK_REALTIME, s)
HIPTAPE_TIMED(sem_clockwait, (sem_t* s, clockid_t clock, const timespec* time), clock, s, clock)
HIPTAPE_TIMED(cnd_timedwait, (cnd_t* c, mtx_t* m, const timespec* time), CLOCK_REALTIME, c, m)
HIPTAPE_TIMED(mtx_timedlock, (mtx_t* m, const timespec* time), CLOCK_REALTIME, m)
HIPTAPE_TIMED(mq_timedsend, (mqd_t q, const char* text, size_t size, unsigned rank, const timespec* time), CLOCK_REALTIME, q, text, size, rank)
// clang-format on

HIPTAPE_INTERPOSED ssize_t mq_timedreceive(mqd_t queue, char* text, size_t size, unsigned* rank, const timespec* time) {
  return HIPTAPE_NEXT(mq_timedreceive)(queue, text, size, rank, Deadline(CLOCK_REALTIME, time).real());
}

HIPTAPE_INTERPOSED int timerfd_settime(int timer, int flags, const itimerspec* time, itimerspec* old) noexcept {
  return arm_timer((flags & TFD_TIMER_ABSTIME) != 0, time,
                   [&](const itimerspec* real) { return HIPTAPE_NEXT(timerfd_settime)(timer, flags, real, old); });
}

HIPTAPE_INTERPOSED int timer_settime(timer_t timer, int flags, const itimerspec* time, itimerspec* old) noexcept {
  const auto next = reinterpret_cast<decltype(&timer_settime)>(dlvsym(RTLD_NEXT, "timer_settime", "GLIBC_2.34"));
  return arm_timer((flags & TIMER_ABSTIME) != 0, time,
                   [&](const itimerspec* real) { return next(timer, flags, real, old); });
}

// libstdc++'s futures and atomics, and Rust's standard library, wait on futexes this way.
HIPTAPE_INTERPOSED long syscall(long number, ...) noexcept {
  long args[6];
  std::va_list list;
  va_start(list, number);
  for (long& arg : args) arg = va_arg(list, long);
  va_end(list);
  const auto operation = static_cast<int>(args[1]);
  if (number != SYS_futex || (operation & FUTEX_CMD_MASK) != FUTEX_WAIT_BITSET) return raw_system_call(number, args);
  const auto wait = [&](const timespec* real) {
    args[3] = reinterpret_cast<long>(real);
    return raw_system_call(number, args);
  };
  const clockid_t clock = (operation & FUTEX_CLOCK_REALTIME) != 0 ? CLOCK_REALTIME : CLOCK_MONOTONIC;
  return wait_until(wait, clock, reinterpret_cast<const timespec*>(args[3]));
}
