#pragma once

#include <mutex>
#include <unordered_set>

#include "replay/trace/columns.hpp"
#include "replay/trace/entries.hpp"
#include "replay/trace/piece_encoder.hpp"

namespace hiptape {

// Appends chunks to a trace file. Any thread may call it; compression happens outside its lock. Entries are
// written before the records that refer to them. Throws Failure when the disk is full.
class TraceWriter {
 public:
  TraceWriter(File file, const SessionInfo& session);

  // Entries wait for the next chunk of records.
  void add_process(const ProcessInfo& process);
  void add_devices(ProcessId process, Profiles devices);
  void add_lane(const LaneInfo& lane);
  void end_lane(LaneId lane);
  void add_kernel(Kernel kernel);

  void finish(const Ending& ending);

 private:
  friend class LaneWriter;

  void append(Bytes chunk);
  bool is_new(const Digest& piece);
  void write_entries();  // These two need `mutex_`.
  void write(Bytes bytes);

  std::mutex mutex_;
  File file_;
  std::optional<Failure> failure_;  // After one, the file ends there.
  Entries pending_;
  Word chunks_ = 0;
  std::unordered_set<Word> kernels_;
  std::unordered_set<Digest, DigestHash> pieces_;
};

// One lane's way into the trace, for one thread.
class LaneWriter {
 public:
  LaneWriter(TraceWriter& trace, LaneId lane) : trace_(trace), lane_(lane) {}

  void add(const Record& record);
  void add_piece(const Digest& digest, Bytes piece);
  void flush();

 private:
  TraceWriter& trace_;
  LaneId lane_;
  Word records_ = 0;
  Word required_end_ = 0;
  ColumnEncoder columns_;
  std::optional<PieceEncoder> piece_encoder_;
  Buffer piece_chunk_;
};

}  // namespace hiptape
