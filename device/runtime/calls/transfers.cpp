#include "device/runtime/calls/transfers.hpp"

#include "device/runtime/allocating.hpp"
#include "device/runtime/queueing.hpp"

namespace hiptape::calls {

Place pitched_place(Caller& caller, Address pointer, std::uint64_t pitch, std::uint64_t rows) {
  Place place = caller.runtime.memory.locate(pointer);
  place.pitch = pitch;
  place.slice = pitch * rows;
  return place;
}

Error transfer(Caller& caller, Stream& stream, const Copy& copy, bool synchronous) {
  if (!is_in_bounds(copy.from, copy.extent) || !is_in_bounds(copy.to, copy.extent)) return InvalidValue;
  // Freed device memory is pageable to HIP, which would then read or write whatever is at that address.
  for (const Place& side : {copy.from, copy.to}) {
    if (side.is_pageable() && kQuietRange.contains(side.address)) return InvalidValue;
  }
  if (!is_accessible(copy.from, Access::read) || !is_accessible(copy.to, Access::read_write)) return Unknown;
  if (is_diverted(caller, stream)) return divert(caller, stream, copy);
  const bool touches_host = copy.to.is_on_host() || copy.from.is_on_host();
  const bool must_wait = copy.to.is_pageable() || (synchronous && touches_host);
  const bool stages_source = copy.from.is_pageable() && copy.extent.volume() <= kMiB;
  const bool happens_to_wait = caller.runtime.is_before(5, 3) ? synchronous || copy.from.is_pageable()
                                                              : copy.from.is_pageable() && !stages_source;
  HIPTAPE_TRY(enqueue(caller, stream, copy));
  if (must_wait) return wait_for(caller, stream);
  return happens_to_wait ? caller.engine().stall(caller, stream) : Success;
}

Error transfer(Caller& caller, Stream& stream, const Fill& fill, bool synchronous) {
  if (fill.to.is_pageable() || !is_in_bounds(fill.to, fill.extent)) return InvalidValue;
  if (!is_accessible(fill.to, Access::read_write)) return Unknown;
  const bool on_host = fill.to.is_on_host();
  const bool at_base = fill.to.offset() == 0;
  HIPTAPE_TRY(enqueue(caller, stream, fill));
  if (!synchronous) return Success;
  if (on_host) return wait_for(caller, stream);
  return at_base ? Success : caller.engine().stall(caller, stream);
}

}  // namespace hiptape::calls
