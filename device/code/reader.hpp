#pragma once

#include "device/support/bytes.hpp"
#include "device/support/format.hpp"

namespace hiptape {

// Bounds-checked access to an untrusted binary image.
class ImageReader {
 public:
  explicit ImageReader(Bytes image) : image_(image) {}

  Bytes bytes(std::uint64_t offset, std::uint64_t size) const {
    if (!fits(offset, size, image_.size())) throw Failure("it is cut short, or points past its own end");
    return image_.subspan(offset, size);
  }

  Bytes rest(std::uint64_t offset) const { return bytes(offset, image_.size() - std::min(offset, image_.size())); }

  template <class T>
  T read(std::uint64_t offset) const {
    return load<T>(bytes(offset, sizeof(T)).data());
  }

  // Reads no further than the first difference, since the image's true length may be unknown.
  bool starts_with(std::string_view magic) const {
    if (image_.size() < magic.size()) return false;
    for (std::size_t i = 0; i < magic.size(); ++i) {
      if (static_cast<char>(image_[i]) != magic[i]) return false;
    }
    return true;
  }

 private:
  Bytes image_;
};

}  // namespace hiptape
