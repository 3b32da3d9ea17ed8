#include "device/runtime/signals.hpp"

#include "device/runtime/allocating.hpp"
#include "device/runtime/queueing.hpp"

namespace hiptape {
namespace {

constexpr std::uint32_t kMaxBatch = 256;

void forget(Caller& caller, const Event& point) {
  caller.runtime.tell([&](Observer& observer) { observer.closing(caller, point); });
}

void tell_order(Caller& caller, const Stream& stream, const Event& point) {
  caller.runtime.tell([&](Observer& observer) { observer.ordering(stream, point); });
}

}  // namespace

bool ValueWait::is_met_by(Word found) const {
  switch (comparison) {
    case Comparison::at_least: return (found & mask) >= value;
    case Comparison::equal: return (found & mask) == value;
    case Comparison::any_bit_set: return (found & mask & value) != 0;
    default: return (~(found | value) & mask) != 0;
  }
}

Signals::Signal& Signals::signal_at(Caller& caller, const Place& place) {
  Signal& signal = signals_[place.address];
  if (signal.allocation == place.allocation->serial) return signal;
  for (const Written& written : signal.writes) forget(caller, written.point);
  return signal = {place.allocation->serial, {}, {}};
}

Error Signals::write(Caller& caller, Stream& stream, const ValueWrite& write) {
  HIPTAPE_TRY(prepare_for_work(caller, stream));
  Signal& signal = signal_at(caller, write.to);
  if (signal.writes.size() == kHistory) {
    forget(caller, signal.writes.front().point);
    signal.writes.pop_front();
  }
  const Event& point = signal.writes.emplace_back(Written{write.value, {.device = stream.device}}).point;
  caller.runtime.tell([&](Observer& observer) {
    observer.enqueuing(caller, stream, Fill{write.to, {write.size}, static_cast<std::uint32_t>(write.value), 4});
    observer.recording(point, stream);
  });
  std::erase_if(signal.waiters, [&](const Waiter& waiter) {
    if (!waiter.wait.is_met_by(write.value)) return false;
    const Stream* waiting = waiter.stream == Handle::null ? caller.runtime.gpu(waiter.device).default_stream.get()
                                                          : caller.runtime.streams.find(waiter.stream);
    if (waiting != nullptr) tell_order(caller, *waiting, point);
    return true;
  });
  return caller.engine().enqueue(caller, stream, write);
}

Error Signals::wait(Caller& caller, Stream& stream, const ValueWait& wait) {
  HIPTAPE_TRY(prepare_for_work(caller, stream));
  Signal& signal = signal_at(caller, wait.at);
  // The wait ends with the first of the latest writes that meet it.
  const Written* first = nullptr;
  for (const Written& written : signal.writes) {
    first = !wait.is_met_by(written.value) ? nullptr : (first != nullptr ? first : &written);
  }
  if (first != nullptr) {
    tell_order(caller, stream, first->point);
  } else if (stream.is_default || stream.handle != Handle::null) {
    if (signal.waiters.size() == kHistory) signal.waiters.pop_front();
    signal.waiters.push_back({wait, stream.handle, stream.device});
  }
  return caller.engine().enqueue(caller, stream, wait);
}

Error perform(Caller& caller, Stream* stream, const MemoryOperation& operation, Word mask) {
  using enum MemoryOperation::Type;
  const MemoryOperation::Type type = operation.operation;
  const bool is_wait = type == wait_32 || type == wait_64;
  if (!is_wait && type != write_32 && type != write_64) return Error::InvalidValue;
  const bool is_wide = type == wait_64 || type == write_64;
  const std::uint32_t size = is_wide ? 8 : 4;
  const Place place = caller.runtime.memory.locate(operation.address);
  if (place.is_pageable() || !is_in_bounds(place, {size})) return Error::InvalidValue;
  const Comparison comparison{operation.flags};
  if (is_wait && comparison > Comparison::any_bit_clear) return Error::InvalidValue;
  if (stream == nullptr) return Error::Success;

  const Word value = is_wide ? operation.value64 : operation.value;
  Signals& signals = *caller.runtime.signals;
  return is_wait ? signals.wait(caller, *stream, {place, size, comparison, value, is_wide ? mask : mask & UINT32_MAX})
                 : signals.write(caller, *stream, {place, size, value});
}

Error check_batch(Caller& caller, const MemoryOperation* operations, std::uint32_t count, std::uint32_t flags) {
  if (operations == nullptr || count == 0 || count > kMaxBatch || flags != 0) return Error::InvalidValue;
  for (const MemoryOperation& operation : std::span(operations, count))
    HIPTAPE_TRY(perform(caller, nullptr, operation));
  return Error::Success;
}

}  // namespace hiptape
