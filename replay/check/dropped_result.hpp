#pragma once

#include "device/support/bytes.hpp"

namespace hiptape {

// Whether the program certainly throws away the result of a call, going by the x86-64 code that the call returns to.
// `returns` are the program's return addresses, innermost first: a result that is only passed up is followed.
bool drops_result(std::span<const Address> returns);

}  // namespace hiptape
