#define FMT_HEADER_ONLY
#include "device/support/format.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "device/support/text.hpp"

namespace hiptape {

std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

void say_text(std::string_view text) {
  std::string message = "hiptape: ";
  for (const std::string_view line : split(text, '\n')) message += printable(line) + '\n';
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
}

}  // namespace hiptape
