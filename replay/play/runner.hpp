#pragma once

#include <pthread.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <mutex>

#include "device/support/bytes.hpp"

namespace hiptape {

// A thread of the replay, as others see it while they wait for it.
class Runner {
 public:
  enum class Place { hiptape, program, stuck, gone };  // It is stuck while it finds no record for its call.

  // Says where the thread is for one scope.
  class Stay {
   public:
    Stay(Runner& runner, Place during, Place after) : runner_(runner), after_(after) { runner_.move_to(during); }
    Stay(const Stay&) = delete;
    Stay& operator=(const Stay&) = delete;
    ~Stay() { runner_.move_to(after_); }

   private:
    Runner& runner_;
    Place after_;
  };

  enum class Outlook {
    in_hiptape,  // It goes on unless it is waiting for another.
    on_its_way,
    blocked,  // Perhaps by the very thread that asks.
    hopeless,
  };

  Runner() { pthread_getcpuclockid(pthread_self(), &work_clock_); }  // On the thread itself.

  void move_to(Place place) { place_.store(place, std::memory_order_release); }
  bool has_gone() const { return place_ == Place::gone; }

  // Whether it will get on from a position within `allowance`. Unless it `is_behind` the recording, only work counts:
  // if it sleeps or waits, it is taken to be blocked.
  Outlook outlook(Word position, Nanoseconds allowance, bool is_behind);

 private:
  enum Delay : std::size_t { kWorkingAhead, kLagging, kWaitingForAThread, kDelays };

  // Its time at one position, since the first wait for it there.
  struct Leg {
    Word position = 0;
    Nanoseconds last_work = 0, last_seen = 0;
    std::array<Nanoseconds, kDelays> spent{};
    bool was_given_up = false;
  };

  const pid_t thread_ = gettid();
  clockid_t work_clock_ = 0;
  std::atomic<Place> place_ = Place::hiptape;
  std::mutex mutex_;
  Leg leg_;
  std::array<int, kDelays> give_ups_{};  // Each halves the allowance, since what has happened once will happen again.
};

}  // namespace hiptape
