// Words of memory that streams write and wait for.
#pragma once

#include <deque>
#include <list>

#include "device/api/graph_abi.hpp"
#include "device/runtime/runtime.hpp"

namespace hiptape {

struct ValueWrite {
  Place to;
  std::uint32_t size;  // 4 or 8.
  Word value;
};

struct ValueWait {
  Place at;
  std::uint32_t size;
  Comparison comparison;
  Word value, mask;

  bool is_met_by(Word found) const;
  bool is_seen_unmet() const;  // By what the memory holds now. False if the host cannot look.
};

// Tells observers of the order that a write and the wait for it put between two streams.
class Signals {
 public:
  Error write(Caller& caller, Stream& stream, const ValueWrite& write);
  Error wait(Caller& caller, Stream& stream, const ValueWait& wait);

 private:
  static constexpr std::size_t kHistory = 64;

  struct Written {
    Word value;
    std::uint64_t wait_count;  // The Runtime's, at the time.
    Event gate;                // No engine knows it.
  };

  struct Waiter {
    ValueWait wait;
    Event gate;
  };

  struct Signal {
    std::uint64_t allocation = 0;  // Its serial.
    std::deque<Written> writes;
    std::list<Waiter> waiters;  // Those that no write has met yet.
  };

  Signal& signal_at(Caller& caller, const Place& place);

  std::unordered_map<Address, Signal> signals_;
};

// Fails unless the operation is valid. It is then enqueued on `stream`, if one is given.
Error perform(Caller& caller, Stream* stream, const MemoryOperation& operation, Word mask = UINT64_MAX);

// The checks of a batch.
Error check_batch(Caller& caller, const MemoryOperation* operations, std::uint32_t count, std::uint32_t flags);

}  // namespace hiptape
