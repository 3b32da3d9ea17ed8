// Pieces: downloaded bytes, cut up so that repeats are stored once.
//
// A stored piece is a stride, then that many planes. Plane i holds bytes i, i + stride and so on, so that the
// exponents of floating-point data compress apart from their noisy mantissas. Each plane is its stored size, then a
// zstd frame, or the bytes themselves if that size is the plane's own.
#pragma once

#include <memory>

#include "replay/format/chunk.hpp"

struct ZSTD_DCtx_s;

namespace hiptape {

inline constexpr std::size_t kPieceSize = 256 * kKiB;
inline constexpr std::size_t kMaxInlineData = kKiB;  // Less than this stays in its record.

using PieceStride = std::uint32_t;
using PlaneSize = std::uint32_t;

// The program's process reads pieces straight from the file, into the program's own buffers.
class PieceReader {
 public:
  PieceReader();

  // Decodes the piece chunk at `offset`, which must be exactly as large as `target`. Throws Failure.
  void read(const File& file, std::uint64_t offset, MutableBytes target);

 private:
  std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> context_;
  Buffer stored_, planes_;
};

}  // namespace hiptape
