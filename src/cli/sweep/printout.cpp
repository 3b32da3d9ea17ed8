#include "src/cli/sweep/printout.hpp"

#include <algorithm>
#include <utility>

#include "device/support/digest.hpp"
#include "device/support/text.hpp"

namespace hiptape::cli {
namespace {

constexpr std::size_t kLongestLine = 4 * kKiB;
constexpr std::size_t kMaxWordings = 64 * kKiB;
constexpr std::size_t kLinesKept = 16;

constexpr std::string_view kSignsOfCorruption[] = {"free(): ",
                                                   "malloc(): ",
                                                   "realloc(): ",
                                                   "munmap_chunk(): ",
                                                   "double free or corruption",
                                                   "corrupted size vs.",
                                                   "corrupted double-linked list",
                                                   "*** stack smashing detected",
                                                   "*** buffer overflow detected",
                                                   "ERROR: AddressSanitizer"};

Word wording_of(std::string_view line) {
  const auto is_in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c >= 0x80; };
  const auto is_digit = [](unsigned char c) { return std::isdigit(c) != 0; };
  Word digest = 0;
  for (const auto* start = line.begin(); start != line.end();) {
    const std::string_view word(start, std::find_if_not(start, line.end(), is_in_word));
    const bool is_figure =
        std::ranges::any_of(word, is_digit) || equal_ignoring_case(word, "inf") || equal_ignoring_case(word, "nan");
    if (!word.empty() && !is_figure) digest = hash64(word, digest);
    start = std::find_if(word.end(), line.end(), is_in_word);
  }
  return digest;
}

}  // namespace

void Printout::add(std::string_view text) {
  for (const char c : text) {
    if (c != '\n') line_ += c;
    if (c == '\n' || line_.size() == kLongestLine) end_line();
  }
}

void Printout::finish() {
  if (!line_.empty()) end_line();
}

void Printout::end_line() {
  if (!line_.starts_with("hiptape: ")) {
    digest_ = hash64(line_, digest_);
    if (wording_.size() < kMaxWordings) wording_.insert(wording_of(line_));
  }
  const auto is_shown = [&](std::string_view sign) {
    return line_.starts_with(sign) || (line_.starts_with("==") && line_.find(sign) != std::string::npos);
  };
  shows_corruption_ = shows_corruption_ || std::ranges::any_of(kSignsOfCorruption, is_shown);
  last_lines_.push_back(std::exchange(line_, {}));
  if (last_lines_.size() > kLinesKept) last_lines_.pop_front();
}

}  // namespace hiptape::cli
