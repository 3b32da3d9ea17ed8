#include "device/profile/profile.hpp"

#include <algorithm>
#include <charconv>
#include <limits>

#include "device/support/format.hpp"
#include "device/support/quantity.hpp"
#include "device/support/text.hpp"

namespace hiptape {
namespace {

template <std::integral T>
void parse(std::string_view text, T& number) {
  text = trim(text);
  const bool negative = std::is_signed_v<T> && text.starts_with('-');
  const std::uint64_t magnitude = parse_size(text.substr(negative ? 1 : 0));
  if (magnitude > static_cast<std::uint64_t>(std::numeric_limits<T>::max()) + (negative ? 1 : 0)) {
    throw Failure("{} is too large", text);
  }
  number = static_cast<T>(negative ? 0 - magnitude : magnitude);
}

template <std::size_t N>
void parse(std::string_view text, char (&chars)[N]) {
  // A UUID or LUID fills its array; a name leaves room for the NUL.
  constexpr std::size_t kLongest = N <= sizeof(Uuid) ? N : N - 1;
  if (text.size() > kLongest) throw Failure("it takes at most {} characters", kLongest);
  if (text.find('\n') != std::string_view::npos) throw Failure("it takes one line");
  std::fill(std::ranges::copy(text, chars).out, chars + N, '\0');
}

template <std::size_t N>
void parse(std::string_view text, std::int32_t (&numbers)[N]) {
  const std::vector<std::string_view> items = split(text, ',');
  if (items.size() != N) throw Failure("it takes {} numbers with commas between them", N);
  for (std::size_t i = 0; i < N; ++i) parse(items[i], numbers[i]);
}

std::string print(std::integral auto number) { return std::to_string(number); }

template <std::size_t N>
std::string print(const char (&chars)[N]) {
  return {chars, strnlen(chars, N)};
}

template <std::size_t N>
std::string print(const std::int32_t (&numbers)[N]) {
  std::vector<std::string> items;
  for (const std::int32_t number : numbers) items.push_back(print(number));
  return join(items, ",");
}

struct Property {
  std::string_view name;
  bool is_text;
  void (*parse)(Profile&, std::string_view);
  std::string (*print)(const Profile&);
};

constexpr Property kProperties[] = {
#define HIPTAPE_PROPERTY(type, name, bound)                                                                       \
  {#name, std::is_same_v<type, char>, [](Profile& profile, std::string_view text) { parse(text, profile.name); }, \
   [](const Profile& profile) { return print(profile.name); }},
#include "device/api/properties.inc"
    HIPTAPE_PROPERTY(int, wallClockRate, ) HIPTAPE_PROPERTY(int, numberOfXccs, )
        HIPTAPE_PROPERTY(int, memoryBandwidth, )
#undef HIPTAPE_PROPERTY
};

// Padding, and host addresses that mean nothing in another process.
bool is_hidden(const Property& property) {
  return property.name == "reserved" || property.name == "hipReserved" || property.name.starts_with("hdp");
}

const Property& find_property(std::string_view name) {
  std::vector<std::string_view> known;
  for (const Property& property : kProperties) {
    if (is_hidden(property)) continue;
    if (equal_ignoring_case(property.name, name)) return property;
    known.push_back(property.name);
  }
  throw Failure("unknown device property '{}'{}", name, suggestion(name, known));
}

void assign(Profile& profile, const Property& property, std::string_view value) try {
  property.parse(profile, value);
} catch (const Failure& failure) {
  throw Failure("cannot set {}: {}", property.name, failure.what());
}

std::pair<std::string_view, std::string_view> split_assignment(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) throw Failure("'{}' is not of the form PROPERTY=VALUE", assignment);
  return {trim(assignment.substr(0, equals)), assignment.substr(equals + 1)};
}

// The model divides by these, or sizes arrays from them.
void check_ranges(const Profile& profile) {
  const auto check = [](std::string_view name, std::int64_t value, std::int64_t most) {
    if (value < 1 || value > most) throw Failure("cannot set {}: it must be from 1 to {}", name, most);
  };
  check("multiProcessorCount", profile.multiProcessorCount, 1 << 16);
  check("warpSize", profile.warpSize, 1024);
  check("maxThreadsPerBlock", profile.maxThreadsPerBlock, 1 << 16);
  check("memoryBandwidth", profile.memoryBandwidth, INT32_MAX);
}

}  // namespace

void Profile::set(std::string_view property_name, std::string_view value) {
  const Property& property = find_property(property_name);
  assign(*this, property, trim(value));
  if (property.name == "gcnArchName" && target().is_amd()) {
    major = target().major();
    minor = target().minor();
  }
  if (property.name == "sharedMemPerBlock") {
    sharedMemPerBlockOptin = maxSharedMemoryPerMultiProcessor = sharedMemPerBlock;
  }
  if (property.name == "sharedMemPerBlock" || property.name == "multiProcessorCount") {
    sharedMemPerMultiprocessor = sharedMemPerBlock * static_cast<std::uint64_t>(multiProcessorCount);
  }
  check_ranges(*this);
}

void Profile::estimate_bandwidth() {
  const std::int64_t transfers_per_clock = major == 9 && minor >= 4 ? 4 : 2;
  const std::int64_t kilobytes_per_second = transfers_per_clock * memoryClockRate * (memoryBusWidth / 8);
  memoryBandwidth = static_cast<std::int32_t>(std::max<std::int64_t>(kilobytes_per_second / 1'000'000, 1));
}

void Profile::set(std::string_view assignment) {
  const auto [property, value] = split_assignment(assignment);
  set(property, value);
}

std::vector<std::string> Profile::assignments() const {
  std::vector<std::string> lines;
  for (const Property& property : kProperties) {
    if (!is_hidden(property)) lines.push_back(formatted("{}={}", property.name, property.print(*this)));
  }
  return lines;
}

Profile Profile::from_assignments(std::span<const std::string> assignments) {
  Profile profile{};
  for (const std::string& assignment : assignments) {
    const auto [property, value] = split_assignment(assignment);
    assign(profile, find_property(property), value);
  }
  check_ranges(profile);
  return profile;
}

bool is_text_property(std::string_view property) { return find_property(property).is_text; }

}  // namespace hiptape
