// The program's clock readings and random seeds: heard by the recorder, and answered by the player. The mock moves the
// clocks on.
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "src/shim/host/interposing.hpp"
#include "src/shim/host/sanitizer.hpp"
#include "src/shim/loader.hpp"
#include "src/shim/own_stack.hpp"

namespace hiptape {

constinit HostProcess hiptape_process;
constinit thread_local HostThread hiptape_thread;

namespace {

// Not looked up on first use: that may be inside a sanitizer's allocator, and dlsym allocates.
constinit decltype(&clock_gettime) next_clock_gettime = nullptr;
[[gnu::constructor(101)]] void find_clock() { next_clock_gettime = HIPTAPE_NEXT(clock_gettime); }

int read_real_clock(clockid_t clock, timespec* time) {
  return next_clock_gettime != nullptr ? next_clock_gettime(clock, time)
                                       : static_cast<int>(syscall(SYS_clock_gettime, clock, time));
}

}  // namespace

Nanoseconds hiptape_real_time(clockid_t clock) {
  timespec time{};
  read_real_clock(clock, &time);
  return host::to_nanoseconds(time);
}

namespace host {
namespace {

// What the player has added to the last readings, of the calendar and of the other clocks.
struct Shift {
  std::atomic<Nanoseconds> calendar, steady;
  std::atomic<Nanoseconds>& of(clockid_t clock) {
    return clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI ? calendar : steady;
  }
};

constinit Shift process_shift{};
[[gnu::tls_model("initial-exec")]] constinit thread_local Shift thread_shift{};
constinit bool has_started = false;

bool counts_work(clockid_t clock) {
  return clock < 0 || clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID;
}

// Allocators read the coarse clock under their own locks, and the number of another task's clock differs in each run.
bool is_heard(clockid_t clock) { return clock >= 0 && clock != CLOCK_MONOTONIC_COARSE; }

[[gnu::constructor]] void start(int count, char** arguments) {
  if (count > 0) hiptape_process.arguments = std::span(arguments + 1, static_cast<std::size_t>(count - 1));
  has_started = true;
}

bool loads_hip_early() {
  const char* programs = std::getenv(loader::kLoadEarlyVariable);
  const char* name = programs != nullptr ? std::strstr(programs, program_invocation_short_name) : nullptr;
  return name != nullptr && name != programs && name[-1] == '/' &&
         name[std::strlen(program_invocation_short_name)] == '/';
}

// A program may time itself from before it loads HIP. A recording gets those readings later; a replay needs them now.
HostListener* before_hip(clockid_t clock, Nanoseconds reading) {
  HostProcess& process = hiptape_process;
  // Before this library has started, a clock's reader may be an allocator that is setting itself up.
  const bool is_too_early = !has_started && process.early_count == 0 && clock != EarlyReading::kRandomDevice;
  if (is_too_early || hiptape_thread.key != 0 || process.early_count == HostProcess::kMaxEarlyReadings) return nullptr;
  process.early[process.early_count++] = {clock, reading};
  if (process.early_count > 1 || !loads_hip_early()) return nullptr;
  char name[] = "libamdhip64.so.?";
  if (const char* major = std::getenv(loader::kHipMajorVariable)) name[sizeof name - 2] = *major;
  on_own_stack([&] { dlopen(name, RTLD_NOW); });
  return process.listener.load();
}

// What the program is to see in place of `reading`: ask(listener), if there is one.
template <class Ask>
Nanoseconds ask_listener(clockid_t clock, Nanoseconds reading, Ask ask) {
  HostListener* listener = hiptape_process.listener.load(std::memory_order_acquire);
  if (listener == nullptr) listener = before_hip(clock, reading);
  if (listener == nullptr) return reading;
  const RuntimeScope inside;
  on_own_stack([&] { reading = ask(*listener); });
  return reading;
}

Nanoseconds seen_by_program(clockid_t clock, Nanoseconds real) {
  if (hiptape_thread.in_runtime) return real;
  const Nanoseconds reading =
      real + (counts_work(clock) ? 0 : hiptape_process.skipped_time.load(std::memory_order_relaxed));
  if (!is_heard(clock)) return reading;
  const Nanoseconds seen =
      ask_listener(clock, reading, [&](HostListener& listener) { return listener.read_clock(clock, reading); });
  if (seen != reading && !counts_work(clock)) {
    thread_shift.of(clock).store(seen - reading, std::memory_order_relaxed);
    process_shift.of(clock).store(seen - reading, std::memory_order_relaxed);
  }
  return seen;
}

Nanoseconds now(clockid_t clock) { return seen_by_program(clock, hiptape_real_time(clock)); }

}  // namespace

Nanoseconds lead_of(clockid_t clock) {
  if (hiptape_thread.in_runtime || counts_work(clock)) return 0;
  const Nanoseconds own = thread_shift.of(clock);
  return hiptape_process.skipped_time + (own != 0 ? own : process_shift.of(clock).load());
}

}  // namespace host
}  // namespace hiptape

using namespace hiptape;

HIPTAPE_INTERPOSED int clock_gettime(clockid_t clock, timespec* time) noexcept {
  if (read_real_clock(clock, time) != 0) return -1;
  if (host::is_sanitizers_reading(__builtin_return_address(0))) return 0;
  *time = host::to_timespec(host::seen_by_program(clock, host::to_nanoseconds(*time)));
  return 0;
}

// Under another name, since glibc's declaration lets the compiler assume that `time` is never null.
HIPTAPE_INTERPOSED int interposed_gettimeofday(timeval* time, void* zone) noexcept asm("gettimeofday");
int interposed_gettimeofday(timeval* time, void* zone) noexcept {
  if (timeval unused{}; zone != nullptr) HIPTAPE_NEXT(gettimeofday)(&unused, zone);
  if (time == nullptr) return 0;
  const Nanoseconds now = host::now(CLOCK_REALTIME);
  *time = {now / kSecond, now % kSecond / kMicrosecond};
  return 0;
}

HIPTAPE_INTERPOSED time_t time(time_t* copy) noexcept {
  const time_t seconds = host::now(CLOCK_REALTIME) / kSecond;
  if (copy != nullptr) *copy = seconds;
  return seconds;
}

HIPTAPE_INTERPOSED int timespec_get(timespec* time, int base) noexcept {
  if (base != TIME_UTC) return HIPTAPE_NEXT(timespec_get)(time, base);
  *time = host::to_timespec(host::now(CLOCK_REALTIME));
  return base;
}

// libstdc++'s std::random_device, which programs seed their test data from. Its own function is out of dlsym's reach in
// a plug-in, and gives the system's entropy too. Keys come from getrandom, and that is left alone.
HIPTAPE_INTERPOSED unsigned draw_random(void* device) asm("_ZNSt13random_device9_M_getvalEv");
unsigned draw_random(void* /*device*/) {
  const unsigned value = arc4random();
  if (hiptape_thread.in_runtime) return value;
  const auto ask = [&](HostListener& listener) { return static_cast<unsigned>(listener.draw_random(value)); };
  return static_cast<unsigned>(host::ask_listener(EarlyReading::kRandomDevice, value, ask));
}

HIPTAPE_INTERPOSED clock_t clock() noexcept { return host::now(CLOCK_PROCESS_CPUTIME_ID) / (kSecond / CLOCKS_PER_SEC); }
