#include "replay/trace/piece_encoder.hpp"

#define ZSTD_STATIC_LINKING_ONLY
#include <zstd.h>

#include <algorithm>
#include <cmath>

namespace hiptape {
namespace {

constexpr std::size_t kSampleSize = 4 * kKiB;
constexpr double kNoiseBits = 7.3;  // A sample of random bytes shows about 7.6 bits each.

template <std::size_t Stride>
[[gnu::always_inline]] inline void separate(Bytes piece, std::byte* __restrict planes) {
  const std::size_t count = piece.size() / Stride;
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t plane = 0; plane < Stride; ++plane) planes[plane * count + i] = piece[i * Stride + plane];
  }
}

[[gnu::target_clones("avx2", "default")]] void separate(Bytes piece, PieceStride stride, std::byte* planes) {
  if (stride == 2) separate<2>(piece, planes);
  if (stride == 4) separate<4>(piece, planes);
  if (stride == 8) separate<8>(piece, planes);
}

// The entropy of the bytes at each place in a word.
std::array<double, 8> bits_per_byte(Bytes sample) {
  std::array<std::array<std::uint16_t, 256>, 8> counts{};
  for (std::size_t i = 0; i < sample.size(); ++i) ++counts[i % 8][std::to_integer<std::size_t>(sample[i])];
  static const auto weights = [] {
    std::array<float, kSampleSize / 8 + 1> table{};
    for (std::size_t n = 1; n < table.size(); ++n) table[n] = static_cast<float>(n) * std::log2(static_cast<float>(n));
    return table;
  }();
  const std::size_t total = std::max<std::size_t>(sample.size() / 8, 1);
  std::array<double, 8> bits{};
  for (std::size_t place = 0; place < bits.size(); ++place) {
    float sum = weights[total];
    for (const std::uint16_t count : counts[place]) sum -= weights[count];
    bits[place] = sum / static_cast<float>(total);
  }
  return bits;
}

// The shortest stride with which the entropies repeat.
PieceStride period_of(const std::array<double, 8>& bits) {
  constexpr double kAlike = 0.5;
  PieceStride stride = 8;
  for (; stride > 1; stride /= 2) {
    for (std::size_t i = 0; i < stride / 2; ++i) {
      if (std::abs(bits[i] - bits[i + stride / 2]) > kAlike) return stride;
    }
  }
  return stride;
}

}  // namespace

PieceEncoder::PieceEncoder() : context_(ZSTD_createCCtx(), ZSTD_freeCCtx), planes_(kPieceSize) {
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_literalCompressionMode, ZSTD_ps_enable);
}

std::size_t PieceEncoder::encode(Bytes piece, MutableBytes target) {
  const std::size_t sample_size = round_down(std::min(piece.size(), kSampleSize), 8);
  const Bytes sample = piece.subspan(round_down((piece.size() - sample_size) / 2, 8), sample_size);
  const std::array<double, 8> bits = bits_per_byte(sample);
  const PieceStride period = period_of(bits);
  const PieceStride stride = piece.size() % period == 0 ? period : 1;
  // Where mantissas are noise, exponents do not repeat either, and looking for repeats is nearly all of zstd's work.
  // Its fastest levels still find long ones.
  constexpr int kSparseSearch = -200;
  const bool is_noisy = std::ranges::max(bits) > kNoiseBits;
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, is_noisy ? kSparseSearch : 1);

  separate(piece, stride, planes_.data());
  const std::byte* planes = stride == 1 ? piece.data() : planes_.data();
  const std::size_t plane_size = piece.size() / stride;
  store(target.data(), stride);
  std::size_t used = sizeof stride;
  for (std::size_t i = 0; i < stride; ++i) {
    const std::byte* plane = planes + i * plane_size;
    std::byte* stored = &target[used + sizeof(PlaneSize)];
    // With too little room zstd gives up, and the plane is stored as it is.
    std::size_t size = ZSTD_compress2(context_.get(), stored, plane_size, plane, plane_size);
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
