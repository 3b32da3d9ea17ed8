// The roles of graphs, memory pools, virtual memory and stream memory operations. A part of roles.hpp.
#pragma once

#include "device/api/graph_abi.hpp"
#include "device/api/roles.hpp"

namespace hiptape::role {

constexpr Field as_result(Field field) {
  field.is_result = true;
  return field;
}

// ---- Counters ----

inline std::size_t just_one(const Call&) { return 1; }

// For an array of outputs whose length the call reads from parameter `Index`, and then overwrites.
template <std::size_t Index>
std::size_t capacity_at(const Call& call) {
  if (!call.capacity) call.capacity = call.args[Index] != 0 ? *pointer_to<const std::size_t>(call.args[Index]) : 0;
  return *call.capacity;
}

template <std::size_t Index>
std::size_t pool_attribute_bytes(const Call& call) {
  return size_of(from_word<PoolAttribute>(call.args[Index]));
}

inline std::size_t kernel_attribute_ints(const Call& call) {
  const bool is_window = from_word<KernelNodeAttribute>(call.args[1]) == KernelNodeAttribute::access_policy_window;
  return is_window ? sizeof(AccessPolicyWindow) / sizeof(int) : 1;
}

inline std::size_t capture_dependency_count(const Call& call) {
  const bool is_active = *pointer_to<const CaptureStatus>(call.args[1]) == CaptureStatus::active;
  return is_active && call.args[5] != 0 ? *pointer_to<const std::size_t>(call.args[5]) : 0;
}

// ---- Scalars ----

inline constexpr Enumerator kCaptureModes[] = {
    {0, "hipStreamCaptureModeGlobal"}, {1, "hipStreamCaptureModeThreadLocal"}, {2, "hipStreamCaptureModeRelaxed"}};
inline constexpr Enumerator kCaptureStatuses[] = {
    {0, "hipStreamCaptureStatusNone"}, {1, "hipStreamCaptureStatusActive"}, {2, "hipStreamCaptureStatusInvalidated"}};

using hipStreamCaptureMode = Scalar<CaptureMode, Kind::integer, kCaptureModes>;
using hipStreamCaptureStatus = Scalar<CaptureStatus, Kind::integer, kCaptureStatuses>;
using hipGraphExecUpdateResult = Scalar<UpdateResult, Kind::integer>;
using hipGraphMemAttributeType = Scalar<GraphMemoryAttribute, Kind::integer>;
using hipKernelNodeAttrID = Scalar<KernelNodeAttribute, Kind::integer>;
using hipMemPoolAttr = Scalar<PoolAttribute, Kind::integer>;
using hipMemAccessFlags = Scalar<Access, Kind::integer>;
using Destructor = Scalar<HostFunction, Kind::opaque>;

// The length that goes with capacity_at. What the program passes in means nothing unless it passes an array too.
using Length = Out<Size, just_one>;
using CaptureDependencies = Indirect<Object, Pass::list_out, const Handle**, capture_dependency_count>;

// ---- Structs ----
// clang-format off

struct hipMemLocation : Struct<MemoryLocation> {
  static constexpr Field fields[] = {HIPTAPE_FIELD(type, Int), HIPTAPE_FIELD(id, Int)};
};

struct hipMemAccessDesc : Struct<AccessDescription> {
  static constexpr Field fields[] = {
      HIPTAPE_FIELD(location.type, Int), HIPTAPE_FIELD(location.id, Int), HIPTAPE_FIELD(flags, Int)};
};

struct hipMemPoolProps : Struct<PoolProperties> {
  static constexpr Field fields[] = {
      HIPTAPE_FIELD(allocType, Int), HIPTAPE_FIELD(handleTypes, Int), HIPTAPE_FIELD(location.type, Int),
      HIPTAPE_FIELD(location.id, Int), HIPTAPE_FIELD(maxSize, Size)};
};

// HIP 5.2 has its location and handle type in these bytes too, and padding after the first.
struct hipMemAllocationProp : Struct<AllocationProperties> {
  static constexpr Field fields[] = {
      {"type", Kind::natural, 0, 1}, HIPTAPE_FIELD(requestedHandleType, Int), HIPTAPE_FIELD(location.type, Int),
      HIPTAPE_FIELD(location.id, Int)};
};

#define HIPTAPE_OPERATION_FIELD(type, member, Role) only_for(MemoryOperation::Type::type, HIPTAPE_FIELD(member, Role))
struct hipStreamBatchMemOpParams : Struct<MemoryOperation> {
  static constexpr Field fields[] = {
      HIPTAPE_FIELD(operation, Int), HIPTAPE_FIELD(address, Pointer), HIPTAPE_FIELD(value, Uint),
      HIPTAPE_OPERATION_FIELD(wait_64, value64, Size), HIPTAPE_OPERATION_FIELD(write_64, value64, Size),
      HIPTAPE_OPERATION_FIELD(wait_32, flags, Flags), HIPTAPE_OPERATION_FIELD(wait_64, flags, Flags)};
};
#undef HIPTAPE_OPERATION_FIELD

struct hipKernelNodeParams : Struct<KernelNodeParams> {
  static constexpr Field fields[] = {
      HIPTAPE_FIELD(func, KernelKey), HIPTAPE_FIELD(gridDim.x, Uint), HIPTAPE_FIELD(gridDim.y, Uint),
      HIPTAPE_FIELD(gridDim.z, Uint), HIPTAPE_FIELD(blockDim.x, Uint), HIPTAPE_FIELD(blockDim.y, Uint),
      HIPTAPE_FIELD(blockDim.z, Uint), HIPTAPE_FIELD(sharedMemBytes, Uint), HIPTAPE_FIELD(kernelParams, KernelParams),
      HIPTAPE_FIELD(extra, KernelExtra)};
};

struct hipMemsetParams : Struct<MemsetParams> {
  static constexpr Field fields[] = {
      HIPTAPE_FIELD(dst, Pointer), HIPTAPE_FIELD(value, Flags), HIPTAPE_FIELD(elementSize, Uint),
      HIPTAPE_FIELD(width, Size), HIPTAPE_FIELD(height, Size), HIPTAPE_FIELD(pitch, Size)};
};

// The words that hold no padding in either this layout or HIP 7's.
struct HIP_MEMSET_NODE_PARAMS : Struct<DriverMemsetParams> {
  static constexpr Field fields[] = {
      HIPTAPE_FIELD(dst, Pointer), {"pitch", Kind::natural, 8, 4}, HIPTAPE_FIELD(value, Flags),
      HIPTAPE_FIELD(elementSize, Uint), HIPTAPE_FIELD(width, Size), {"height", Kind::natural, 32, 4}};
};

struct hipHostNodeParams : Struct<HostNodeParams> {
  static constexpr Field fields[] = {HIPTAPE_FIELD(fn, hipHostFn_t), HIPTAPE_FIELD(userData, UserData)};
};

struct hipMemAllocNodeParams : Struct<AllocNodeParams> {
  static constexpr Field fields[] = {
      HIPTAPE_FIELD(poolProps.location.id, Int), HIPTAPE_FIELD(accessDescCount, Size), HIPTAPE_FIELD(bytesize, Size),
      as_result(HIPTAPE_FIELD(dptr, Pointer))};
};

struct hipBatchMemOpNodeParams : Struct<BatchNodeParams> {
  static constexpr Field fields[] = {
      HIPTAPE_FIELD(count, Uint), HIPTAPE_FIELD(paramArray, Opaque), HIPTAPE_FIELD(flags, Flags)};  // NOLINT(*-sizeof-*)
};

struct hipKernelNodeAttrValue : Struct<KernelAttributeValue> {
  static constexpr Field fields[] = {{"number", Kind::bits, 0, 1}};  // As much as a moved pointer keeps.
};

struct hipGraphInstantiateParams : Struct<InstantiateParams> {
  static constexpr Field fields[] = {HIPTAPE_FIELD(flags, Bits64), as_result(HIPTAPE_FIELD(result_out, Int))};
};

// clang-format on

// The fields of another role, as a member of hipGraphNodeParams.
template <class Member>
constexpr auto node_member(NodeType type, std::size_t offset = offsetof(NodeParams, kernel)) {
  auto fields = std::to_array(Member::fields);
  for (Field& field : fields) {
    field = only_for(type, field);
    field.offset = static_cast<std::uint16_t>(field.offset + offset);
    if (field.name.empty()) field.name = type == NodeType::free ? "dptr" : "handle";
  }
  return fields;
}

template <std::size_t... Sizes>
constexpr auto joined(const std::array<Field, Sizes>&... parts) {
  std::array<Field, (Sizes + ...)> all{};
  auto next = all.begin();
  ((next = std::ranges::copy(parts, next).out), ...);
  return all;
}

struct hipGraphNodeParams : Struct<NodeParams> {
  static constexpr auto fields =
      joined(std::array{HIPTAPE_FIELD(type, Int)}, node_member<hipKernelNodeParams>(NodeType::kernel),
             node_member<hipMemcpy3DParms>(NodeType::memcpy, offsetof(NodeParams, memcpy.copyParams)),
             node_member<hipMemsetParams>(NodeType::memset), node_member<hipHostNodeParams>(NodeType::host),
             node_member<Object>(NodeType::graph), node_member<hipEvent_t>(NodeType::wait_event),
             node_member<hipEvent_t>(NodeType::record_event), node_member<hipMemAllocNodeParams>(NodeType::allocate),
             node_member<Pointer>(NodeType::free));
};

}  // namespace hiptape::role
