// Formatting, messages and errors. fmt's engine is compiled once, in format.cpp.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>

namespace hiptape {

std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments);

template <class... Ts>
std::string formatted(fmt::format_string<Ts...> pattern, Ts&&... values) {
  return format_arguments(pattern, fmt::make_format_args(values...));
}

// hiptape cannot do the job. The message is one line that names the cause.
class Failure : public std::runtime_error {
 public:
  template <class... Ts>
  explicit Failure(fmt::format_string<Ts...> pattern, Ts&&... values)
      : std::runtime_error(formatted(pattern, std::forward<Ts>(values)...)) {}
};

// Writes "hiptape: TEXT" to stderr in one piece, past stdio, with control characters other than newline escaped.
void say_text(std::string_view text);

template <class... Ts>
void say(fmt::format_string<Ts...> pattern, Ts&&... values) {
  say_text(formatted(pattern, std::forward<Ts>(values)...));
}

}  // namespace hiptape
