#pragma once

#include <array>
#include <ctime>
#include <optional>

#include "replay/format/catalog.hpp"

namespace hiptape {

// One thread's clocks in a replay. They give the recorded readings, make up any others, and never run backwards.
class ReplayClock {
 public:
  // The thread has got as far as a record that ended at this time of the recording.
  void passed(Nanoseconds time) {
    time_ = std::max(time_, time);
    extras_ = 0;
  }

  Nanoseconds recorded(clockid_t clock, Nanoseconds value, Nanoseconds real);

  // For a reading that the recording does not have. `next` is when the thread's next record began.
  Nanoseconds extra(clockid_t clock, Nanoseconds real, const SessionInfo& session, std::optional<Nanoseconds> next);

 private:
  struct Last {
    Nanoseconds value = 0;
    Nanoseconds real = 0;  // What the machine's clock said then.
    Nanoseconds time = 0;  // And how far the thread had got.
    bool is_made_up = false;
  };

  Last& last_of(clockid_t clock) { return last_[static_cast<std::size_t>(clock) % last_.size()]; }

  std::array<Last, 16> last_;
  Nanoseconds time_ = 0;
  int extras_ = 0;  // In a row.
};

}  // namespace hiptape
