#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace hiptape {

// hipError_t.
enum class Error : std::int32_t {
  Success = 0,
#define HIPTAPE_ERROR(code, name, message) name = code,
#include "device/api/errors.inc"
#undef HIPTAPE_ERROR
};

// The name of one value of an enumeration. The text is a literal, so it ends in NUL.
struct Enumerator {
  std::int64_t value;
  std::string_view name;
};

inline constexpr Enumerator kErrorNames[] = {
    {0, "hipSuccess"},
#define HIPTAPE_ERROR(code, name, message) {code, "hipError" #name},
#include "device/api/errors.inc"
#undef HIPTAPE_ERROR
};

// Empty if `value` has no name.
std::string_view name_of(std::int64_t value, std::span<const Enumerator> names);

// As hipGetErrorName and hipGetErrorString: a code that HIP does not know gets the words of hipErrorUnknown.
const char* error_name(Error error);
const char* error_message(Error error);

// A call that fails so may have spoilt or ended a stream capture.
constexpr bool concerns_capture(Error error) {
  return error >= Error::StreamCaptureUnsupported && error <= Error::StreamCaptureWrongThread;
}

// Returns from the enclosing function unless `expression` gives Error::Success.
#define HIPTAPE_TRY(expression)                                                                        \
  do {                                                                                                 \
    if (const ::hiptape::Error tried = (expression); tried != ::hiptape::Error::Success) return tried; \
  } while (false)

}  // namespace hiptape
