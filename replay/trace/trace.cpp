#include "replay/trace/trace.hpp"

#include <fcntl.h>
#include <zstd.h>

#include <algorithm>

#include "replay/format/piece.hpp"
#include "replay/trace/columns.hpp"
#include "replay/trace/entries.hpp"

// After kj_comparisons.hpp.
#include <capnp/serialize.h>

namespace hiptape {
namespace {

// Calls use(root) with the chunk's message.
template <class Root, class User>
void read_message(const File& file, std::uint64_t offset, const ChunkHeader& header, User use) {
  Buffer buffer;
  const Bytes stored = read_chunk_payload(file, offset, header, buffer);
  auto words = kj::heapArray<capnp::word>(header.plain_size / sizeof(capnp::word));
  if (ZSTD_decompress(words.begin(), words.asBytes().size(), stored.data(), stored.size()) != header.plain_size) {
    throw_damaged(file, offset);
  }
  try {
    // An honest message is read about once. The limit stops one whose pointers lead to the same place over and over.
    capnp::FlatArrayMessageReader message(words, {.traversalLimitInWords = 4 * words.size(), .nestingLimit = 8});
    use(message.getRoot<Root>());
  } catch (const kj::Exception&) {
    throw_damaged(file, offset);
  }
}

bool starts_later(const LaneCursor& a, const LaneCursor& b) {
  return std::pair(a.record().start(), a.lane().id) > std::pair(b.record().start(), b.lane().id);
}

}  // namespace

Trace::Trace(const std::string& path) : file_(path, O_RDONLY | O_NONBLOCK) {
  check_file_header();
  const std::uint64_t size = file_.size();
  bool has_gap = false;  // Then nothing says how far the file can be trusted.
  try {
    for (std::uint64_t offset = sizeof(FileHeader), number = 0; offset < size || session_.backend.empty(); ++number) {
      const ChunkHeader header = read_chunk_header(file_, offset);
      if (ending_) throw_damaged(file_, offset);
      has_gap = header.kind == ChunkKind::entries && header.key[0] != 0 && header.key[0] != number;
      if (has_gap) throw Failure("{} is damaged: a part before byte {} is missing or repeated", file_.path(), offset);
      index_chunk(offset, header);
      offset += sizeof header + header.stored_size;
    }
  } catch (const Failure& failure) {
    if (session_.backend.empty() || has_gap) throw;
    damage_ = failure.what();
  }
  std::map<std::pair<ProcessId, bool>, std::size_t> counts;
  for (auto& [id, lane] : lanes_) lane.number = ++counts[{lane.process, lane.is_callbacks}];
}

void Trace::check_file_header() const {
  FileHeader header{{}, 0};
  const bool whole = file_.read_at(0, std::as_writable_bytes(std::span(&header, 1)));
  const std::string_view start(header.magic.data(), header.magic.size());
  if (file_.size() == 0) throw Failure("{} is empty", file_.path());
  if (start.starts_with("version http")) throw Failure("{} is a Git LFS pointer, not the trace itself", file_.path());
  if (!start.starts_with(std::string_view(FileHeader::kMagic.data(), 8))) {
    throw Failure("{} is not a hiptape trace", file_.path());
  }
  if (!whole) throw Failure("{} is cut short at byte {}", file_.path(), file_.size());
  if (header.magic != FileHeader::kMagic || header.version == 0) {
    throw Failure("{} is damaged; were its line endings converted?", file_.path());
  }
  if (header.version > kFormatVersion) {
    throw Failure("{} has trace format {}, and this hiptape reads up to {}: use a newer one", file_.path(),
                  header.version, kFormatVersion);
  }
}

void Trace::index_chunk(std::uint64_t offset, const ChunkHeader& header) {
  if (header.kind == ChunkKind::entries) {
    index_memory_.spend(4 * Word{header.plain_size});  // Its texts may be read that often.
    return read_message<schema::Entries>(file_, offset, header,
                                         [&](auto root) { add(decode(root, index_memory_), offset); });
  }
  Buffer buffer;
  if (header.kind != ChunkKind::piece || !fits(offset + sizeof header, header.stored_size, file_.size())) {
    read_chunk_payload(file_, offset, header, buffer);
  }
  if (header.kind == ChunkKind::piece) pieces_.push_back({{header.key[0], header.key[1]}, offset});
  if (header.kind != ChunkKind::records) return;
  plain_bytes_.spend(header.plain_size);
  const auto found = lanes_.find(static_cast<LaneId>(header.key[0]));
  const Word count = header.key[0] >> 32;
  if (found == lanes_.end() || count == 0 || header.key[1] > found->second.records + count)
    throw_damaged(file_, offset);
  Lane& lane = found->second;
  lane.chunks.push_back({offset, lane.records});
  lane.records += count;
  lane.required_end = header.key[1];
}

void Trace::add(Entries entries, std::uint64_t offset) {
  if (entries.session) session_ = std::move(*entries.session);
  for (ProcessInfo& process : entries.processes) processes_[process.id] = std::move(process);
  for (auto& [process, devices] : entries.devices) {
    if (!processes_.contains(process) || devices.size() > kMaxDevices) throw_damaged(file_, offset);
    processes_[process].devices = std::move(devices);
  }
  for (const LaneInfo& lane : entries.lanes) {
    if (lane.id >= kMaxLanes || !processes_.contains(lane.process)) throw_damaged(file_, offset);
    lanes_.emplace(lane.id, Lane{lane});
  }
  for (const LaneId lane : entries.ended_lanes) {
    if (lanes_.contains(lane)) lanes_.at(lane).ended = true;
  }
  for (Kernel& kernel : entries.kernels) {
    names_.emplace(kernel.identity, kernel);
    kernels_.push_back(std::move(kernel));
  }
  if (entries.ending) ending_ = entries.ending;
}

void Trace::check_pieces() try {
  Buffer buffer;
  for (const PieceLocation& piece : pieces_) {
    read_chunk_payload(file_, piece.offset, read_chunk_header(file_, piece.offset), buffer);
  }
} catch (const Failure& failure) {
  damage_ = failure.what();
}

std::string Trace::label(const Lane& lane) const {
  const std::string label = formatted("{} {}", lane.is_callbacks ? "callbacks" : "thread", lane.number);
  return processes_.size() > 1 ? formatted("process {} {}", lane.process, label) : label;
}

void Trace::read_records(const Lane::Chunk& chunk, Words& records, Loan& loan) const {
  const ChunkHeader header = read_chunk_header(file_, chunk.offset);
  Loan for_decoding;
  for_decoding.raise_to(record_memory_,
                        header.plain_size + std::min(4 * Word{header.plain_size}, Record::kMaxWords * sizeof(Word)));
  records.truncate(0);
  read_message<schema::Records>(file_, chunk.offset, header, [&](auto root) {
    if (decode_columns(root, header.key[0] >> 32, records)) {
      for_decoding = {};
      return loan.raise_to(record_memory_, records.span().size_bytes());
    }
    for (const auto series : root.getSeries()) {
      if (find_api(Record::api_in(series.getHead())) != nullptr) continue;
      throw Failure("{} holds a call that this hiptape does not know; hiptape {} wrote it", file_.path(),
                    session_.tool_version);
    }
    throw_damaged(file_, chunk.offset);
  });
}

LaneCursor::LaneCursor(const Trace& trace, const Trace::Lane& lane, Word first_record) : trace_(&trace), lane_(&lane) {
  const auto after = std::ranges::upper_bound(lane.chunks, first_record, {}, &Trace::Lane::Chunk::first_record);
  if (after == lane.chunks.begin()) return;
  next_chunk_ = static_cast<std::size_t>(after - lane.chunks.begin()) - 1;
  index_ = lane.chunks[next_chunk_].first_record;
  load();
  while (!done() && index_ < first_record) advance();
}

void LaneCursor::advance() {
  place_ += record().size();
  ++index_;
  if (done()) load();
}

void LaneCursor::load() {
  if (next_chunk_ == lane_->chunks.size()) return;
  records_.truncate(place_ = 0);
  trace_->read_records(lane_->chunks[next_chunk_++], records_, loan_);
}

TraceCursor::TraceCursor(const Trace& trace) {
  for (const auto& [id, lane] : trace.lanes()) {
    if (lane.records > 0) heap_.emplace_back(trace, lane);
  }
  std::ranges::make_heap(heap_, starts_later);
}

void TraceCursor::advance() {
  std::ranges::pop_heap(heap_, starts_later);
  heap_.back().advance();
  if (heap_.back().done()) return heap_.pop_back();
  std::ranges::push_heap(heap_, starts_later);
}

}  // namespace hiptape
