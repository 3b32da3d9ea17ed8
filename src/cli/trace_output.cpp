#include "src/cli/trace_output.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>

#include "device/support/format.hpp"
#include "replay/format/chunk.hpp"

namespace hiptape::cli {
namespace {

namespace fs = std::filesystem;

// A mistyped command line must not cost the user a program or a source file.
bool may_be_replaced(const std::string& path) {
  const File file(path, O_RDONLY);
  std::array<char, 8> start{};
  return !file.read_at(0, std::as_writable_bytes(std::span(start))) || path.ends_with(".hiptape") ||
         std::equal(start.begin(), start.end(), FileHeader::kMagic.begin());
}

}  // namespace

TraceOutput::TraceOutput(const std::string& path) : path_(path), draft_(path) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  is_special_ = fs::exists(status) && !fs::is_regular_file(status);
  if (!fs::is_regular_file(status)) return;
  if (fs::is_symlink(path)) path_ = fs::canonical(path);
  const bool is_program = (status.permissions() & fs::perms::owner_exec) != fs::perms::none;
  if (is_program && !may_be_replaced(path)) throw Failure("{} is a program, not a trace to replace", path);
  draft_ = formatted("{}.partial-{}", path_, getpid());
}

File TraceOutput::open() const { return {draft_, O_WRONLY | O_CREAT | O_TRUNC}; }

void TraceOutput::keep(bool program_failed) const {
  if (draft_ == path_) return;
  if (program_failed && fs::file_size(path_) > 0) {
    // Failing again must not push the last good one out.
    std::string earlier = path_ + ".previous";
    for (int number = 2; fs::exists(earlier); ++number) earlier = formatted("{}.previous-{}", path_, number);
    fs::rename(path_, earlier);
    say("the earlier trace is kept as {}", earlier);
  }
  fs::rename(draft_, path_);
}

void TraceOutput::abandon(bool holds_calls) const {
  if (is_special_) return;
  std::error_code ignored;
  if (!holds_calls) {
    fs::remove(draft_, ignored);
  } else if (draft_ != path_) {
    say("{} is unchanged; what was recorded is in {}", path_, draft_);
  }
}

}  // namespace hiptape::cli
