#pragma once

#include "replay/link/connection.hpp"
#include "replay/trace/trace_writer.hpp"

namespace hiptape {

// The hiptape process's half of recording: it turns what the program's threads send into the trace.
class Collector {
 public:
  Collector(TraceWriter& trace, Nanoseconds monotonic_start);

  // Serves one channel to its end. Called on many threads at once.
  void serve(Connection& connection);

  // Whether any HIP call has come, as against clock readings.
  bool has_calls() const { return has_calls_; }

 private:
  // A reading of the processor's time-stamp counter, and the time then.
  struct Anchor {
    Word timestamp;
    Nanoseconds time;
    static Anchor now();
  };
  class Clock;

  void serve_lane(Connection& connection, WordReader opening);

  TraceWriter& trace_;
  Nanoseconds monotonic_start_;
  Anchor origin_ = Anchor::now();
  std::atomic<bool> has_calls_ = false;
};

}  // namespace hiptape
