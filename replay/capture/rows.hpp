#pragma once

#include <utility>

#include "device/runtime/objects.hpp"

namespace hiptape {

// The host side of a transfer, read or written as one stream of bytes, row after row.
class Rows {
 public:
  Rows(const Place& place, const Extent& extent)
      : start_(place.address),
        pitch_(place.pitch),
        slice_(place.slice),
        extent_(place.is_contiguous(extent) ? Extent{extent.volume()} : extent) {}
  explicit Rows(Bytes bytes) : Rows({.address = address_of(bytes.data())}, {bytes.size()}) {}

  std::uint64_t size() const { return extent_.volume(); }
  std::uint64_t left() const { return size() - done_; }

  // From its first byte to one past its last.
  std::pair<Address, Address> hull() const {
    return {start_, start_ + (extent_.depth - 1) * slice_ + (extent_.height - 1) * pitch_ + extent_.width};
  }

  // The next contiguous bytes, at most `most` of them.
  MutableBytes next(std::uint64_t most) {
    const std::uint64_t row = done_ / extent_.width;
    const std::uint64_t inside = done_ % extent_.width;
    const std::uint64_t size = std::min(most, extent_.width - inside);
    done_ += size;
    return {pointer_to(start_ + row / extent_.height * slice_ + row % extent_.height * pitch_ + inside), size};
  }

  // Whether next(size) would give that many.
  bool is_contiguous_for(std::uint64_t size) const { return size <= extent_.width - done_ % extent_.width; }

  void gather(MutableBytes target) {
    for (std::size_t done = 0; done < target.size();) {
      const Bytes row = next(target.size() - done);
      std::memcpy(&target[std::exchange(done, done + row.size())], row.data(), row.size());
    }
  }

  void scatter(Bytes source) {
    for (std::size_t done = 0; done < source.size();) {
      const MutableBytes row = next(source.size() - done);
      std::memmove(row.data(), &source[std::exchange(done, done + row.size())], row.size());
    }
  }

 private:
  Address start_;
  std::uint64_t pitch_, slice_;
  Extent extent_;
  std::uint64_t done_ = 0;
};

}  // namespace hiptape
