// What a mangled name alone says.
#pragma once

#include <optional>

#include "src/debug/debug_info.hpp"

namespace hiptape::debug {

// Returns `symbol` itself if it is not a mangled C++ name.
std::string demangle(std::string_view symbol);

// A function's demangled parameter types, with packs expanded. Empty if the name cannot be parsed.
std::vector<std::string> parameter_types(std::string_view symbol);

// The use of every byte of a demangled type that is `size` bytes long, or nothing for a class or an enumeration.
std::optional<ByteUse> builtin_use(std::string_view type, std::uint32_t size);

}  // namespace hiptape::debug
