// One handler for each row of the API table, with the row's parameters. The files beside this one define them, a
// family to a file. Checks run in the order that the real runtime makes them, since that decides which error wins.
#pragma once

#include "device/api/roles.hpp"
#include "device/runtime/runtime.hpp"

namespace hiptape::calls {

using namespace role;

#define HIPTAPE_ROW(family, Result, id, name, node, traits, errors, ...) \
  Result::Type name(Caller& __VA_OPT__(, HIPTAPE_EACH(HIPTAPE_PARAM_TYPE, __VA_ARGS__)));
#define HIPTAPE_EVENT_ROW(...)
#include "device/api/table.inc"

using enum Error;

// Whether a refusal applies that HIP 6.4's source has, and HIP 5's may lack. A runtime that is followed knows best.
inline bool is_strict(const Caller& caller) {
  return !caller.runtime.is_before(6) && (!caller.call.following || caller.call.error() != Success);
}

// The same for one that HIP 7 may have dropped.
inline bool is_strict_hip_6(const Caller& caller) { return is_strict(caller) && caller.runtime.is_before(7); }

// Writes a query's answer. A null output is an invalid value.
template <class T>
Error answer(T* output, std::type_identity_t<T> value) {
  if (output == nullptr) return InvalidValue;
  *output = value;
  return Success;
}

template <class T>
void answer_if_asked(T* output, std::type_identity_t<T> value) {
  if (output != nullptr) *output = value;
}

}  // namespace hiptape::calls
