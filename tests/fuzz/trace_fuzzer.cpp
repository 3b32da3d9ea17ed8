// The trace reader, the piece decoder, and the printer and ledger that interpret records. Inputs are ordinary traces,
// so hiptape can read what this finds.
#include <sys/mman.h>
#include <unistd.h>
#include <zstd.h>

#include <random>

#include "replay/format/piece.hpp"
#include "replay/format/print.hpp"
#include "replay/trace/trace.hpp"
#include "src/cli/ledger.hpp"

using namespace hiptape;

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

namespace {

constexpr std::size_t kMaxRecordsPrinted = 2000;

void mutate(Buffer& bytes, std::size_t growth) {
  const std::size_t size = bytes.size();
  bytes.resize(size + growth);
  if (!bytes.empty()) bytes.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(bytes.data()), size, bytes.size()));
}

// Changes the chunk behind its compression and its checksums.
Buffer forge(Bytes chunk, std::minstd_rand& random) {
  auto header = load<ChunkHeader>(chunk.data());
  const Bytes stored = chunk.subspan(sizeof header);
  Buffer payload(stored.begin(), stored.end());
  if (random() % 8 == 0) {
    header.key.at(random() % 2) ^= Word{1} << random() % 64;
  } else if (header.kind == ChunkKind::piece) {
    mutate(payload, 8);
  } else {
    Buffer plain(std::min<std::size_t>(header.plain_size, kMiB));
    ZSTD_decompress(plain.data(), plain.size(), stored.data(), stored.size());
    const std::size_t size = plain.size();
    mutate(plain, 0);
    plain.resize(size);
    header.plain_size = static_cast<std::uint32_t>(size);
    payload.resize(ZSTD_compressBound(size));
    payload.resize(ZSTD_compress(payload.data(), payload.size(), plain.data(), size, 1));
  }
  payload.insert(payload.begin(), sizeof header, std::byte{0});
  seal_chunk(payload, header.kind, header.plain_size, header.key);
  return payload;
}

std::vector<Bytes> chunks_of(Bytes trace) {
  std::vector<Bytes> chunks;
  for (std::size_t at = sizeof(FileHeader); fits(at, sizeof(ChunkHeader), trace.size()); at += chunks.back().size()) {
    const std::size_t size = sizeof(ChunkHeader) + load<ChunkHeader>(&trace[at]).stored_size;
    if (!fits(at, size, trace.size())) break;
    chunks.push_back(trace.subspan(at, size));
  }
  return chunks;
}

void read_pieces(const Trace& trace) {
  static PieceReader reader;
  for (const PieceLocation& piece : trace.pieces()) {
    Buffer target(std::clamp<std::size_t>(read_chunk_header(trace.file(), piece.offset).plain_size, 1, kPieceSize));
    reader.read(trace.file(), piece.offset, target);
  }
}

}  // namespace

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed) {
  std::minstd_rand random(seed);
  const Bytes trace = std::as_bytes(std::span(data, size));
  const std::vector<Bytes> chunks = chunks_of(trace);
  if (chunks.empty() || random() % 16 == 0) return LLVMFuzzerMutate(data, size, room);
  const Bytes chunk = chunks[random() % chunks.size()];
  Buffer tail = forge(chunk, random);
  tail.insert(tail.end(), chunk.end(), trace.end());
  const auto offset = static_cast<std::size_t>(chunk.data() - trace.data());
  if (!fits(offset, tail.size(), room)) return size;
  std::memcpy(data + offset, tail.data(), tail.size());
  return offset + tail.size();
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  static const int file = memfd_create("trace", 0);
  if (ftruncate(file, 0) != 0 || std::cmp_not_equal(pwrite(file, data, size, 0), size)) std::abort();
  const Trace trace(formatted("/proc/self/fd/{}", file));
  cli::Ledger ledger;
  const Printer printer(trace.names(), ledger.style());
  std::size_t printed = 0;
  for (TraceCursor cursor(trace); !cursor.done() && ++printed < kMaxRecordsPrinted; cursor.advance()) {
    ledger.follow(cursor.current());
    printer.line(cursor.current().record());
  }
  read_pieces(trace);
  return 0;
} catch (const Failure&) {
  return 0;
}
