#include "device/runtime/allocating.hpp"

#include <algorithm>

#include "device/runtime/pools.hpp"

namespace hiptape {
namespace {

Address choose_address(Runtime& runtime, const Allocation& allocation, Address wanted) {
  if (wanted != 0 && fits(wanted, allocation.size, UINT64_MAX) && !runtime.memory.overlaps(wanted, allocation.size)) {
    return wanted;
  }
  // What the host can touch has pages of its own, so that they can be shared with another process.
  const Profile& device = runtime.gpu(allocation.device).profile;
  const bool paged =
      allocation.is_host_visible() || allocation.size >= kPageSize || device.integrated != 0 || device.isLargeBar != 0;
  return runtime.memory.propose(allocation.size, paged ? kPageSize : 256);
}

// `back` gives the allocation its memory.
template <class Backer>
Error add_allocation(Caller& caller, Allocation&& request, Address wanted, Allocation*& added, const Backer& back,
                     std::optional<int> device = std::nullopt) {
  Runtime& runtime = caller.runtime;
  auto allocation = std::make_unique<Allocation>(std::move(request));
  allocation->device = device.value_or(caller.thread.device);
  if (allocation->kind != MemoryKind::registered) allocation->address = choose_address(runtime, *allocation, wanted);
  if (allocation->address == 0) return Error::OutOfMemory;
  HIPTAPE_TRY(back(*allocation));
  allocation->serial = ++runtime.allocation_count;
  added = &runtime.memory.insert(std::move(allocation));
  runtime.tell([&](Observer& observer) { observer.allocated(caller, *added); });
  return Error::Success;
}

}  // namespace

Error allocate(Caller& caller, Allocation request, Address* pointer) {
  if (request.size == 0) {
    *pointer = 0;
    return Error::Success;
  }
  Allocation* added = nullptr;
  const auto back = [&](Allocation& allocation) { return caller.engine().allocate(allocation); };
  HIPTAPE_TRY(add_allocation(caller, std::move(request), caller.chosen(pointer), added, back));
  *pointer = added->address;
  return Error::Success;
}

Error allocate_with(Caller& caller, const Allocation& request, Address wanted,
                    const std::function<Error(Allocation&)>& back, Address* pointer) {
  Allocation* added = nullptr;
  HIPTAPE_TRY(add_allocation(caller, Allocation(request), wanted, added, back, request.device));
  *pointer = added->address;
  return Error::Success;
}

std::unique_ptr<Allocation> withdraw(Caller& caller, const Allocation& allocation) {
  caller.runtime.tell([&](Observer& observer) { observer.releasing(caller, allocation); });
  if (allocation.pool) usage_of(caller, *allocation.pool).used -= allocation.size;
  return caller.runtime.memory.remove(allocation);
}

Error release(Caller& caller, Allocation& allocation) { return caller.engine().release(*withdraw(caller, allocation)); }

Error place_symbol(Caller& caller, Symbol& symbol, Allocation*& storage, Address* pointer) {
  const Address wanted = pointer != nullptr ? caller.chosen(pointer) : 0;
  Allocation*& slot = symbol.managed != nullptr ? symbol.managed : symbol.storage[caller.thread.device];
  if (slot == nullptr) {
    const CodeObject* code = caller.runtime.code_of(*symbol.module, caller.thread.device);
    const Variable* variable = code != nullptr ? code->variable(symbol.name) : nullptr;
    if (variable == nullptr) return Error::InvalidSymbol;
    const auto back = [&](Allocation& allocation) {
      return caller.engine().place_variable(allocation, symbol.name, variable->initial_value);
    };
    HIPTAPE_TRY(add_allocation(caller, {.size = variable->size, .is_variable = true}, 0, slot, back));
  }
  storage = slot;
  // Another runtime shows where it keeps a variable only now, when the program asks.
  if (wanted != 0 && wanted != slot->address) caller.runtime.memory.add_mirror(*slot, wanted);
  if (pointer != nullptr) *pointer = slot->mirror != 0 ? slot->mirror : slot->address;
  return Error::Success;
}

Error place_managed_variable(Caller& caller, std::string_view name, Bytes initial_value, Address* pointer) {
  Allocation* added = nullptr;
  const auto back = [&](Allocation& allocation) {
    return caller.engine().place_variable(allocation, name, initial_value);
  };
  HIPTAPE_TRY(add_allocation(caller, {.size = initial_value.size(), .kind = MemoryKind::managed, .is_variable = true},
                             caller.chosen(pointer), added, back));
  *pointer = added->address;
  return Error::Success;
}

void release_symbols(Caller& caller, Module& module, std::optional<int> device) {
  for (auto& [name, symbol] : module.symbols) {
    for (auto& [home, storage] : symbol.storage) {
      if (storage != nullptr && device.value_or(home) == home) release(caller, *std::exchange(storage, nullptr));
    }
  }
}

bool is_in_bounds(const Place& place, const Extent& extent) {
  if (place.is_pageable() || extent.empty()) return true;
  // No allocation is as large as 2^62 bytes, and below that the sum cannot overflow.
  const auto product = [](std::uint64_t a, std::uint64_t b) {
    std::uint64_t result = 0;
    return __builtin_mul_overflow(a, b, &result) ? 1ULL << 62 : std::min<std::uint64_t>(result, 1ULL << 62);
  };
  const std::uint64_t span =
      product(extent.depth - 1, place.slice) + product(extent.height - 1, place.pitch) + product(extent.width, 1);
  if (place.allocation->reservation) return !place.allocation->reservation->covering(place.address, span).empty();
  return fits(place.offset(), span, place.allocation->size);
}

bool is_accessible(const Place& place, Access wanted) {
  if (place.is_pageable() || !place.allocation->reservation) return true;
  const auto mappings = place.allocation->reservation->covering(place.address, 1);
  return !mappings.empty() && std::ranges::any_of(mappings.front()->second.access,
                                                  [&](const auto& entry) { return entry.second >= wanted; });
}

}  // namespace hiptape
