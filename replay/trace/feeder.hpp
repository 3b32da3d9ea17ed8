#pragma once

#include <mutex>
#include <set>

#include "replay/link/connection.hpp"
#include "replay/trace/trace.hpp"

namespace hiptape {

// The hiptape process's half of replay: it decodes the trace for the program's processes.
class Feeder {
 public:
  explicit Feeder(const Trace& trace) : trace_(trace) {}

  // Pairs a process with the recorded one that is most like it, and sends that one's Directory.
  void claim_process(Connection& connection, const ProcessIdentity& identity);

  // Sends a lane's records, as fast as the program takes them.
  void send_lane(Connection& connection, LaneId id) const;

 private:
  const ProcessInfo* claim(const ProcessIdentity& identity);

  const Trace& trace_;
  std::mutex mutex_;
  std::set<ProcessId> claimed_;
};

}  // namespace hiptape
