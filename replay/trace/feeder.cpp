#include "replay/trace/feeder.hpp"

namespace hiptape {

const ProcessInfo* Feeder::claim(const ProcessIdentity& identity) {
  // A program may have been renamed, or given other arguments, so none of these has to agree. The earliest wins a tie.
  const auto likeness = [&](const ProcessIdentity& recorded) {
    return std::tuple(recorded.fork_number == identity.fork_number, recorded.rank == identity.rank,
                      recorded.arguments_digest == identity.arguments_digest, recorded.program == identity.program);
  };
  const std::scoped_lock lock(mutex_);
  const ProcessInfo* best = nullptr;
  for (const auto& [id, process] : trace_.processes()) {
    if (claimed_.contains(id) || process.identity.parent != identity.parent) continue;
    if (best == nullptr || likeness(process.identity) > likeness(best->identity)) best = &process;
  }
  if (best != nullptr) claimed_.insert(best->id);
  return best;
}

void Feeder::claim_process(Connection& connection, const ProcessIdentity& identity) {
  Directory directory;
  directory.session = trace_.session();
  if (trace_.is_complete()) directory.ending = trace_.ending();
  directory.damage = trace_.damage();
  directory.kernels = trace_.kernels();
  directory.pieces = trace_.pieces();
  if (const ProcessInfo* process = claim(identity)) {
    const int recorded_abi = major_of(process->identity.hip_version);
    if (recorded_abi != major_of(identity.hip_version)) {
      throw Failure("{} was recorded with HIP {}, and the program now uses HIP {}: record it afresh",
                    trace_.file().path(), recorded_abi, major_of(identity.hip_version));
    }
    directory.process = process->id;
    directory.devices = process->devices.value_or(Profiles());
    for (const auto& [id, lane] : trace_.lanes()) {
      if (lane.process == process->id) directory.lanes.push_back(lane);
    }
  }
  // A process that never started HIP in the recording can still ask about the devices.
  for (const auto& [id, process] : trace_.processes()) {
    if (directory.devices.empty() && process.devices) directory.devices = *process.devices;
  }
  connection.send_now(Topic::reply, message_of(directory).span());
}

// Each message says whether it is the last, then holds whole records.
void Feeder::send_lane(Connection& connection, LaneId id) const {
  constexpr std::size_t kWordsAtOnce = 8 * kKiB;
  const Trace::Lane& lane = trace_.lanes().at(id);
  Words records;
  Loan loan;
  std::size_t longest = kWordsAtOnce;
  for (const Trace::Lane::Chunk& chunk : lane.chunks) {
    trace_.read_records(chunk, records, loan);
    for (std::size_t start = 0, end = 0; start < records.size(); start = end) {
      while (end < records.size() && end - start < kWordsAtOnce) end += Record::size_in(records[end]);
      // The player keeps room for the longest message that a lane has had.
      const std::size_t longest_before = std::exchange(longest, std::max(longest, end - start));
      trace_.record_memory().spend((longest - longest_before) * sizeof(Word));
      const Word is_last = &chunk == &lane.chunks.back() && end == records.size() ? 1 : 0;
      connection.send_slowly(Topic::reply, {{is_last}}, std::as_bytes(records.span(start).first(end - start)));
    }
    connection.wake_peer();
    if (connection.peer_has_gone()) return;
  }
}

}  // namespace hiptape
