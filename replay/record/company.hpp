#pragma once

#include <atomic>
#include <ctime>
#include <list>
#include <mutex>
#include <vector>

#include "replay/format/record.hpp"

namespace hiptape {

// A point on a lane. Position 0 is before anything.
struct Mark {
  LaneId lane = 0;
  Word position = 0;
  bool operator==(const Mark&) const = default;
};

// The threads that have given HIP work, and the running callbacks. A look at host-visible memory, for a copy or a
// patch, sees what their own code has written so far. So replay repeats it once each of them has got to its next call,
// and before that call returns.
//
// Others hear of a record only after its last look, or the two orders could form a cycle. It is thread-safe.
class Company {
 public:
  // A lane's place in it. Only that lane's thread calls it.
  class Seat {
   public:
    Seat(Company& company, LaneId lane, const std::atomic<Word>& position, bool is_thread)
        : company_(company), lane_(lane), position_(position), is_thread_(is_thread) {}
    Seat(const Seat&) = delete;
    Seat& operator=(const Seat&) = delete;
    ~Seat() { leave(); }

    bool is_taken() const { return place_.has_value(); }
    void take();
    void leave();

    // For after a look at memory: what follows comes after the others' writes so far.
    void note_others(Words& notes);
    // For after a record's last look. The others' next calls are to follow position `done`.
    void announce_looks(Word done);

    // For a record's end: it announces its looks, and follows those that were announced to it.
    bool has_news() const { return has_news_.load(std::memory_order_relaxed); }
    void exchange_news(Words& notes, Word done);

   private:
    struct Sighting {
      Mark mark;
      Nanoseconds work;  // The thread's processor time.
    };

    Company& company_;
    const LaneId lane_;
    const std::atomic<Word>& position_;
    const bool is_thread_;
    std::atomic<bool> has_news_ = false;
    bool has_looked_ = false;
    std::vector<Sighting> sightings_;  // At the last look.
    // Changed only under the Company's mutex.
    std::optional<std::list<Seat*>::iterator> place_;
    clockid_t work_clock_ = 0;
    std::vector<Mark> announced_;  // The last of each other lane.
    std::size_t ended_seen_ = 0;
  };

 private:
  static constexpr std::size_t kMostNoted = 64;  // Of those that are running, and again of those that have ended.

  std::vector<Seat*> others_than(const Seat& seat) const;

  std::mutex mutex_;
  std::list<Seat*> seats_;
  std::vector<Mark> ended_;  // Threads, which may have written after their last call.
};

}  // namespace hiptape
