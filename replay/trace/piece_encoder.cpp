#include "replay/trace/piece_encoder.hpp"

#include <zstd.h>

#include <algorithm>

namespace hiptape {
namespace {

constexpr std::size_t kSampleSize = 4 * kKiB;

template <std::size_t Stride>
void separate(Bytes piece, std::byte* __restrict planes) {
  const std::size_t count = piece.size() / Stride;
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t plane = 0; plane < Stride; ++plane) planes[plane * count + i] = piece[i * Stride + plane];
  }
}

}  // namespace

PieceEncoder::PieceEncoder() : context_(ZSTD_createCCtx(), ZSTD_freeCCtx), planes_(kPieceSize) {}

std::size_t PieceEncoder::encode(Bytes piece, MutableBytes target) {
  // The stride that does best on a sample from the middle.
  const Bytes middle = piece.subspan(round_down(piece.size() / 2, 8));
  const Bytes sample = middle.first(round_down(std::min(middle.size(), kSampleSize), 8));
  const auto cost = [&](PieceStride stride) {
    return piece.size() % stride == 0 ? encode(sample, stride, target) : SIZE_MAX;
  };
  PieceStride best = 1;
  std::size_t best_cost = cost(1);
  for (const PieceStride stride : {2U, 4U, 8U}) {
    if (const std::size_t size = cost(stride); size < best_cost) {
      best = stride;
      best_cost = size;
    }
  }
  return encode(piece, best, target);
}

std::size_t PieceEncoder::encode(Bytes piece, PieceStride stride, MutableBytes target) {
  if (stride == 2) separate<2>(piece, planes_.data());
  if (stride == 4) separate<4>(piece, planes_.data());
  if (stride == 8) separate<8>(piece, planes_.data());
  const std::byte* planes = stride == 1 ? piece.data() : planes_.data();
  const std::size_t plane_size = piece.size() / stride;

  store(target.data(), stride);
  std::size_t used = sizeof stride;
  for (std::size_t i = 0; i < stride; ++i) {
    const std::byte* plane = planes + i * plane_size;
    std::byte* stored = &target[used + sizeof(PlaneSize)];
    // With too little room zstd gives up, and the plane is stored as it is.
    std::size_t size = ZSTD_compressCCtx(context_.get(), stored, plane_size, plane, plane_size, 1);
    if (ZSTD_isError(size) != 0 || size == plane_size) {
      size = plane_size;
      std::copy_n(plane, size, stored);
    }
    store(&target[used], static_cast<PlaneSize>(size));
    used += sizeof(PlaneSize) + size;
  }
  return used;
}

}  // namespace hiptape
