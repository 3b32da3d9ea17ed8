#pragma once

#include "replay/link/protocol.hpp"

namespace hiptape {

// The program's frames on this thread, innermost first: hiptape's own are left out.
std::vector<StackFrame> program_stack();

// The same in two steps, of which the first is much the cheaper.
std::vector<Address> return_addresses();
std::vector<StackFrame> frames_of(std::span<const Address> returns);

// A return address, and where on the stack it lies.
struct Return {
  // It reads other functions' frames.
  [[gnu::no_sanitize_address]] bool is_in_place() const { return *pointer_to<const volatile Address>(slot) == address; }

  Address slot, address;
};

// Those from the program's innermost frame outwards.
std::vector<Return> program_returns();

// The file that `address` was loaded from; empty if there is none.
std::string module_at(Address address);

}  // namespace hiptape
