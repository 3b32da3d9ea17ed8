#include "device/support/quantity.hpp"

#include <charconv>
#include <cmath>
#include <optional>

#include "device/support/format.hpp"
#include "device/support/text.hpp"

namespace hiptape {
namespace {

struct Unit {
  std::string_view name;
  std::uint64_t scale;
};

constexpr std::uint64_t kTiB = kKiB * kGiB;
constexpr Unit kBinaryUnits[] = {{"B", 1}, {"KiB", kKiB}, {"MiB", kMiB}, {"GiB", kGiB}, {"TiB", kTiB}};
constexpr Unit kOtherSizeUnits[] = {{"", 1},
                                    {"K", kKiB},
                                    {"M", kMiB},
                                    {"G", kGiB},
                                    {"T", kTiB},
                                    {"KB", 1'000LL},
                                    {"MB", 1'000'000LL},
                                    {"GB", 1'000'000'000},
                                    {"TB", 1'000'000'000'000}};
constexpr Unit kTimeUnits[] = {
    {"ns", 1}, {"µs", kMicrosecond}, {"us", kMicrosecond}, {"ms", kMillisecond}, {"s", kSecond}};

std::optional<std::uint64_t> parse_scaled(std::string_view text, std::span<const Unit> units) {
  text = trim(text);
  long double number = 0;  // Holds every 64-bit integer exactly.
  const bool hex = text.starts_with("0x");
  const auto [rest, error] = std::from_chars(text.data() + (hex ? 2 : 0), text.data() + text.size(), number,
                                             hex ? std::chars_format::hex : std::chars_format::general);
  if (error != std::errc()) return std::nullopt;
  for (const Unit& unit : units) {
    if (!equal_ignoring_case(trim({rest, text.data() + text.size()}), unit.name)) continue;
    const long double value = number * static_cast<long double>(unit.scale);
    const bool whole = unit.scale > 1 || value == std::floor(value);
    if (whole && value >= 0 && value < 0x1p63L) return static_cast<std::uint64_t>(std::llround(value));
  }
  return std::nullopt;
}

std::string scaled_text(std::uint64_t value, std::span<const Unit> units) {
  Unit best = units.front();
  for (const Unit& unit : units) {
    if (value >= unit.scale) best = unit;
  }
  return formatted("{:.4g} {}", static_cast<double>(value) / static_cast<double>(best.scale), best.name);
}

}  // namespace

std::uint64_t parse_size(std::string_view text) {
  if (const auto size = parse_scaled(text, kBinaryUnits)) return *size;
  if (const auto size = parse_scaled(text, kOtherSizeUnits)) return *size;
  throw Failure("'{}' is not a whole number or a size such as 4GiB", text);
}

Nanoseconds parse_duration(std::string_view text) {
  constexpr std::uint64_t kLongest = kSecond * 60 * 60 * 24;
  const auto duration = parse_scaled(text, kTimeUnits);
  if (!duration || *duration > kLongest) throw Failure("'{}' is not a duration such as 50us, of at most a day", text);
  return static_cast<Nanoseconds>(*duration);
}

std::string size_text(std::uint64_t bytes) { return scaled_text(bytes, kBinaryUnits); }

std::string duration_text(Nanoseconds duration) {
  return scaled_text(static_cast<std::uint64_t>(std::max<Nanoseconds>(duration, 0)), kTimeUnits);
}

}  // namespace hiptape
