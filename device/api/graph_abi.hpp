// HIP's binary interface for graphs, memory pools, virtual memory and stream memory operations.
#pragma once

#include "device/api/abi.hpp"

namespace hiptape {

// ---- Pools and virtual memory ----

inline constexpr std::int32_t kPinnedAllocation = 1;

struct MemoryLocation {
  static constexpr std::int32_t kDevice = 1;
  std::int32_t type, id;
};

enum class Access : std::int32_t { none = 0, read = 1, read_write = 3 };

struct AccessDescription {
  MemoryLocation location;
  Access flags;
};

struct PoolProperties {
  std::int32_t allocType, handleTypes;
  MemoryLocation location;
  Address win32SecurityAttributes;
  std::uint64_t maxSize;  // From HIP 6.2; 0 is no limit.
  std::uint8_t reserved[56];
};

enum class PoolAttribute : std::int32_t {
  follow_event_dependencies = 1,
  allow_opportunistic,
  allow_internal_dependencies,
  release_threshold,
  reserved_current,
  reserved_high,
  used_current,
  used_high,
};

constexpr std::size_t size_of(PoolAttribute attribute) { return attribute < PoolAttribute::release_threshold ? 4 : 8; }

struct AllocationProperties {
  std::int32_t type, requestedHandleType;
  MemoryLocation location;
  Address win32HandleMetaData;
  std::uint32_t allocFlags;
};

// The same in HIP 5.2.
struct OldAllocationProperties {
  std::uint8_t compressionType;
  MemoryLocation location;
  std::int32_t requestedHandleType, type;
  std::uint16_t usage;
  Address win32HandleMetaData;
};

// ---- Stream memory operations ----

enum class Comparison : std::uint32_t { at_least, equal, any_bit_set, any_bit_clear };

struct MemoryOperation {
  enum class Type : std::int32_t { wait_32 = 1, write_32 = 2, wait_64 = 4, write_64 = 5 };

  Type operation;
  Address address;
  union {
    std::uint32_t value;
    std::uint64_t value64;
  };
  std::uint32_t flags;
  Address unused[2];
};

// ---- Graphs ----

enum class CaptureMode : std::int32_t { global, per_thread, relaxed };
enum class CaptureStatus : std::int32_t { none, active, invalidated };

// HIP 5.2's numbers are one higher.
enum class NodeType : std::int32_t {
  kernel,
  memcpy,
  memset,
  host,
  graph,
  empty,
  wait_event,
  record_event,
  signal_semaphores,
  wait_semaphores,
  allocate,
  free,
  memory_operations = 14,
};

enum class UpdateResult : std::int32_t {
  success,
  error,
  topology_changed,
  node_type_changed,
  function_changed,
  parameters_changed,
  not_supported,
};

enum class GraphMemoryAttribute : std::int32_t { used_current, used_high, reserved_current, reserved_high };
enum class KernelNodeAttribute : std::int32_t { access_policy_window = 1, cooperative = 2, priority = 8 };

struct AccessPolicyWindow {
  Address base_ptr;
  std::int32_t hitProp;
  float hitRatio;
  std::int32_t missProp;
  std::uint64_t num_bytes;
};

union KernelAttributeValue {
  AccessPolicyWindow window;
  std::int32_t number;
};

struct KernelNodeParams {
  Dim3 blockDim;
  void** extra;
  Address func;  // A host key, or a hipFunction_t.
  Dim3 gridDim;
  void** kernelParams;
  std::uint32_t sharedMemBytes;
};

struct MemsetParams {
  Address dst;
  std::uint32_t elementSize;
  std::uint64_t height, pitch;
  std::uint32_t value;
  std::uint64_t width;  // In elements.
};

// HIP_MEMSET_NODE_PARAMS. HIP 7 has MemsetParams in its place.
struct DriverMemsetParams {
  Address dst;
  std::uint64_t pitch;
  std::uint32_t value, elementSize;
  std::uint64_t width, height;
};

struct HostNodeParams {
  HostFunction fn;
  void* userData;
};

struct AllocNodeParams {
  PoolProperties poolProps;
  const AccessDescription* accessDescs;
  std::uint64_t accessDescCount, bytesize;
  Address dptr;
};

struct BatchNodeParams {
  Handle ctx;
  std::uint32_t count;
  const MemoryOperation* paramArray;
  std::uint32_t flags;
};

struct NodeParams {
  struct Memcpy {
    std::int32_t flags, reserved[3];
    Memcpy3DParams copyParams;
  };

  NodeType type;
  std::int32_t reserved0[3];
  union {
    std::int64_t reserved1[29] = {};
    KernelNodeParams kernel;
    Memcpy memcpy;
    MemsetParams memset;
    HostNodeParams host;
    Handle graph;
    Handle event;
    AllocNodeParams alloc;
    Address dptr;
  };
  std::int64_t reserved2;
};

struct InstantiateParams {
  Handle errNode_out;
  std::uint64_t flags;
  std::int32_t result_out;
  Handle uploadStream;
};

static_assert(sizeof(PoolProperties) == 88 && sizeof(AllocationProperties) == 32 &&
              sizeof(OldAllocationProperties) == 32 && sizeof(MemoryOperation) == 48 &&
              sizeof(KernelNodeParams) == 64 && sizeof(MemsetParams) == 48 && sizeof(NodeParams) == 256);

}  // namespace hiptape
