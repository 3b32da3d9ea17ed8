// What a rule's selectors ask of a call. The table's parameters give the answers, so no particular call is known here.
#pragma once

#include <optional>

#include "device/runtime/runtime.hpp"

namespace hiptape {

// How many bytes the call allocates, copies or sets.
std::optional<std::uint64_t> size_of(const Call& call);

// These two may take the Runtime's lock.
// The device that the call names, or its stream's, or the thread's.
int device_of(const Call& call, Runtime& runtime);
// The kernel that the call launches or asks about; null if there is none.
const Function* function_of(const Call& call, Runtime& runtime);

}  // namespace hiptape
