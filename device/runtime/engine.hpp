#pragma once

#include <optional>
#include <vector>

#include "device/api/sharing_abi.hpp"
#include "device/profile/profile.hpp"
#include "device/runtime/objects.hpp"

namespace hiptape {

class Runtime;
struct Caller;
struct AccessDescription;
struct Module;
struct PhysicalMemory;
struct ValueWait;
struct ValueWrite;
struct Variable;

struct MemoryInfo {
  std::uint64_t free, total;
};

// Does the work that the Runtime has checked. HIP's rules are all in the Runtime, so an engine sees only valid
// requests. The defaults do nothing and succeed, which is all that a model needs when it follows another runtime.
//
// Every call is made with the Runtime's lock held. An engine may release it while it waits, or calls a driver.
class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  // Called once, when the program first needs a device. Returns the devices.
  virtual std::vector<Profile> start(Runtime& runtime) = 0;
  virtual void after_fork() {}
  // Then that one calls the program's destructors and writes its files.
  virtual bool follows_real_runtime() const { return false; }
  // False if its kernels run, and so would need real texture objects.
  virtual bool can_bind_textures() const { return true; }

  // `allocation.address` is a proposal, which the engine may change, except for registered memory.
  virtual Error allocate(Allocation& /*allocation*/) { return Error::Success; }
  virtual Error release(Allocation& /*allocation*/) { return Error::Success; }
  virtual Error memory_info(int /*device*/, MemoryInfo& /*info*/) { return Error::Success; }
  // As allocate, for a module's variable. `initial_value` may be shorter than it; the rest is zero.
  virtual Error place_variable(Allocation& /*allocation*/, std::string_view /*name*/, Bytes /*initial_value*/) {
    return Error::Success;
  }

  // A pool's block. The stream's earlier work may still be using one that is released.
  virtual Error allocate_in_order(Stream& /*stream*/, Allocation& allocation) { return allocate(allocation); }
  virtual Error release_in_order(Stream& /*stream*/, Allocation& allocation) { return release(allocation); }

  // Virtual memory. Its addresses are an allocation with a `reservation`.
  virtual std::uint64_t granularity() { return kPageSize; }
  virtual Error create(PhysicalMemory& /*memory*/) { return Error::Success; }
  virtual Error release(PhysicalMemory& /*memory*/) { return Error::Success; }
  virtual Error map(PhysicalMemory& /*memory*/, Address /*address*/, std::uint64_t /*size*/) { return Error::Success; }
  virtual Error unmap(PhysicalMemory& /*memory*/, Address /*address*/, std::uint64_t /*size*/) {
    return Error::Success;
  }
  virtual Error set_access(Address /*address*/, std::uint64_t /*size*/, const AccessDescription& /*access*/) {
    return Error::Success;
  }

  // Other processes. What `share` names, `attach` finds there, in place of allocate or create. A name that is not
  // live gives NotFound, and one of the process's own InvalidContext.
  virtual bool can_share() const { return true; }
  virtual Error share(Allocation& /*allocation*/, SharedName& /*name*/) { return Error::Success; }
  virtual Error attach(Allocation& /*allocation*/, const SharedName& /*name*/) { return Error::Success; }
  virtual Error share(Event& /*event*/, SharedName& /*name*/) { return Error::Success; }
  virtual Error attach(Event& /*event*/, const SharedName& /*name*/) { return Error::Success; }
  // The memory's mappings have to be made again afterwards.
  virtual Error share(PhysicalMemory& /*memory*/, int& /*descriptor*/) { return Error::Success; }
  virtual Error attach(PhysicalMemory& /*memory*/, int /*descriptor*/) { return Error::Success; }

  // The engine may change `stream.cu_mask` to the one that it grants.
  virtual Error open(Stream& /*stream*/) { return Error::Success; }
  virtual Error open(Event& /*event*/) { return Error::Success; }

  // Work. A pageable source is read before the call returns.
  virtual Error enqueue(Caller& /*caller*/, Stream& /*stream*/, const Copy& /*copy*/) { return Error::Success; }
  virtual Error enqueue(Caller& /*caller*/, Stream& /*stream*/, const Fill& /*fill*/) { return Error::Success; }
  virtual Error enqueue(Caller& /*caller*/, Stream& /*stream*/, const Launch& /*launch*/) { return Error::Success; }
  virtual Error enqueue(Caller& /*caller*/, Stream& /*stream*/, const HostCall& /*call*/) { return Error::Success; }
  virtual Error enqueue(Caller& /*caller*/, Stream& /*stream*/, const ValueWrite& /*write*/) { return Error::Success; }
  virtual Error enqueue(Caller& /*caller*/, Stream& /*stream*/, const ValueWait& /*wait*/) { return Error::Success; }

  // Order.
  virtual Error record(Event& /*event*/, Stream& /*stream*/) { return Error::Success; }
  virtual Error order_after(Stream& /*stream*/, Event& /*event*/) { return Error::Success; }
  // The implicit order between the default stream and a blocking one.
  virtual Error order_after(Stream& /*later*/, Stream& /*earlier*/) { return Error::Success; }

  // Completion. A query gives Success or NotReady.
  virtual Error wait(Caller& /*caller*/, Stream& /*stream*/) { return Error::Success; }
  virtual Error wait(Caller& /*caller*/, Event& /*event*/) { return Error::Success; }
  virtual Error wait(Caller& /*caller*/, int /*device*/) { return Error::Success; }
  // A wait that HIP happens to make, and no program may count on.
  virtual Error stall(Caller& /*caller*/, Stream& /*stream*/) { return Error::Success; }
  // Code is about to go, most likely because the process ends. Lets the work finish, whatever comes of it.
  virtual void finish(Caller& /*caller*/, int /*device*/) {}
  virtual Error query(Stream& /*stream*/) { return Error::Success; }
  virtual Error query(Event& /*event*/) { return Error::Success; }
  virtual Error elapsed(Event& /*start*/, Event& /*stop*/, float& /*milliseconds*/) { return Error::Success; }

  // Kernels. Where an engine runs other code than the program's, it corrects what the metadata says.
  virtual Error describe(Function& /*function*/, int /*device*/, FunctionAttributes& /*attributes*/) {
    return Error::Success;
  }
  virtual Error occupancy(Function& /*function*/, int /*device*/, int /*block_size*/, std::uint64_t /*shared_bytes*/,
                          int& /*blocks*/) {
    return Error::Success;
  }
};

}  // namespace hiptape
