#pragma once

#include <algorithm>
#include <charconv>
#include <concepts>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace hiptape {

// Text that is built up from many small pieces. Unlike std::string's, its appending is inline.
class TextBuffer {
 public:
  std::size_t size() const { return size_; }
  std::string_view view(std::size_t from = 0) const { return {text_.get() + from, size_ - from}; }
  void truncate(std::size_t size) { size_ = size; }

  [[gnu::always_inline]] TextBuffer& operator<<(std::string_view text) {
    std::ranges::copy(text, extend(text.size()));
    return *this;
  }

  [[gnu::always_inline]] TextBuffer& operator<<(char letter) {
    *extend(1) = letter;
    return *this;
  }

  TextBuffer& operator<<(std::integral auto number) { return convert(number); }

  // Adds what std::to_chars makes of the arguments, which must be short.
  TextBuffer& convert(auto... arguments) {
    char* first = extend(kLongestNumber);
    size_ = static_cast<std::size_t>(std::to_chars(first, first + kLongestNumber, arguments...).ptr - text_.get());
    return *this;
  }

  // Widens what has been added since `from`, on its left.
  void pad(std::size_t from, std::size_t width, char filler) {
    if (size_ - from >= width) return;
    const std::size_t missing = width - (size_ - from);
    char* end = extend(missing);
    std::copy_backward(&text_[from], end, end + missing);
    std::fill_n(&text_[from], missing, filler);
  }

 private:
  static constexpr std::size_t kLongestNumber = 32;

  [[gnu::always_inline]] char* extend(std::size_t count) {
    if (size_ + count > capacity_) [[unlikely]]
      grow(size_ + count);
    return text_.get() + std::exchange(size_, size_ + count);
  }

  [[gnu::noinline]] void grow(std::size_t needed) {
    capacity_ = std::max<std::size_t>(2 * needed, 256);
    auto larger = std::make_unique_for_overwrite<char[]>(capacity_);
    std::ranges::copy(view(), larger.get());
    text_ = std::move(larger);
  }

  std::unique_ptr<char[]> text_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

// Nothing the first time that it is written, and its text from then on.
struct Separator {
  std::string_view text = ", ";
  bool is_due = false;
};

[[gnu::always_inline]] inline TextBuffer& operator<<(TextBuffer& out, Separator& separator) {
  return std::exchange(separator.is_due, true) ? out << separator.text : out;
}

// What write(TextBuffer&) writes.
std::string text_from(auto write) {
  TextBuffer out;
  write(out);
  return std::string(out.view());
}

}  // namespace hiptape
