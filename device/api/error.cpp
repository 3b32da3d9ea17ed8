#include "device/api/error.hpp"

#include <algorithm>

namespace hiptape {
namespace {

constexpr Enumerator kErrorMessages[] = {
    {0, "no error"},
#define HIPTAPE_ERROR(code, name, message) {code, message},
#include "device/api/errors.inc"
#undef HIPTAPE_ERROR
};

const char* text_for(Error error, std::span<const Enumerator> texts) {
  std::string_view text = name_of(static_cast<int>(error), texts);
  if (text.empty()) text = name_of(static_cast<int>(Error::Unknown), texts);
  return text.data();  // NOLINT(bugprone-suspicious-stringview-data-usage): a literal.
}

}  // namespace

std::string_view name_of(std::int64_t value, std::span<const Enumerator> names) {
  const auto found = std::ranges::find(names, value, &Enumerator::value);
  return found == names.end() ? std::string_view() : found->name;
}

const char* error_name(Error error) { return text_for(error, kErrorNames); }
const char* error_message(Error error) { return text_for(error, kErrorMessages); }

}  // namespace hiptape
