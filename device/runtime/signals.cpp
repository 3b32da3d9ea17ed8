#include "device/runtime/signals.hpp"

#include "device/runtime/allocating.hpp"
#include "device/runtime/queueing.hpp"
#include "device/support/sanitizers.hpp"

namespace hiptape {
namespace {

constexpr std::uint32_t kMaxBatch = 256;

void forget(Caller& caller, const Event& gate) {
  caller.runtime.tell([&](Observer& observer) { observer.closing(caller, gate); });
}

// Makes room for one more.
void trim(Caller& caller, auto& history, std::size_t limit) {
  if (history.size() < limit) return;
  forget(caller, history.front().gate);
  history.pop_front();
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

bool ValueWait::is_seen_unmet() const {
  if (!at.is_on_host()) return false;
  const RacingLook look;
  Word found = 0;
  std::memcpy(&found, pointer_to(at.address), size);
  return !is_met_by(found);
}

Signals::Signal& Signals::signal_at(Caller& caller, const Place& place) {
  Signal& signal = signals_[place.address];
  if (signal.allocation == place.allocation->serial) return signal;
  for (const Written& written : signal.writes) forget(caller, written.gate);
  for (const Waiter& waiter : signal.waiters) forget(caller, waiter.gate);
  return signal = {place.allocation->serial, {}, {}};
}

Error Signals::write(Caller& caller, Stream& stream, const ValueWrite& write) {
  HIPTAPE_TRY(prepare_for_work(caller, stream));
  Signal& signal = signal_at(caller, write.to);
  trim(caller, signal.writes, kHistory);
  const Event& gate = signal.writes.emplace_back(Written{write.value, caller.runtime.wait_count, {}}).gate;
  caller.runtime.tell([&](Observer& observer) {
    observer.enqueuing(caller, stream, Fill{write.to, {write.size}, static_cast<std::uint32_t>(write.value), 4});
    observer.opening(gate, stream);
  });
  std::erase_if(signal.waiters, [&](const Waiter& waiter) {
    if (!waiter.wait.is_met_by(write.value)) return false;
    caller.runtime.tell([&](Observer& observer) { observer.opening(waiter.gate, stream); });
    forget(caller, waiter.gate);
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
  if (first != nullptr)
    caller.runtime.tell([&](Observer& observer) { observer.ordering(caller, stream, first->gate); });
  // After waiting for those writes, the host may have reset the value.
  if (first == nullptr || (signal.writes.back().wait_count != caller.runtime.wait_count && wait.is_seen_unmet())) {
    trim(caller, signal.waiters, kHistory);
    const Event& gate = signal.waiters.emplace_back(Waiter{wait, {}}).gate;
    caller.runtime.tell([&](Observer& observer) { observer.gating(caller, stream, gate); });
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
