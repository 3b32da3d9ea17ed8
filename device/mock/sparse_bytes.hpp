#pragma once

#include <memory>
#include <vector>

#include "device/support/bytes.hpp"

namespace hiptape {

// Fills memory with a repeating four-byte pattern, whose lowest byte goes first.
void fill_with_pattern(MutableBytes target, std::uint32_t pattern);

// The contents of one device allocation. A block that holds only a repeating pattern takes no memory, so a program
// can allocate, set and copy far more than the host has. All ranges must be in bounds.
class SparseBytes {
 public:
  explicit SparseBytes(std::uint64_t size) : size_(size) {}

  void read(std::uint64_t offset, MutableBytes target) const;
  void write(std::uint64_t offset, Bytes source);
  void fill(std::uint64_t offset, std::uint64_t size, std::uint32_t pattern);
  void copy(std::uint64_t offset, const SparseBytes& source, std::uint64_t source_offset, std::uint64_t size);
  // Moves all of it to memory that holds zeros, touching none of that needlessly.
  void move_to(MutableBytes zeros);

  // The real bytes of a range, if it lies inside one block that has them; else null.
  std::byte* resident(std::uint64_t offset, std::uint64_t size) const {
    const std::size_t index = offset / kBlockSize;
    if (index >= blocks_.size() || offset % kBlockSize + size >= kBlockSize || !blocks_[index].bytes) return nullptr;
    return &blocks_[index].bytes[offset % kBlockSize];
  }

 private:
  static constexpr std::uint64_t kBlockSize = 256 * kKiB;

  struct Block {
    std::unique_ptr<std::byte[]> bytes;
    std::uint32_t pattern = 0;  // While there are no bytes.
  };

  // Calls visit(block index, offset in it, size, how much came before) for each block that the range meets.
  template <class Visitor>
  static void for_each_block(std::uint64_t offset, std::uint64_t size, Visitor visit);

  std::uint64_t block_size(std::size_t index) const { return std::min(kBlockSize, size_ - index * kBlockSize); }
  const Block& block(std::size_t index) const;
  Block& own_block(std::size_t index);
  // Gives the block real bytes. The caller is about to overwrite `size` of them, at `offset`.
  MutableBytes materialise(std::size_t index, std::uint64_t offset, std::uint64_t size);

  std::uint64_t size_;
  std::vector<Block> blocks_;  // Those past its end are zero.
};

}  // namespace hiptape
