// What all the spellings of copy and set have in common.
#pragma once

#include "device/runtime/calls/handlers.hpp"

namespace hiptape::calls {

// Where a transfer goes, and whether it is of the kind that waits.
struct Issue {
  Handle stream;
  bool synchronous;
};

inline constexpr Issue kSynchronously{Handle::null, true};
constexpr Issue on(Handle stream) { return {stream, false}; }

constexpr bool is_valid(CopyKind kind) {
  return (kind >= CopyKind::host_to_host && kind <= CopyKind::inferred) || kind == CopyKind::device_to_device_no_cu;
}

Place pitched_place(Caller& caller, Address pointer, std::uint64_t pitch, std::uint64_t rows);

// Checks the bounds, enqueues, and waits where HIP does.
Error transfer(Caller& caller, Stream& stream, const Copy& copy, bool synchronous);
Error transfer(Caller& caller, Stream& stream, const Fill& fill, bool synchronous);

}  // namespace hiptape::calls
