// Stream memory operations. HIP does not capture them: on a capturing stream too they run at once.
#include "device/runtime/calls/handlers.hpp"
#include "device/runtime/queueing.hpp"
#include "device/runtime/signals.hpp"

namespace hiptape::calls {
namespace {

using enum MemoryOperation::Type;

Error enqueue_one(Caller& caller, Handle handle, MemoryOperation::Type type, Address address, Word value,
                  std::uint32_t flags = 0, Word mask = UINT64_MAX) {
  if (address == 0) return InvalidValue;
  Stream* stream = find_stream(caller, handle);
  if (stream == nullptr) return ContextIsDestroyed;
  return perform(caller, stream,
                 {.operation = type, .address = address, .value64 = value, .flags = flags, .unused = {}}, mask);
}

}  // namespace

Error hipStreamWaitValue32(Caller& caller, Handle stream, Address address, std::uint32_t value, std::uint32_t flags,
                           std::uint32_t mask) {
  return enqueue_one(caller, stream, wait_32, address, value, flags, mask);
}

Error hipStreamWaitValue64(Caller& caller, Handle stream, Address address, Word value, std::uint32_t flags, Word mask) {
  return enqueue_one(caller, stream, wait_64, address, value, flags, mask);
}

Error hipStreamWriteValue32(Caller& caller, Handle stream, Address address, std::uint32_t value, std::uint32_t) {
  return enqueue_one(caller, stream, write_32, address, value);
}

Error hipStreamWriteValue64(Caller& caller, Handle stream, Address address, Word value, std::uint32_t) {
  return enqueue_one(caller, stream, write_64, address, value);
}

Error hipStreamBatchMemOp(Caller& caller, Handle handle, std::uint32_t count, const MemoryOperation* operations,
                          std::uint32_t flags) {
  HIPTAPE_TRY(check_batch(caller, operations, count, flags));
  Stream* stream = find_stream(caller, handle);
  if (stream == nullptr) return ContextIsDestroyed;
  for (const MemoryOperation& operation : std::span(operations, count)) HIPTAPE_TRY(perform(caller, stream, operation));
  return Success;
}

}  // namespace hiptape::calls
