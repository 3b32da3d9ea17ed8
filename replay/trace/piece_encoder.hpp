#pragma once

#include "replay/format/piece.hpp"

struct ZSTD_CCtx_s;

namespace hiptape {

// Compresses pieces in the form that replay/format/piece.hpp describes.
class PieceEncoder {
 public:
  PieceEncoder();

  // Writes the stored form of `piece` to `target`, and returns its size.
  std::size_t encode(Bytes piece, MutableBytes target);
  static constexpr std::size_t kMaxStoredSize = kPieceSize + 64;

 private:
  std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> context_;
  Buffer planes_;
};

}  // namespace hiptape
