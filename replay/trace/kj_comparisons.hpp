// Cap'n Proto 0.9 counts on reversed comparisons that clang 16 and later no longer make. This comes before its headers.
#pragma once

#include <kj/string.h>

#if defined(__clang__) && __clang_major__ >= 16
namespace kj {
inline bool operator==(const char* a, const StringPtr& b) { return b.operator==(StringPtr(a)); }
}  // namespace kj
#endif
