#pragma once

#include <memory>

#include "device/api/sharing_abi.hpp"
#include "device/runtime/objects.hpp"

namespace hiptape {

// Host memory that can appear at several addresses, and in several processes. It starts as zeros, takes RAM only where
// it is touched, and goes with its last view, even if its process is killed. The makers give null if they fail.
class SharedPages : public Attachment {
 public:
  static std::shared_ptr<SharedPages> anonymous(std::uint64_t size);

  // A System V segment, which another process finds by name. It takes none of the program's file descriptors.
  static std::shared_ptr<SharedPages> named(std::uint64_t size);
  static std::shared_ptr<SharedPages> find(const SharedName& name);

  // A file in memory, which another process gets as a descriptor.
  static std::shared_ptr<SharedPages> in_file(std::uint64_t size);
  static std::shared_ptr<SharedPages> of_file(int descriptor);

  SharedPages(MutableBytes bytes, const SharedName& name, int file) : bytes_(bytes), name_(name), file_(file) {}
  SharedPages(const SharedPages&) = delete;
  SharedPages& operator=(const SharedPages&) = delete;
  ~SharedPages() override;

  MutableBytes bytes() const { return bytes_; }
  const SharedName& name() const { return name_; }
  bool is_from_this_process() const;
  bool has_file() const { return file_ >= 0; }
  int new_descriptor() const;  // -1 if the process has too many.

  // Puts a view of the first `size` bytes in the place of whatever is at `address`.
  bool show_at(Address address, std::uint64_t size) const;
  // Fresh pages take over these bytes.
  void take(Bytes source) const;
  // Sets a part of some shared pages to zero, and gives its RAM back.
  static void clear(MutableBytes part);

 private:
  MutableBytes bytes_;
  SharedName name_;
  int file_;
};

}  // namespace hiptape
