// Output for people: colour and progress on a terminal, and plain text anywhere else.
#pragma once

#include <chrono>
#include <string>

#include "device/support/format.hpp"
#include "replay/format/text_buffer.hpp"

namespace hiptape::cli {

enum class Colour { bold = 1, faint = 2, red = 31, green = 32, cyan = 36 };

// Whether stdout is a terminal and NO_COLOR is not set.
bool is_coloured();

// `text`, in that colour if output is coloured.
std::string coloured(Colour colour, std::string_view text);

// The same for what write() adds to `out`.
void write_coloured(TextBuffer& out, Colour colour, auto write) {
  if (!is_coloured()) return write();
  out << "\x1b[" << static_cast<int>(colour) << 'm';
  write();
  out << "\x1b[0m";
}

// These write to stdout, and throw Failure if it takes no more.
void print_line(std::string_view line);
void flush_output();

// For many lines, before the first: unless they go to a terminal, they are written in large blocks.
void buffer_output();

template <class... Ts>
void print(fmt::format_string<Ts...> pattern, Ts&&... values) {
  print_line(formatted(pattern, std::forward<Ts>(values)...));
}

// A percentage on stderr, if that is a terminal and the work turns out to be long. It goes when the work ends.
class Progress {
 public:
  Progress(std::string_view activity, std::uint64_t steps);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void step() {
    if (++done_ % kStepsBetweenLooks == 0) show();
  }

 private:
  static constexpr std::uint64_t kStepsBetweenLooks = 4096;
  using Clock = std::chrono::steady_clock;

  void show();

  std::string activity_;
  std::uint64_t steps_;
  std::uint64_t done_ = 0;
  Clock::time_point next_ = Clock::now() + std::chrono::seconds(1);
  bool is_shown_ = false;
};

}  // namespace hiptape::cli
