// Small operations on text.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hiptape {

// The pieces between separators. Empty text has none.
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(std::span<const std::string> pieces, std::string_view separator);
std::string_view trim(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);

// `text` with everything that a terminal could act on, and malformed UTF-8, written as \xNN.
std::string printable(std::string_view text);

// The C++ spelling of a mangled name; any other name comes back as it is.
std::string demangle(std::string_view name);

// "; did you mean X?" for the nearest of `known`, or nothing if none is near.
std::string suggestion(std::string_view typed, std::span<const std::string_view> known);

// "1 call", "2 calls".
std::string counted(std::uint64_t count, std::string_view noun);

}  // namespace hiptape
