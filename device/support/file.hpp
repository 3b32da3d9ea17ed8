#pragma once

#include <string>
#include <utility>

#include "device/support/bytes.hpp"

namespace hiptape {

// An open file. Operations throw Failure with the path and the system's reason.
class File {
 public:
  File(std::string path, int open_flags);
  File(File&& other) noexcept : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}
  File& operator=(File&&) = delete;
  ~File();

  const std::string& path() const { return path_; }
  std::uint64_t size() const;

  // Fills `target` from `offset` on. False if the file ends first.
  bool read_at(std::uint64_t offset, MutableBytes target) const;
  std::string read_all(std::uint64_t limit) const;
  void write(Bytes bytes) const;

 private:
  [[noreturn]] void fail(std::string_view action) const;

  std::string path_;
  int descriptor_;
};

}  // namespace hiptape
