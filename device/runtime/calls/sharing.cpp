// Memory, events and pools that other processes can open. Where another runtime has answered, the names are that one's,
// and the engine shares nothing by them: what the other process did comes with the downloads.
#include <sys/mman.h>
#include <unistd.h>

#include "device/runtime/allocating.hpp"
#include "device/runtime/calls/handlers.hpp"
#include "device/runtime/pools.hpp"
#include "device/runtime/queueing.hpp"

namespace hiptape::calls {
namespace {

// What the file behind an exported pool holds.
struct PoolExport {
  static constexpr Word kMark = 0x6c6f'6f70'7069'68;  // "hippool"
  Word mark = kMark;
  std::array<std::int32_t, 3> reuse_policies = {};
  std::array<Access, 65> access = {};  // By device.
};

Error check_engine(const Caller& caller) { return caller.engine().can_share() ? Success : caller.unmodelled(); }

// A handle for a pointer into a block opens the whole block.
template <class Export>
Error export_block(Caller& caller, Export* output, Address pointer, Error refusal) {
  if (output == nullptr || pointer == 0) return InvalidValue;
  if (caller.call.following) return Success;
  HIPTAPE_TRY(check_engine(caller));
  const Place place = caller.runtime.memory.locate(pointer);
  if (place.is_on_host() || place.allocation->reservation) return refusal;
  Export exported{};
  HIPTAPE_TRY(caller.engine().share(*place.allocation, exported.name));
  exported.size = place.allocation->size;
  exported.offset = place.offset();
  return answer(output, exported);
}

Allocation* block_of(const Caller& caller, const Import& import) {
  Allocation* allocation = caller.runtime.memory.locate(import.address).allocation;
  return allocation != nullptr && allocation->serial == import.serial ? allocation : nullptr;
}

Error import_block(Caller& caller, Address* pointer, const SharedName& name, const Allocation& request, Error refusal) {
  HIPTAPE_TRY(check_engine(caller));
  const auto back = [&](Allocation& allocation) {
    return caller.call.following ? caller.engine().allocate(allocation) : caller.engine().attach(allocation, name);
  };
  const Error error = allocate_with(caller, request, caller.chosen(pointer), back, pointer);
  return error == NotFound ? refusal : error;
}

int descriptor_in(const void* argument) { return static_cast<int>(address_of(argument)); }

}  // namespace

Error hipIpcGetMemHandle(Caller& caller, IpcMemoryHandle* handle, Address pointer) {
  HIPTAPE_TRY(export_block(caller, handle, pointer, InvalidValue));
  if (!caller.call.following) handle->owner = getpid();
  return Success;
}

// Opening a block again gives the same address, and it then has to be closed again.
Error hipIpcOpenMemHandle(Caller& caller, Address* pointer, IpcMemoryHandle handle, std::uint32_t flags) {
  const std::uint32_t lazy_peer_access = caller.runtime.is_before(6) ? 0 : 1;
  if (pointer == nullptr || handle.size == 0) return InvalidValue;
  if (!caller.call.following) {
    if (flags != lazy_peer_access) return InvalidValue;
    if (handle.owner == getpid()) return InvalidContext;
  }
  auto& imports = caller.runtime.pools->imports;
  if (const auto known = imports.find(handle.name); known != imports.end() && block_of(caller, known->second)) {
    ++known->second.opens;
    return answer(pointer, known->second.address);
  }
  const Allocation request{.size = handle.size, .device = caller.thread.device};
  HIPTAPE_TRY(import_block(caller, pointer, handle.name, request, InvalidDevicePointer));
  imports[handle.name] = {*pointer, caller.runtime.memory.locate(*pointer).allocation->serial, 1};
  return Success;
}

Error hipIpcCloseMemHandle(Caller& caller, Address pointer) {
  const Allocation* before = caller.runtime.memory.locate(pointer).allocation;
  if (before == nullptr) return InvalidValue;
  const std::uint64_t serial = before->serial;
  HIPTAPE_TRY(wait_for_device(caller, before->device));
  auto& imports = caller.runtime.pools->imports;
  const auto entry = std::ranges::find(imports, serial, [](const auto& import) { return import.second.serial; });
  Allocation* block = entry != imports.end() ? block_of(caller, entry->second) : nullptr;
  if (block == nullptr) return InvalidValue;
  if (--entry->second.opens > 0) return Success;
  imports.erase(entry);
  return release(caller, *block);
}

// From now on another process may record the event, so a wait for it always goes to the engine.
Error hipIpcGetEventHandle(Caller& caller, IpcEventHandle* output, Handle handle) {
  Event* event = caller.runtime.events.find(handle);
  if (output == nullptr || event == nullptr) return InvalidValue;
  if (!caller.call.following) {
    if ((event->flags & Event::kInterprocess) == 0) return InvalidConfiguration;
    HIPTAPE_TRY(check_engine(caller));
    *output = {};
    HIPTAPE_TRY(caller.engine().share(*event, output->name));
  }
  event->recorded = true;
  return Success;
}

Error hipIpcOpenEventHandle(Caller& caller, Handle* output, IpcEventHandle handle) {
  if (output == nullptr) return InvalidValue;
  HIPTAPE_TRY(check_engine(caller));
  auto event = std::make_shared<Event>(
      Event{.device = caller.thread.device, .flags = Event::kDisableTiming | Event::kInterprocess, .recorded = true});
  HIPTAPE_TRY(caller.engine().open(*event));
  const Error error = caller.call.following ? Success : caller.engine().attach(*event, handle.name);
  if (error != Success) return error == NotFound ? InvalidValue : error;
  caller.publish(caller.runtime.events, std::move(event), output);
  return Success;
}

Error hipMemExportToShareableHandle(Caller& caller, int* descriptor, Handle handle, int type, std::uint64_t flags) {
  PhysicalMemory* memory = caller.runtime.pools->physical.find(handle);
  if (descriptor == nullptr || memory == nullptr || flags != 0 || type != kFileDescriptorHandle) return InvalidValue;
  const AllocationProperties& properties = memory->properties;
  const int requested = caller.runtime.is_before(5, 3) ? load<OldAllocationProperties>(&properties).requestedHandleType
                                                       : properties.requestedHandleType;
  if (requested != type) return InvalidValue;
  HIPTAPE_TRY(check_engine(caller));
  HIPTAPE_TRY(caller.engine().share(*memory, *descriptor));
  if (memory->mappings == 0) return Success;
  for (const Allocation* allocation : caller.runtime.memory.all()) {
    if (!allocation->reservation) continue;
    for (const auto& [address, mapping] : allocation->reservation->mappings) {
      if (mapping.memory.get() == memory) HIPTAPE_TRY(caller.engine().map(*memory, address, mapping.size));
    }
  }
  return Success;
}

// The descriptor comes by pointer at first, and in later releases of HIP 7 as the pointer.
Error hipMemImportFromShareableHandle(Caller& caller, Handle* handle, void* shareable, int type) {
  if (handle == nullptr || shareable == nullptr) return InvalidValue;
  HIPTAPE_TRY(check_engine(caller));
  const int device = caller.thread.device;
  // Only an engine that has the memory can tell its size.
  auto memory = std::make_shared<PhysicalMemory>(
      PhysicalMemory{.device = device,
                     .size = UINT64_MAX,
                     .properties = {kPinnedAllocation, type, {MemoryLocation::kDevice, device}, 0, 0},
                     .is_imported = true});
  const bool is_pointer = caller.runtime.is_before(7) || address_of(shareable) > INT32_MAX;
  HIPTAPE_TRY(caller.engine().attach(*memory, is_pointer ? load<int>(shareable) : descriptor_in(shareable)));
  caller.publish(caller.runtime.pools->physical, std::move(memory), handle);
  return Success;
}

Error hipMemPoolExportToShareableHandle(Caller& caller, int* descriptor, Handle handle, int type, std::uint32_t flags) {
  const Pool* pool = caller.runtime.pools->pools.find(handle);
  if (descriptor == nullptr || pool == nullptr || flags != 0) return InvalidValue;
  if (type == 0 || type != pool->handle_type) return InvalidValue;
  if (caller.engine().follows_real_runtime()) return Success;
  PoolExport exported{.reuse_policies = pool->reuse_policies};
  for (std::size_t device = 0; device < exported.access.size(); ++device) {
    const auto granted = pool->access.find(static_cast<int>(device));
    if (granted != pool->access.end()) exported.access[device] = granted->second;
  }
  exported.access.at(static_cast<std::size_t>(pool->device)) = Access::read_write;
  const int file = memfd_create("hiptape-pool", MFD_CLOEXEC);
  if (write(file, &exported, sizeof exported) == sizeof exported) return answer(descriptor, file);
  close(file);
  return InvalidValue;
}

// The pool is the first device's, whichever it was exported from.
Error hipMemPoolImportFromShareableHandle(Caller& caller, Handle* handle, void* shareable, int type,
                                          std::uint32_t flags) {
  if (handle == nullptr || shareable == nullptr || type == 0 || flags != 0) return InvalidValue;
  auto pool = std::make_shared<Pool>();
  PoolExport exported{.mark = 0};
  if (pread(descriptor_in(shareable), &exported, sizeof exported, 0) == sizeof exported &&
      exported.mark == PoolExport::kMark) {
    pool->reuse_policies = exported.reuse_policies;
    for (int device = 0; const Access access : exported.access) pool->access[device++] = access;
  } else if (!caller.call.following) {
    return OutOfMemory;
  }
  caller.publish(caller.runtime.pools->pools, std::move(pool), handle);
  return Success;
}

Error hipMemPoolExportPointer(Caller& caller, PoolPointerExport* output, Address pointer) {
  return export_block(caller, output, pointer, OutOfMemory);
}

Error hipMemPoolImportPointer(Caller& caller, Address* pointer, Handle handle, const PoolPointerExport* exported) {
  const std::shared_ptr<Pool> pool = caller.runtime.pools->pools.share(handle);
  if (pointer == nullptr || !pool || exported == nullptr) return InvalidValue;
  const Allocation request{.size = exported->size, .device = pool->device, .pool = pool};
  HIPTAPE_TRY(import_block(caller, pointer, exported->name, request, OutOfMemory));
  usage_of(caller, *pool).take(exported->size);
  return Success;
}

}  // namespace hiptape::calls
