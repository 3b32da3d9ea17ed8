#include "replay/trace/trace_writer.hpp"

#include <capnp/message.h>
#include <capnp/serialize.h>
#include <zstd.h>

namespace hiptape {
namespace {

// Decoded, a chunk fits the second-level cache.
constexpr std::size_t kWordsPerChunk = 64 * kKiB;
constexpr int kCompressionLevel = 3;

// `build` fills in the message.
template <class Root, class Builder>
Buffer make_chunk(ChunkKind kind, std::array<Word, 2> key, Builder build) {
  capnp::MallocMessageBuilder message;
  build(message.initRoot<Root>());
  const kj::Array<capnp::word> words = capnp::messageToFlatArray(message);
  const auto plain = words.asBytes();
  if (plain.size() > kMaxChunkSize) throw Failure("one call's data passes the trace format's limit");

  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  Buffer chunk(sizeof(ChunkHeader) + ZSTD_compressBound(plain.size()));
  const std::size_t size =
      ZSTD_compressCCtx(context.get(), &chunk[sizeof(ChunkHeader)], chunk.size() - sizeof(ChunkHeader), plain.begin(),
                        plain.size(), kCompressionLevel);
  if (ZSTD_isError(size) != 0) throw Failure("cannot compress the trace: {}", ZSTD_getErrorName(size));
  chunk.resize(sizeof(ChunkHeader) + size);
  seal_chunk(chunk, kind, plain.size(), key);
  return chunk;
}

}  // namespace

TraceWriter::TraceWriter(File file, const SessionInfo& session) : file_(std::move(file)) {
  pending_.session = session;
  try {
    write(bytes_of(FileHeader{}));
    write_entries();
  } catch (const Failure&) {
    return;  // The next write reports it, so that a disk that is full now is like one that fills up later.
  }
}

void TraceWriter::add_process(const ProcessInfo& process) {
  const std::scoped_lock lock(mutex_);
  pending_.processes.push_back(process);
}

void TraceWriter::add_devices(ProcessId process, Profiles devices) {
  const std::scoped_lock lock(mutex_);
  pending_.devices[process] = std::move(devices);
}

void TraceWriter::add_lane(const LaneInfo& lane) {
  const std::scoped_lock lock(mutex_);
  pending_.lanes.push_back(lane);
}

void TraceWriter::end_lane(LaneId lane) {
  const std::scoped_lock lock(mutex_);
  pending_.ended_lanes.push_back(lane);
}

void TraceWriter::add_kernel(Kernel kernel) {
  const std::scoped_lock lock(mutex_);
  if (kernels_.insert(kernel.identity ^ kernel.code_digest).second) pending_.kernels.push_back(std::move(kernel));
}

void TraceWriter::finish(const Ending& ending) {
  const std::scoped_lock lock(mutex_);
  pending_.ending = ending;
  write_entries();
}

void TraceWriter::append(Bytes chunk) {
  const std::scoped_lock lock(mutex_);
  write_entries();
  write(chunk);
  ++chunks_;
}

bool TraceWriter::is_new(const Digest& piece) {
  const std::scoped_lock lock(mutex_);
  return pieces_.insert(piece).second;
}

void TraceWriter::write_entries() {
  if (pending_.empty()) return;
  write(make_chunk<schema::Entries>(ChunkKind::entries, {chunks_, 0}, [&](auto root) { encode(pending_, root); }));
  ++chunks_;
  pending_ = {};
}

void TraceWriter::write(Bytes bytes) {
  if (failure_) throw Failure(*failure_);
  try {
    file_.write(bytes);
  } catch (const Failure& failure) {
    failure_ = failure;
    throw;
  }
}

void LaneWriter::add(const Record& record) {
  columns_.add(record);
  ++records_;
  if (record.is_required()) required_end_ = records_;
  if (columns_.words() >= kWordsPerChunk) flush();
}

void LaneWriter::add_piece(const Digest& digest, Bytes piece) {
  if (!trace_.is_new(digest)) return;
  if (!piece_encoder_) piece_encoder_.emplace();
  piece_chunk_.resize(sizeof(ChunkHeader) + PieceEncoder::kMaxStoredSize);
  const std::size_t size = piece_encoder_->encode(piece, std::span(piece_chunk_).subspan(sizeof(ChunkHeader)));
  const MutableBytes chunk = std::span(piece_chunk_).first(sizeof(ChunkHeader) + size);
  seal_chunk(chunk, ChunkKind::piece, piece.size(), {digest.low, digest.high});
  trace_.append(chunk);
}

void LaneWriter::flush() {
  if (columns_.records() == 0) return;
  const std::array<Word, 2> key{lane_ | columns_.records() << 32, required_end_};
  trace_.append(make_chunk<schema::Records>(ChunkKind::records, key, [&](auto root) { columns_.flush(root); }));
}

}  // namespace hiptape
