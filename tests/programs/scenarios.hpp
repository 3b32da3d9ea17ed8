// A test program is a set of small scenarios, since one hipcc run costs more than many of them.
//   PROGRAM SCENARIO [VARIANT...]
#pragma once

#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

#define CHECK(call)                                             \
  do {                                                          \
    if (const hipError_t error = (call); error != hipSuccess) { \
      std::printf("%s: %s\n", #call, hipGetErrorName(error));   \
      std::exit(2);                                             \
    }                                                           \
  } while (false)

inline char** command_line;

// Whether the command line names this variant of the scenario.
inline bool variant(const char* name) {
  for (char** word = command_line + 2; *word != nullptr; ++word) {
    if (std::strcmp(*word, name) == 0) return true;
  }
  return false;
}

template <class T>
T* device_array(std::size_t count) {
  T* pointer = nullptr;
  CHECK(hipMalloc(&pointer, count * sizeof(T)));
  return pointer;
}

template <class T>
T* pinned_array(std::size_t count) {
  T* pointer = nullptr;
  CHECK(hipHostMalloc(&pointer, count * sizeof(T)));
  return pointer;
}

inline hipStream_t new_stream(unsigned flags = hipStreamDefault) {
  hipStream_t stream = nullptr;
  CHECK(hipStreamCreateWithFlags(&stream, flags));
  return stream;
}

inline hipEvent_t new_event() {
  hipEvent_t event = nullptr;
  CHECK(hipEventCreate(&event));
  return event;
}

struct Scenario {
  const char* name;
  void (*run)();
};
#define SCENARIO(function) \
  Scenario { #function, function }

inline int run_scenario(int count, char** words, std::initializer_list<Scenario> scenarios) {
  command_line = words;
  for (const Scenario& scenario : scenarios) {
    if (count < 2 || std::strcmp(words[1], scenario.name) != 0) continue;
    scenario.run();
    return 0;
  }
  std::fputs("unknown scenario\n", stderr);
  return 64;
}
