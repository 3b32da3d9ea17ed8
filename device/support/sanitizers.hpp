// The program may be built with a sanitizer. That intercepts hiptape's calls of the C library too.
#pragma once

#include <cstddef>

// Each is null unless a sanitizer that has it is in the process.
extern "C" {
[[gnu::weak, gnu::visibility("default")]] int __sanitizer_get_ownership(const volatile void* block);
[[gnu::weak, gnu::visibility("default")]] std::size_t __sanitizer_get_allocated_size(const volatile void* block);
[[gnu::weak, gnu::visibility("default")]] void __lsan_ignore_object(const void* block);
[[gnu::weak, gnu::visibility("default")]] void AnnotateIgnoreReadsBegin(const char* file, int line);
[[gnu::weak, gnu::visibility("default")]] void AnnotateIgnoreReadsEnd(const char* file, int line);
}

namespace hiptape {

// For an object that may never be deleted, on purpose. LeakSanitizer would report it as the program's leak.
template <class T>
T* may_stay(T* object) {
  if (&__lsan_ignore_object != nullptr && object != nullptr) __lsan_ignore_object(object);
  return object;
}

// Within its scope hiptape looks at memory of the program's that a copy, a callback or the program may be writing, and
// copes with what it sees. ThreadSanitizer would report that as the program's race.
class RacingLook {
 public:
  RacingLook() {
    if (&AnnotateIgnoreReadsBegin != nullptr) AnnotateIgnoreReadsBegin("", 0);
  }
  RacingLook(const RacingLook&) = delete;
  RacingLook& operator=(const RacingLook&) = delete;
  ~RacingLook() {
    if (&AnnotateIgnoreReadsEnd != nullptr) AnnotateIgnoreReadsEnd("", 0);
  }
};

}  // namespace hiptape
