#include "replay/format/piece.hpp"

#include <zstd.h>

#include <algorithm>
#include <bit>

namespace hiptape {
namespace {

template <std::size_t Stride>
[[gnu::always_inline]] inline void interleave(const std::byte* const* planes, MutableBytes target) {
  std::array<const std::byte*, Stride> from{};
  std::copy_n(planes, Stride, from.begin());
  std::byte* __restrict to = target.data();
  for (std::size_t i = 0, count = target.size() / Stride; i < count; ++i) {
    for (std::size_t plane = 0; plane < Stride; ++plane) to[i * Stride + plane] = from[plane][i];
  }
}

[[gnu::target_clones("avx2", "default")]] void interleave(const std::byte* const* planes, PieceStride stride,
                                                          MutableBytes target) {
  if (stride == 2) return interleave<2>(planes, target);
  if (stride == 4) return interleave<4>(planes, target);
  if (stride == 8) return interleave<8>(planes, target);
  if (planes[0] != target.data()) std::memcpy(target.data(), planes[0], target.size());
}

}  // namespace

PieceReader::PieceReader() : context_(ZSTD_createDCtx(), ZSTD_freeDCtx), planes_(kPieceSize) {}

void PieceReader::read(const File& file, std::uint64_t offset, MutableBytes target) {
  const ChunkHeader header = read_chunk_header(file, offset);
  if (header.kind != ChunkKind::piece || header.plain_size != target.size() || target.size() > kPieceSize) {
    throw_damaged(file, offset);
  }
  Bytes rest = read_chunk_payload(file, offset, header, stored_);
  const auto take = [&](std::size_t size) {
    if (size > rest.size()) throw_damaged(file, offset);
    return std::exchange(rest, rest.subspan(size)).first(size);
  };
  const auto stride = load<PieceStride>(take(sizeof(PieceStride)).data());
  if (!std::has_single_bit(stride) || stride > 8 || target.size() % stride != 0) throw_damaged(file, offset);

  const std::size_t plane_size = target.size() / stride;
  const std::byte* planes[8];
  for (std::size_t i = 0; i < stride; ++i) {
    const Bytes stored = take(load<PlaneSize>(take(sizeof(PlaneSize)).data()));
    planes[i] = stored.data();
    if (stored.size() == plane_size) continue;
    std::byte* plane = stride == 1 ? target.data() : &planes_[i * plane_size];
    if (ZSTD_decompressDCtx(context_.get(), plane, plane_size, stored.data(), stored.size()) != plane_size) {
      throw_damaged(file, offset);
    }
    planes[i] = plane;
  }
  interleave(planes, stride, target);
}

}  // namespace hiptape
