#include "src/cli/terminal.hpp"

#include <unistd.h>

#include <cstring>

namespace hiptape::cli {
namespace {

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool is_terminal(int descriptor) { return isatty(descriptor) != 0 && variable("TERM") != "dumb"; }

[[noreturn]] void cannot_write() { throw Failure("cannot write the output: {}", std::strerror(errno)); }

}  // namespace

bool is_coloured() {
  static const bool wanted = is_terminal(STDOUT_FILENO) && variable("NO_COLOR").empty();
  return wanted;
}

std::string coloured(Colour colour, std::string_view text) {
  return text_from([&](TextBuffer& out) { write_coloured(out, colour, [&] { out << text; }); });
}

void buffer_output() {
  static char buffer[64 << 10];
  if (isatty(STDOUT_FILENO) == 0) std::setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
}

void print_line(std::string_view line) {
  if (fwrite_unlocked(line.data(), 1, line.size(), stdout) != line.size() || putchar_unlocked('\n') == EOF) {
    cannot_write();
  }
}

void flush_output() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) cannot_write();
}

Progress::Progress(std::string_view activity, std::uint64_t steps) : activity_(activity), steps_(steps) {
  if (activity.empty() || !is_terminal(STDERR_FILENO)) next_ = Clock::time_point::max();
}

Progress::~Progress() {
  if (is_shown_) std::fputs("\r\x1b[K", stderr);
}

void Progress::show() {
  if (Clock::now() < next_) return;
  next_ = Clock::now() + std::chrono::milliseconds(100);
  is_shown_ = true;
  std::fputs(formatted("\rhiptape: {} {}%", activity_, 100 * done_ / std::max(steps_, done_)).c_str(), stderr);
}

}  // namespace hiptape::cli
