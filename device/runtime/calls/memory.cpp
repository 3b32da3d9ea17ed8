#include "device/runtime/allocating.hpp"
#include "device/runtime/calls/handlers.hpp"
#include "device/runtime/pools.hpp"
#include "device/runtime/queueing.hpp"

namespace hiptape::calls {
namespace {

constexpr std::uint32_t kAttachGlobal = 1;
constexpr std::uint32_t kAttachHost = 2;
constexpr std::uint32_t kSignalMemory = 2;
constexpr std::uint32_t kLastDeviceMallocFlag = 4;
constexpr std::uint32_t kCoherentAndNot = 0xc000'0000;
constexpr std::uint64_t kPitchAlignment = 256;

Error allocate_pitched(Caller& caller, Address* pointer, std::uint64_t* pitch, const Extent& extent) {
  if (pointer == nullptr || pitch == nullptr) return InvalidValue;
  if (extent.empty()) return answer(pointer, 0);
  const std::uint64_t row = std::max(caller.chosen(pitch), round_up(extent.width, kPitchAlignment));
  std::uint64_t size = 0;
  if (row < extent.width || __builtin_mul_overflow(row, extent.height, &size) ||
      __builtin_mul_overflow(size, extent.depth, &size)) {
    return OutOfMemory;
  }
  HIPTAPE_TRY(allocate(caller, {.size = size, .rows = extent.height}, pointer));
  return answer(pitch, row);
}

// Freeing waits for all of the owning device's work. `pointer` may lie anywhere in the block.
Error wait_and_release(Caller& caller, Address pointer) {
  const Allocation* before = caller.runtime.memory.locate(pointer).allocation;
  if (before == nullptr || before->is_variable) return InvalidValue;
  HIPTAPE_TRY(wait_for_device(caller, before->device));
  Allocation* allocation = caller.runtime.memory.locate(pointer).allocation;
  return allocation != nullptr ? free_allocation(caller, *allocation) : InvalidValue;
}

bool is_registered(Caller& caller, Address pointer) {
  const Allocation* allocation = caller.runtime.memory.locate(pointer).allocation;
  return allocation != nullptr && allocation->kind == MemoryKind::registered;
}

}  // namespace

[[gnu::flatten]] Error hipMalloc(Caller& caller, Address* pointer, std::uint64_t size) {
  return pointer == nullptr ? InvalidValue : allocate(caller, {.size = size}, pointer);
}

Error hipExtMallocWithFlags(Caller& caller, Address* pointer, std::uint64_t size, std::uint32_t flags) {
  if (pointer == nullptr || flags > kLastDeviceMallocFlag) return InvalidValue;
  if (flags != kSignalMemory) return allocate(caller, {.size = size, .flags = flags}, pointer);
  // The host reads and writes a signal directly.
  return size == sizeof(Word) ? allocate(caller, {.size = size, .kind = MemoryKind::pinned}, pointer) : InvalidValue;
}

Error hipMallocPitch(Caller& caller, Address* pointer, std::uint64_t* pitch, std::uint64_t width,
                     std::uint64_t height) {
  return allocate_pitched(caller, pointer, pitch, {width, height});
}

Error hipMemAllocPitch(Caller& caller, Address* pointer, std::uint64_t* pitch, std::uint64_t width,
                       std::uint64_t height, std::uint32_t element_size) {
  if (width == 0 || height == 0 || (element_size != 4 && element_size != 8 && element_size != 16)) return InvalidValue;
  return allocate_pitched(caller, pointer, pitch, {width, height});
}

Error hipMalloc3D(Caller& caller, PitchedPointer* pitched, Extent extent) {
  if (pitched == nullptr) return InvalidValue;
  HIPTAPE_TRY(allocate_pitched(caller, &pitched->ptr, &pitched->pitch, extent));
  if (extent.empty()) pitched->pitch = 0;
  pitched->xsize = extent.width;
  pitched->ysize = extent.height;
  return Success;
}

Error hipMallocManaged(Caller& caller, Address* pointer, std::uint64_t size, std::uint32_t flags) {
  if (pointer == nullptr || size == 0 || (flags != kAttachGlobal && flags != kAttachHost)) return InvalidValue;
  return allocate(caller, {.size = size, .kind = MemoryKind::managed, .flags = flags}, pointer);
}

Error hipHostMalloc(Caller& caller, Address* pointer, std::uint64_t size, std::uint32_t flags) {
  if (pointer == nullptr || (size > 0 && (flags & kCoherentAndNot) == kCoherentAndNot)) return InvalidValue;
  return allocate(caller, {.size = size, .kind = MemoryKind::pinned, .flags = flags}, pointer);
}

Error hipHostAlloc(Caller& caller, Address* pointer, std::uint64_t size, std::uint32_t flags) {
  return flags > 7 ? InvalidValue : hipHostMalloc(caller, pointer, size, flags);
}

Error hipMallocHost(Caller& caller, Address* pointer, std::uint64_t size) {
  return hipHostMalloc(caller, pointer, size, 0);
}

[[gnu::flatten]] Error hipFree(Caller& caller, Address pointer) {
  return pointer == 0 ? Success : wait_and_release(caller, pointer);
}

Error hipHostFree(Caller& caller, Address pointer) {
  return is_registered(caller, pointer) ? InvalidValue : hipFree(caller, pointer);
}

Error hipHostRegister(Caller& caller, Address pointer, std::uint64_t size, std::uint32_t flags) {
  if (pointer == 0 || size == 0 || flags > 15 || !fits(pointer, size, UINT64_MAX)) return InvalidValue;
  // HIP lets memory be registered again. The first registration stands for both.
  if (caller.runtime.memory.overlaps(pointer, size)) return Success;
  return allocate(caller, {.address = pointer, .size = size, .kind = MemoryKind::registered, .flags = flags}, &pointer);
}

Error hipHostUnregister(Caller& caller, Address pointer) {
  if (pointer == 0) return InvalidValue;
  return is_registered(caller, pointer) ? wait_and_release(caller, pointer) : HostMemoryNotRegistered;
}

Error hipMemGetInfo(Caller& caller, std::uint64_t* free, std::uint64_t* total) {
  MemoryInfo info{};
  HIPTAPE_TRY(caller.engine().memory_info(caller.thread.device, info));
  answer_if_asked(free, info.free);
  answer_if_asked(total, info.total);
  return Success;
}

}  // namespace hiptape::calls
