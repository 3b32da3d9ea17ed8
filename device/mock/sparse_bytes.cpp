#include "device/mock/sparse_bytes.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace hiptape {
namespace {

// The pattern as it reads from `distance` bytes further on.
std::uint32_t advanced(std::uint32_t pattern, std::uint64_t distance) {
  return std::rotr(pattern, static_cast<int>(distance % 4) * 8);
}

}  // namespace

void fill_with_pattern(MutableBytes target, std::uint32_t pattern) {
  if (advanced(pattern, 1) == pattern) {
    std::ranges::fill(target, static_cast<std::byte>(pattern));
    return;
  }
  const std::size_t whole = round_down(target.size(), sizeof pattern);
  for (std::size_t i = 0; i < whole; i += sizeof pattern) store(&target[i], pattern);
  std::memcpy(target.data() + whole, &pattern, target.size() - whole);
}

template <class Visitor>
void SparseBytes::for_each_block(std::uint64_t offset, std::uint64_t size, Visitor visit) {
  for (std::uint64_t done = 0; done < size;) {
    const std::uint64_t inside = (offset + done) % kBlockSize;
    const std::uint64_t step = std::min(size - done, kBlockSize - inside);
    visit((offset + done) / kBlockSize, inside, step, done);
    done += step;
  }
}

const SparseBytes::Block& SparseBytes::block(std::size_t index) const {
  static const Block& zeros = *new Block;  // Copies may still be running at exit.
  return index < blocks_.size() ? blocks_[index] : zeros;
}

SparseBytes::Block& SparseBytes::own_block(std::size_t index) {
  if (blocks_.empty()) blocks_.resize(divide_up(size_, kBlockSize));
  return blocks_[index];
}

MutableBytes SparseBytes::materialise(std::size_t index, std::uint64_t offset, std::uint64_t size) {
  Block& target = own_block(index);
  if (!target.bytes) {
    target.bytes = std::make_unique_for_overwrite<std::byte[]>(block_size(index));
    if (size < block_size(index)) fill_with_pattern({target.bytes.get(), block_size(index)}, target.pattern);
  }
  return {target.bytes.get() + offset, size};
}

void SparseBytes::read(std::uint64_t offset, MutableBytes target) const {
  for_each_block(offset, target.size(),
                 [&](std::size_t index, std::uint64_t inside, std::uint64_t size, std::uint64_t done) {
                   const Block& source = block(index);
                   if (source.bytes) {
                     std::memcpy(&target[done], &source.bytes[inside], size);
                   } else {
                     fill_with_pattern(target.subspan(done, size), advanced(source.pattern, inside));
                   }
                 });
}

void SparseBytes::write(std::uint64_t offset, Bytes source) {
  for_each_block(offset, source.size(),
                 [&](std::size_t index, std::uint64_t inside, std::uint64_t size, std::uint64_t done) {
                   std::memmove(materialise(index, inside, size).data(), &source[done], size);
                 });
}

void SparseBytes::fill(std::uint64_t offset, std::uint64_t size, std::uint32_t pattern) {
  if (pattern == 0 && blocks_.empty()) return;
  const std::uint32_t aligned = advanced(pattern, 0 - offset);  // As it reads from the start of any block.
  for_each_block(offset, size, [&](std::size_t index, std::uint64_t inside, std::uint64_t part, std::uint64_t) {
    Block& target = own_block(index);
    if (part == block_size(index)) {
      target = {nullptr, aligned};
    } else if (target.bytes || target.pattern != aligned) {
      fill_with_pattern(materialise(index, inside, part), advanced(aligned, inside));
    }
  });
}

void SparseBytes::copy(std::uint64_t offset, const SparseBytes& source, std::uint64_t source_offset,
                       std::uint64_t size) {
  // Neighbouring blocks of one pattern become one fill, or a copy that is out of step with the blocks would need
  // real bytes for all of them.
  std::uint64_t run_start = 0;
  std::uint64_t run_size = 0;
  std::uint32_t run_pattern = 0;
  const auto end_run = [&] {
    fill(offset + run_start, std::exchange(run_size, 0), advanced(run_pattern, source_offset + run_start));
  };
  for_each_block(source_offset, size,
                 [&](std::size_t index, std::uint64_t inside, std::uint64_t part, std::uint64_t done) {
                   const Block& from = source.block(index);
                   if (from.bytes || from.pattern != run_pattern) end_run();
                   if (from.bytes) return write(offset + done, {&from.bytes[inside], part});
                   if (run_size == 0) run_start = done;
                   run_pattern = from.pattern;
                   run_size += part;
                 });
  end_run();
}

void SparseBytes::move_to(MutableBytes zeros) {
  for (std::size_t index = 0; index < blocks_.size(); ++index) {
    if (!blocks_[index].bytes && blocks_[index].pattern == 0) continue;
    read(index * kBlockSize, zeros.subspan(index * kBlockSize, block_size(index)));
    blocks_[index] = {};
  }
}

}  // namespace hiptape
