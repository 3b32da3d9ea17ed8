// The stand-in's one global root.
#pragma once

#include "device/api/abi.hpp"
#include "device/api/call.hpp"

namespace hiptape {

// The release that this stand-in passes for. exports.cpp, which is compiled for each ABI, defines it.
extern const HipVersion kStandInVersion;

// Answers a call that came through an export. The first starts the session.
void dispatch(Call& call) noexcept;

}  // namespace hiptape
