// Reading a trace: the one decoder behind replay and every trace tool.
#pragma once

#include <map>

#include "replay/format/catalog.hpp"
#include "replay/format/chunk.hpp"
#include "replay/trace/allowance.hpp"

namespace hiptape {

struct Entries;

// A trace's index. Traces are untrusted: one that is cut or damaged is read up to there. Safe to share among threads.
class Trace {
 public:
  static constexpr std::size_t kMaxLanes = 1 << 20;
  static constexpr std::size_t kMaxDevices = 64;

  struct Lane : LaneInfo {
    std::size_t number = 0;  // For people: from 1 in each process, threads and callback lanes apart.
    struct Chunk {
      std::uint64_t offset;
      Word first_record;
    };
    std::vector<Chunk> chunks = {};
  };

  // Throws Failure if the file is missing, empty, foreign, of a newer format, damaged before its first entry,
  // or has lost or gained whole chunks.
  explicit Trace(const std::string& path);

  const File& file() const { return file_; }
  const SessionInfo& session() const { return session_; }
  const std::optional<Ending>& ending() const { return ending_; }
  const std::map<ProcessId, ProcessInfo>& processes() const { return processes_; }
  const std::map<LaneId, Lane>& lanes() const { return lanes_; }
  const Names& names() const { return names_; }
  const std::vector<Kernel>& kernels() const { return kernels_; }  // A name recurs here if it had several codes.
  const std::vector<PieceLocation>& pieces() const { return pieces_; }

  bool is_simulated() const { return session_.backend == "mock" || (ending_ && ending_->simulated); }
  bool is_complete() const { return ending_.has_value() && damage_.empty(); }
  // What stopped the reading early, as a message; empty if nothing did. Pieces are checked only when they are read.
  const std::string& damage() const { return damage_; }
  void check_pieces();

  // "thread 2", "callbacks 1", with the process if there are several.
  std::string label(const Lane& lane) const;

  // Replaces `records` with those of one chunk. `loan` stands for their memory. Throws Failure.
  void read_records(const Lane::Chunk& chunk, Words& records, Loan& loan) const;
  Allowance& record_memory() const { return record_memory_; }

 private:
  void check_file_header() const;
  void index_chunk(std::uint64_t offset, const ChunkHeader& header);
  void add(Entries entries, std::uint64_t offset);

  File file_;
  Allowance index_memory_{file_, "index", 128 * kMiB, 64};
  Allowance plain_bytes_{file_, "decompressed records", 256 * kMiB, 4096};
  mutable Allowance record_memory_{file_, "records in memory", 512 * kMiB, 64};
  SessionInfo session_;
  std::optional<Ending> ending_;
  std::map<ProcessId, ProcessInfo> processes_;
  std::map<LaneId, Lane> lanes_;
  Names names_;
  std::vector<Kernel> kernels_;
  std::vector<PieceLocation> pieces_;
  std::string damage_;
};

// Walks one lane, a chunk in memory at a time.
class LaneCursor {
 public:
  LaneCursor(const Trace& trace, const Trace::Lane& lane, Word first_record = 0);

  bool done() const { return place_ == records_.size(); }
  Record record() const { return Record(&records_[place_]); }
  Word index() const { return index_; }
  const Trace::Lane& lane() const { return *lane_; }
  void advance();

 private:
  void load();

  const Trace* trace_;
  const Trace::Lane* lane_;
  std::size_t next_chunk_ = 0;
  Words records_;
  Loan loan_;
  std::size_t place_ = 0;
  Word index_ = 0;
};

// Walks all lanes together, in the order in which their calls began.
class TraceCursor {
 public:
  explicit TraceCursor(const Trace& trace);

  bool done() const { return heap_.empty(); }
  const LaneCursor& current() const { return heap_.front(); }
  void advance();

 private:
  std::vector<LaneCursor> heap_;
};

}  // namespace hiptape
