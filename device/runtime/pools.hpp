// Memory pools, the memory of graphs' allocation nodes, and virtual memory.
#pragma once

#include <map>

#include "device/api/graph_abi.hpp"
#include "device/runtime/runtime.hpp"

namespace hiptape {

// What a pool has handed out, and what it holds.
struct Usage {
  std::uint64_t used = 0, used_high = 0, reserved = 0, reserved_high = 0;

  void take(std::uint64_t size);
  void trim_to(std::uint64_t size) { reserved = std::max(used, std::min(reserved, size)); }
};

// A pool only keeps accounts. Each of its blocks is an allocation of its own, so that a stale pointer stays invalid.
struct Pool {
  Handle handle = Handle::null;
  int device = 0;
  std::uint64_t max_size = 0;  // 0 is no limit.
  std::uint64_t release_threshold = 0;
  std::array<std::int32_t, 3> reuse_policies = {1, 1, 1};
  std::map<int, Access> access = {};  // Of other devices.
  Usage usage = {};
  std::uint64_t waits_seen = 0;
  std::int32_t handle_type = 0;  // As which it can be exported.
};

// The memory of an allocation node. It keeps its address for as long as a node names it or the program holds it.
struct GraphBlock {
  Address address;
  std::uint64_t size;
  int device;
  bool is_live = false;  // A launch has allocated it, and nothing has freed it since.
};

// What hipMemCreate makes.
struct PhysicalMemory {
  Handle handle = Handle::null;
  int device = 0;
  std::uint64_t size = 0;
  AllocationProperties properties = {};  // As the program gave them.
  std::uint64_t references = 1;          // The program's own.
  std::uint64_t mappings = 0;
  bool is_imported = false;
  std::shared_ptr<Attachment> native = {};
};

// What hipMemAddressReserve makes. It is one allocation, since a copy may span several mappings.
struct Reservation {
  struct Mapping {
    std::uint64_t size;
    std::shared_ptr<PhysicalMemory> memory;
    std::map<int, Access> access = {};
  };
  using Mappings = std::map<Address, Mapping>;

  std::uint64_t alignment = 0;
  Mappings mappings = {};

  // The mappings that hold this range between them. None if it has a hole.
  std::vector<Mappings::iterator> covering(Address address, std::uint64_t size);
};

struct GraphBlocks {
  struct Entry {
    std::shared_ptr<GraphBlock> block;
    std::weak_ptr<GraphBlock> lease = {};  // What nodes hold. When the last lets go, it notes the block in `dropped`.
  };

  std::map<Address, Entry> by_address;
  std::shared_ptr<std::set<Address>> dropped = std::make_shared<std::set<Address>>();  // Leases may outlast the rest.
};

// Another process's block, which this one has opened.
struct Import {
  Address address;
  std::uint64_t serial;  // Of its allocation, which may have been freed since.
  std::uint64_t opens;
};

struct DevicePools {
  std::shared_ptr<Pool> default_pool, current;
  Usage graph_usage;
};

struct Pools {
  Registry<Pool> pools;
  Registry<PhysicalMemory> physical;
  GraphBlocks graph_blocks;
  std::map<SharedName, Import> imports;

  DevicePools& of(int device);

 private:
  std::map<int, DevicePools> devices_;
};

bool is_device(const Caller& caller, const MemoryLocation& location);
bool is_valid(const Caller& caller, const AccessDescription& description);

// Its accounts now: at each wait of the program's, a pool gives back what it holds above its threshold.
Usage& usage_of(const Caller& caller, Pool& pool);

Error make_graph_block(Caller& caller, int device, std::uint64_t size, Address* pointer,
                       std::shared_ptr<GraphBlock>& block);
std::shared_ptr<GraphBlock> graph_block_at(const Caller& caller, Address address);
void set_live(Caller& caller, GraphBlock& block, bool is_live);
void release_unused_graph_blocks(Caller& caller);

// What hipFree does with an allocation once its work has finished.
Error free_allocation(Caller& caller, Allocation& allocation);

// Releases the memory if neither the program nor a mapping holds it.
Error release_if_unused(Caller& caller, PhysicalMemory& memory);
Error unmap(Caller& caller, Reservation& reservation, Reservation::Mappings::iterator mapping);

// For hipDeviceReset, before the device's allocations go.
void reset_pools(Caller& caller, int device);

}  // namespace hiptape
