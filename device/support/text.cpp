#include "device/support/text.hpp"

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <csetjmp>
#include <numeric>

#include "device/support/format.hpp"

namespace hiptape {
namespace {

bool same_letter(char a, char b) {
  return std::tolower(static_cast<unsigned char>(a)) == std::tolower(static_cast<unsigned char>(b));
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (same_letter(letter, b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

// The length of the printable UTF-8 character that starts `text`, or 0.
std::size_t printable_length(std::string_view text) {
  const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
  if (byte(0) < 0x80) return byte(0) >= ' ' && byte(0) != 0x7f ? 1 : 0;
  const auto length = static_cast<std::size_t>(std::countl_one(byte(0)));
  if (length < 2 || length > 4 || length > text.size()) return 0;
  std::uint32_t code = byte(0) & (0x7fU >> length);
  for (std::size_t i = 1; i < length; ++i) {
    if ((byte(i) & 0xc0) != 0x80) return 0;
    code = code << 6 | (byte(i) & 0x3fU);
  }
  constexpr std::uint32_t kLeast[] = {0, 0, 0xa0, 0x800, 0x10000};  // Shuts out C1 controls and overlong forms.
  const bool surrogate = code >= 0xd800 && code < 0xe000;
  return code >= kLeast[length] && code <= 0x10ffff && !surrogate ? length : 0;
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t start = 0; !text.empty() && start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    pieces.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return pieces;
}

std::string join(std::span<const std::string> pieces, std::string_view separator) {
  std::string joined;
  for (const std::string& piece : pieces) {
    if (&piece != pieces.data()) joined += separator;
    joined += piece;
  }
  return joined;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(kBlanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kBlanks) + 1 - first);
}

bool equal_ignoring_case(std::string_view a, std::string_view b) { return std::ranges::equal(a, b, same_letter); }

std::string printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const std::size_t length = printable_length(text);
    safe += length > 0 ? std::string(text.substr(0, length)) : formatted("\\x{:02x}", text.front() & 0xff);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return safe;
}

// A short name can stand for an exponentially long one, and only libiberty's interface lets that be stopped.
std::string demangle(std::string_view name) {
  constexpr std::size_t kLongestPlainName = 64 * 1024;
  std::string mangled(name);
  if (!name.starts_with("_Z")) return mangled;
  struct Output {
    std::string text;
    std::jmp_buf too_long;
  } output;
  const auto append = [](const char* piece, std::size_t size, void* state) {
    auto& [text, too_long] = *static_cast<Output*>(state);
    // The demangler is C, and keeps all of its state on the stack.
    if (text.append(piece, size).size() > kLongestPlainName) std::longjmp(too_long, 1);
  };
  if (setjmp(output.too_long) != 0) return mangled;
  if (cplus_demangle_v3_callback(mangled.c_str(), DMGL_PARAMS, append, &output) == 0) return mangled;
  return std::move(output.text);
}

std::string suggestion(std::string_view typed, std::span<const std::string_view> known) {
  constexpr std::size_t kLongestName = 200;
  if (typed.size() > kLongestName) return {};
  std::size_t best = typed.size() / 3 + 2;
  std::string hint;
  for (const std::string_view candidate : known) {
    if (candidate.size() >= typed.size() + best || typed.size() >= candidate.size() + best) continue;
    if (const std::size_t distance = edit_distance(typed, candidate); distance < best) {
      best = distance;
      hint = formatted("; did you mean {}?", candidate);
    }
  }
  return hint;
}

std::string counted(std::uint64_t count, std::string_view noun) {
  const bool sibilant = noun.ends_with("s") || noun.ends_with("ch");
  const std::string_view plural = sibilant ? "es" : "s";
  return formatted("{} {}{}", count, noun, count == 1 ? "" : plural);
}

}  // namespace hiptape
