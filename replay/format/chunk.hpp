// The frame of a trace file: a file header, then chunks that can each be checked and decoded alone.
#pragma once

#include <array>
#include <vector>

#include "device/support/file.hpp"

namespace hiptape {

inline constexpr std::uint32_t kFormatVersion = 1;
inline constexpr std::uint64_t kMaxChunkSize = 192 * kMiB;  // Stored or decompressed.

struct FileHeader {
  // The line ending shows up a file that was treated as text.
  static constexpr std::array<char, 12> kMagic{'\x89', 'h', 'i', 'p', 't', 'a', 'p', 'e', '\r', '\n', '\x1a', '\n'};
  std::array<char, 12> magic = kMagic;
  std::uint32_t version = kFormatVersion;
};

inline constexpr std::string_view kWhyNoEnding =
    "it was cut short, or the hiptape that recorded it was killed or ran out of disk";

// A reader skips kinds that it does not know.
enum class ChunkKind : std::uint32_t { entries = 1, records = 2, piece = 3 };

struct ChunkHeader {
  ChunkKind kind;
  std::uint32_t stored_size;
  std::uint32_t plain_size;
  std::uint32_t header_check;  // Of this header, taken with a zero here.
  // Lets a reader index the file from headers alone. For a piece, its digest. For records, their lane and count, then
  // the lane's LaneInfo::required_end so far. For entries, how many chunks come before, or 0.
  std::array<Word, 2> key;
  Word payload_check;
};

static_assert(sizeof(FileHeader) == 16 && sizeof(ChunkHeader) == 40);

using Buffer = std::vector<std::byte>;

// Fills in the header for which `chunk` has left room at its front.
void seal_chunk(MutableBytes chunk, ChunkKind kind, std::size_t plain_size, std::array<Word, 2> key);

// These throw Failure if the file is cut or damaged there.
ChunkHeader read_chunk_header(const File& file, std::uint64_t offset);
Bytes read_chunk_payload(const File& file, std::uint64_t offset, const ChunkHeader& header, Buffer& buffer);
[[noreturn]] void throw_damaged(const File& file, std::uint64_t offset);

}  // namespace hiptape
