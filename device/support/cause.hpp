#pragma once

#include <new>
#include <string_view>

namespace hiptape {

// What to tell the user of an exception.
inline std::string_view cause_of(const std::exception& failure) {
  return dynamic_cast<const std::bad_alloc*>(&failure) != nullptr ? "out of memory" : failure.what();
}

}  // namespace hiptape
