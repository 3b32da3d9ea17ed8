#include "replay/play/clock.hpp"

namespace hiptape {
namespace {

// So many readings in a row are a loop that waits for the clock, and it must get there.
constexpr int kExtrasBeforeSpinning = 16;

}  // namespace

Nanoseconds ReplayClock::recorded(clockid_t clock, Nanoseconds value, Nanoseconds real) {
  Last& last = last_of(clock);
  // Only a reading that was made up can be ahead of a recorded one, unless the recorded clock itself was set back.
  if (last.is_made_up && last.value > value) return last.value;
  last = {value, real, time_, false};
  return value;
}

Nanoseconds ReplayClock::extra(clockid_t clock, Nanoseconds real, const SessionInfo& session,
                               std::optional<Nanoseconds> next) {
  Last& last = last_of(clock);
  if (last.real == 0) {
    const bool counts_work = clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID;
    const bool is_calendar = clock == CLOCK_REALTIME || clock == CLOCK_TAI;
    const Nanoseconds start = is_calendar ? session.realtime_start : session.monotonic_start;
    last = {counts_work ? real : start + time_, real, time_, true};
    return last.value;
  }
  // As much as the recording took since the last reading, or as this run did, but not past the next record: a loop
  // that runs for a fixed time has to make as many rounds as it did.
  Nanoseconds step = std::max(time_ - last.time, real - last.real);
  if (next && ++extras_ < kExtrasBeforeSpinning) step = std::min(step, *next - last.time - 2 * Record::kTick);
  step = std::max<Nanoseconds>(step, 0);
  last = {last.value + step, real, last.time + step, true};
  return last.value;
}

}  // namespace hiptape
