#pragma once

#include <atomic>

#include "device/support/bytes.hpp"

namespace hiptape {

// Waiting for another thread that may never come: the program's own locks can rule out the recorded order. It lasts
// while other threads are working, however slow the machine, and runs out when they have all been idle for a while.
class Patience {
 public:
  static constexpr Nanoseconds kUsual = kSecond;

  explicit Patience(Nanoseconds idle_limit = kUsual) : idle_limit_(idle_limit) {}

  // Gives the others a moment. False once patience has run out.
  bool pause();
  void renew() { pauses_ = 0; }

 private:
  Nanoseconds idle_limit_;
  int pauses_ = 0;
  Nanoseconds began_ = 0;
  Nanoseconds period_began_ = 0;
  Nanoseconds others_work_ = 0;  // Their processor time when the period began.
  Nanoseconds own_work_ = 0;     // This thread's at its last nap.
};

// A program that rules out the recorded order once tends to do so again, and should not cost a long wait each time.
void lose_patience(std::atomic<Nanoseconds>& idle_limit);

}  // namespace hiptape
