// The memory that the hiptape process shares with every process of the program.
//
// It is a System V segment: that needs no file, descriptor or /proc, is not subject to file size limits, and goes
// away by itself however the processes end. Only the pages that are used cost anything.
#pragma once

#include <pthread.h>

#include <atomic>

#include "device/api/api.hpp"
#include "replay/format/record.hpp"

namespace hiptape {

// The exit statuses that are hiptape's own.
enum class Verdict : int { none = 0, finding = 123, failure = 125, cannot_run = 126, not_found = 127 };

// A word that one side can sleep on.
class Bell {
 public:
  // Sleeps until the bell is rung or `timeout` has passed, unless `ready()` holds by now.
  template <class Predicate>
  void wait(Nanoseconds timeout, Predicate ready) {
    sleeping_.store(1);
    if (!ready()) sleep(timeout);
    sleeping_.store(0, std::memory_order_relaxed);
  }

  void ring();

 private:
  void sleep(Nanoseconds timeout);

  std::atomic<std::uint32_t> sleeping_;
};

// A queue of words from one thread to one other.
struct Ring {
  static constexpr std::size_t kWords = kMiB / sizeof(Word);

  alignas(64) std::atomic<Word> written;
  std::atomic<bool> writer_closed;
  alignas(64) std::atomic<Word> read;
  std::atomic<bool> reader_closed;
  alignas(64) Bell reader, writer;
  alignas(64) Word words[kWords];
};

// One conversation, which a thread of the program opens and a thread of hiptape's serves.
struct Channel {
  Ring up, down;
};

struct Arena {
  // Away from where Linux puts mappings, which is also where a real runtime put the addresses that replay wants back.
  static constexpr Address kPreferredAddress = 0x2d00'0000'0000;
  static constexpr std::size_t kChannels = 2048;
  static constexpr std::size_t kMaxLanes = 1 << 20;
  static constexpr std::size_t kMaxRules = 256;

  enum class ChannelState : std::uint8_t { free, opening, open, served };

  struct alignas(64) LaneProgress {
    std::atomic<Word> position;      // See position_of.
    std::atomic<Word> required_end;  // One past the last required record that replay has used.
  };

  struct RuleProgress {
    std::atomic<bool> reached;    // A call has come from the site that the rule starts at.
    std::atomic<Word> most_seen;  // The most calls that it has counted on one thread.
    std::atomic<Word> fired;
  };

  // Null, with errno set, if the segment has gone or cannot be attached.
  static Arena* attach(int id);
  // Whoever has attached it can touch a channel only after this. Throws Failure.
  void uncover(std::size_t channel);

  bool launcher_is_alive();

  // Sets the status that hiptape will end with. True for the first to do so, who should say why.
  bool conclude(Verdict new_verdict) {
    Verdict none = Verdict::none;
    return verdict.compare_exchange_strong(none, new_verdict);
  }

  pthread_mutex_t launcher_life;  // Robust, and held by the launcher throughout.
  std::atomic<bool> launcher_died;
  std::atomic<Verdict> verdict;

  std::atomic<bool> simulated;  // A mock has answered.
  std::atomic<bool> hip_loaded;
  std::atomic<bool> misuse_found;  // By --check. Any verdict comes before it.
  std::atomic<bool> left_trace;    // A replay has handed over to the mock.
  std::atomic<bool> unmodelled_named[kApiCount];
  std::atomic<std::uint32_t> process_count, lane_count;
  std::atomic<Word> modelled_answers;  // Queries in a replay that the trace had no answer for.
  alignas(64) std::atomic<Word> skipped_kernels;

  alignas(64) RuleProgress rules[kMaxRules];  // For each --inject rule.

  alignas(64) Bell channel_opened;
  std::atomic<ChannelState> channel_states[kChannels];
  std::atomic<std::uint8_t> channel_users[kChannels];
  pid_t channel_owners[kChannels];
  LaneProgress lanes[kMaxLanes];
  Channel channels[kChannels];
};

// For the program's processes. No exit handlers run: they would go on calling HIP.
void flush_standard_output();
[[noreturn]] void exit_at_once(Verdict verdict);
// hiptape cannot go on. Says why, unless another thread or process has. `arena` may be null.
[[noreturn]] void give_up(Arena* arena, const std::exception& failure);

// The launcher's hold on a new arena. The thread that makes it must outlive the program.
class OwnedArena {
 public:
  OwnedArena();  // Throws Failure.
  OwnedArena(const OwnedArena&) = delete;
  OwnedArena& operator=(const OwnedArena&) = delete;
  ~OwnedArena();

  int id() const { return id_; }
  Arena& operator*() const { return *arena_; }
  Arena* operator->() const { return arena_; }
  bool is_shared() const;  // Whether any other process still has it.

 private:
  int id_;
  Arena* arena_;
};

}  // namespace hiptape
