#include "device/support/file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "device/support/format.hpp"
#include "device/support/quantity.hpp"

namespace hiptape {

File::File(std::string path, int open_flags)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), open_flags | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) fail((open_flags & O_CREAT) != 0 ? "create" : "open");
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

std::uint64_t File::size() const {
  struct stat status {};
  if (fstat(descriptor_, &status) != 0) fail("examine");
  return static_cast<std::uint64_t>(status.st_size);
}

bool File::read_at(std::uint64_t offset, MutableBytes target) const {
  for (std::size_t done = 0; done < target.size();) {
    const ssize_t count = TEMP_FAILURE_RETRY(
        pread(descriptor_, target.data() + done, target.size() - done, static_cast<off_t>(offset + done)));
    if (count < 0) fail("read");
    if (count == 0) return false;
    done += static_cast<std::size_t>(count);
  }
  return true;
}

std::string File::read_all(std::uint64_t limit) const {
  std::string content;
  content.reserve(std::min(size(), limit));
  for (char block[16 * kKiB]; content.size() <= limit;) {
    const ssize_t count = TEMP_FAILURE_RETRY(read(descriptor_, block, sizeof block));
    if (count < 0) fail("read");
    if (count == 0) return content;
    content.append(block, static_cast<std::size_t>(count));
  }
  throw Failure("{} is larger than the limit of {}", path_, size_text(limit));
}

void File::write(Bytes bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(::write(descriptor_, bytes.data(), bytes.size()));
    if (count < 0) fail("write");
    bytes = bytes.subspan(static_cast<std::size_t>(count));
  }
}

void File::fail(std::string_view action) const {
  throw Failure("cannot {} {}: {}", action, path_, std::strerror(errno));
}

}  // namespace hiptape
