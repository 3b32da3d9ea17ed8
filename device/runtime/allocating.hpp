// Memory as the handlers use it.
#pragma once

#include "device/runtime/runtime.hpp"

namespace hiptape {

// Makes the allocation that `request` describes, on the current device. A size of 0 gives a null pointer.
Error allocate(Caller& caller, Allocation request, Address* pointer);

// The same on `request.device`, at `wanted` if that is free. `back` gives the allocation its memory.
Error allocate_with(Caller& caller, const Allocation& request, Address wanted,
                    const std::function<Error(Allocation&)>& back, Address* pointer);

// Does not wait for the work that may be using it.
Error release(Caller& caller, Allocation& allocation);
// Takes the allocation out of the model, and leaves its memory to the caller to release.
std::unique_ptr<Allocation> withdraw(Caller& caller, const Allocation& allocation);

// Finds the variable's memory on the current device, placing it on first use. `pointer`, if given, gets its address.
Error place_symbol(Caller& caller, Symbol& symbol, Allocation*& storage, Address* pointer = nullptr);
Error place_managed_variable(Caller& caller, std::string_view name, Bytes initial_value, Address* pointer);

// Releases the module's variables on one device, or on all.
void release_symbols(Caller& caller, Module& module, std::optional<int> device = std::nullopt);

// Whether `extent` at `place` stays inside its allocation. Pageable memory has no known bounds.
bool is_in_bounds(const Place& place, const Extent& extent);
// False for virtual memory that no device has been given this access to.
bool is_accessible(const Place& place, Access wanted);

}  // namespace hiptape
