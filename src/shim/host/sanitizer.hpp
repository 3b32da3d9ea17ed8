// clang links a sanitizer into the program, and so in front of this library. The program's calls then arrive from the
// sanitizer's interceptors, mixed with the sanitizer's own, which are no part of what the program does.
#pragma once

#include <pthread.h>

namespace hiptape::host {

// Each takes the return address of the call into this library.
bool is_sanitizers_reading(const void* caller);
// Code of the library that starts a thread. A sanitizer passes a routine of its own.
void* code_of_starter(void* (*routine)(void*), void* caller);

bool is_sanitizers_thread(const pthread_attr_t* attributes);

}  // namespace hiptape::host
