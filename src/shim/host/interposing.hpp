// The host library is preloaded into every process of the program. It brings nothing but libc, and does nothing
// until a stand-in has been loaded.
#pragma once

#include <dlfcn.h>

#include "device/host.hpp"

// The definition of `name` that this library hides. It is looked up without a lock: the result is always the same.
#define HIPTAPE_NEXT(name)                                                               \
  [] {                                                                                   \
    static constinit std::atomic<void*> next = nullptr;                                  \
    if (next.load(std::memory_order_relaxed) == nullptr) next = dlsym(RTLD_NEXT, #name); \
    return reinterpret_cast<decltype(&name)>(next.load(std::memory_order_relaxed));      \
  }()

#define HIPTAPE_INTERPOSED extern "C" [[gnu::visibility("default")]]

namespace hiptape::host {

constexpr Nanoseconds to_nanoseconds(const timespec& time) { return time.tv_sec * kSecond + time.tv_nsec; }
constexpr timespec to_timespec(Nanoseconds time) { return {time / kSecond, time % kSecond}; }

// How far the clock that the calling thread sees is ahead of the machine's.
Nanoseconds lead_of(clockid_t clock);

}  // namespace hiptape::host
