#include "replay/format/chunk.hpp"

#include "device/support/digest.hpp"
#include "device/support/format.hpp"

namespace hiptape {
namespace {

std::uint32_t check_of(ChunkHeader header) {
  header.header_check = 0;
  return static_cast<std::uint32_t>(hash64(bytes_of(header)));
}

[[noreturn]] void throw_cut_short(const File& file) {
  throw Failure("{} is cut short at byte {}", file.path(), file.size());
}

void read_exactly(const File& file, std::uint64_t offset, MutableBytes target) {
  if (!file.read_at(offset, target)) throw_cut_short(file);
}

}  // namespace

void seal_chunk(MutableBytes chunk, ChunkKind kind, std::size_t plain_size, std::array<Word, 2> key) {
  const Bytes payload = chunk.subspan(sizeof(ChunkHeader));
  ChunkHeader header{
      kind,           static_cast<std::uint32_t>(payload.size()), static_cast<std::uint32_t>(plain_size), 0, key,
      hash64(payload)};
  header.header_check = check_of(header);
  store(chunk.data(), header);
}

ChunkHeader read_chunk_header(const File& file, std::uint64_t offset) {
  ChunkHeader header{};
  read_exactly(file, offset, std::as_writable_bytes(std::span(&header, 1)));
  if (header.header_check != check_of(header) || std::max(header.stored_size, header.plain_size) > kMaxChunkSize) {
    throw_damaged(file, offset);
  }
  return header;
}

Bytes read_chunk_payload(const File& file, std::uint64_t offset, const ChunkHeader& header, Buffer& buffer) {
  if (buffer.size() < header.stored_size) {
    if (header.stored_size > file.size()) throw_cut_short(file);
    buffer.resize(header.stored_size);
  }
  const MutableBytes payload = std::span(buffer).first(header.stored_size);
  read_exactly(file, offset + sizeof header, payload);
  if (hash64(payload) != header.payload_check) throw_damaged(file, offset);
  return payload;
}

void throw_damaged(const File& file, std::uint64_t offset) {
  throw Failure("{} is damaged at byte {}", file.path(), offset);
}

}  // namespace hiptape
