#include "src/shim/host/sanitizer.hpp"

#include <execinfo.h>

#include <algorithm>
#include <ctime>
#include <iterator>

extern "C" {
[[gnu::weak, gnu::visibility("default")]] int __interceptor_clock_gettime(clockid_t clock, timespec* time);
[[gnu::weak, gnu::visibility("default")]] void __tsan_init();
}

namespace hiptape::host {
namespace {

constinit bool is_probing = false;
constinit const void* interceptors_call = nullptr;  // Null if no sanitizer is in front.

[[gnu::constructor]] void probe() {
  if (&__interceptor_clock_gettime == nullptr) return;
  timespec time{};
  is_probing = true;
  __interceptor_clock_gettime(CLOCK_MONOTONIC, &time);
  is_probing = false;
}

}  // namespace

bool is_sanitizers_reading(const void* caller) {
  if (is_probing) interceptors_call = caller;
  return is_probing || (interceptors_call != nullptr && caller != interceptors_call);
}

void* code_of_starter(void* (*routine)(void*), void* caller) {
  if (interceptors_call == nullptr) return reinterpret_cast<void*>(routine);
  void* frames[8] = {};
  backtrace(frames, std::size(frames));
  void** found = std::ranges::find(frames, caller);
  return std::end(frames) - found > 1 ? found[1] : caller;
}

// ThreadSanitizer gives attributes to each of the program's threads, and none to its background thread.
bool is_sanitizers_thread(const pthread_attr_t* attributes) {
  return interceptors_call != nullptr && &__tsan_init != nullptr && attributes == nullptr;
}

}  // namespace hiptape::host
