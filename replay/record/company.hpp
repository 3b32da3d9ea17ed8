#pragma once

#include <atomic>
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

// The lanes for which the program's own code may be running. A patch may hold what that code has written so far, so
// replay applies it once each of them has got to its next call, and before that call returns.
//
// Every such order names something that had happened when it was noted, so none can form a cycle. It is thread-safe.
class Company {
 public:
  // A lane belongs to the company for as long as it has one. Only the lane's thread calls it.
  class Seat {
   public:
    Seat(Company& company, LaneId lane, const std::atomic<Word>& position, bool is_thread);
    Seat(const Seat&) = delete;
    Seat& operator=(const Seat&) = delete;
    ~Seat();

    // For after a look at memory: what follows comes after the others' writes so far.
    void note_others(Words& notes);
    void note_others_for_patch(Words& notes);

    // For the end of a record, which is at position `done`: it tells the others of its patches, and follows theirs.
    bool has_news() const { return has_news_.load(std::memory_order_relaxed); }
    void exchange_news(Words& notes, Word done);

   private:
    Mark next_pause() const;

    Company& company_;
    const LaneId lane_;
    const std::atomic<Word>& position_;
    const bool is_thread_;
    std::atomic<bool> has_news_ = false;
    bool has_patched_ = false;
    std::vector<Mark> last_noted_;  // For a patch of the current record.
    // Guarded by the Company's mutex.
    std::list<Seat*>::iterator place_;
    std::vector<Mark> patches_;  // The last of each other lane.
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
