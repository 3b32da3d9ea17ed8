// The vocabulary of the API table. A role gives a parameter's C type and says what it means.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "device/api/abi.hpp"
#include "device/api/abi_arrays.hpp"
#include "device/api/call.hpp"

namespace hiptape::role {

using Counter = std::size_t (*)(const Call&);

// ---- Building blocks ----

template <class T, Kind Meaning, const auto&... Enumerators>
struct Scalar {
  using Type = T;
  static constexpr Pass pass = Pass::value;
  static constexpr Field fields[] = {{"", Meaning, 0, sizeof(T), std::span<const Enumerator>(Enumerators...)}};
  static constexpr std::uint32_t size = sizeof(T);
  static constexpr Counter count = nullptr;
};

// A struct's role derives from this and lists `fields`. An input leaves out those that replay should not compare.
template <class T>
struct Struct {
  using Type = T;
  static constexpr Pass pass = Pass::copy;
  static constexpr std::uint32_t size = sizeof(T);
  static constexpr Counter count = nullptr;
};

#define HIPTAPE_FIELD(member, Role)                                                              \
  ::hiptape::Field {                                                                             \
#member, Role::fields[0].kind, offsetof(Type, member), sizeof(std::declval <Type>().member), \
                          Role::fields[0].enumerators                                            \
  }

// A member of a union, which holds it only where the struct's first word is `tag`.
constexpr Field only_for(auto tag, Field field) {
  field.tag = static_cast<std::int16_t>(tag);
  return field;
}

template <class Element, Pass How, class Pointer, Counter Count>
struct Indirect {
  using Type = Pointer;
  static constexpr Pass pass = How;
  static constexpr auto& fields = Element::fields;
  static constexpr std::uint32_t size = Element::size;
  static constexpr Counter count = Count;
};

template <class Element, Counter Count = nullptr>
using In = Indirect<Element, Pass::in, const typename Element::Type*, Count>;
template <class Element, Counter Count = nullptr>
using Out = Indirect<Element, Pass::out, typename Element::Type*, Count>;
template <class Element, Counter Count = nullptr>
using InOut = Indirect<Element, Pass::in_out, typename Element::Type*, Count>;

// A Counter: parameter `Index` holds the number of elements.
template <std::size_t Index>
std::size_t count_in(const Call& call) {
  return static_cast<std::size_t>(std::max<std::int64_t>(static_cast<std::int64_t>(call.args[Index]), 0));
}

// The same for a number of bytes, where the elements are ints.
template <std::size_t Index>
std::size_t ints_in(const Call& call) {
  return count_in<Index>(call) / sizeof(int);
}

// The same for a launch on several devices. HIP refuses more than there are devices before it reads any.
template <std::size_t Index>
std::size_t launches_in(const Call& call) {
  constexpr std::size_t kMostDevices = 64;
  return count_in<Index>(call) <= kMostDevices ? count_in<Index>(call) : 0;
}

// ---- Results ----

template <class T, Returns How>
struct Result {
  using Type = T;
  static constexpr Returns returns = How;
};

using Status = Result<Error, Returns::status>;
using SmiResult = Result<SmiStatus, Returns::smi_status>;
using TextResult = Result<const char*, Returns::text>;
using IntResult = Result<int, Returns::number>;
using WordResult = Result<Word, Returns::number>;
using ShortResult = Result<std::uint16_t, Returns::number>;
using FloatResult = Result<float, Returns::number>;
using NoResult = Result<void, Returns::nothing>;

// ---- Scalars ----

using Char = Scalar<char, Kind::chars>;
using Byte = Scalar<std::uint8_t, Kind::bits>;
using Short = Scalar<std::uint16_t, Kind::natural>;
using Int = Scalar<std::int32_t, Kind::integer>;
using Uint = Scalar<std::uint32_t, Kind::natural>;
using Size = Scalar<std::uint64_t, Kind::natural>;
using Flags = Scalar<std::uint32_t, Kind::bits>;
using Bits64 = Scalar<std::uint64_t, Kind::bits>;
using Float = Scalar<float, Kind::real>;
using Pointer = Scalar<Address, Kind::address>;
using Opaque = Scalar<void*, Kind::opaque>;
using Image = Scalar<const std::byte*, Kind::opaque>;

using Text = Indirect<Char, Pass::text, const char*, nullptr>;
using Path = Indirect<Char, Pass::path, const char*, nullptr>;
using TextOut = Indirect<Opaque, Pass::text_out, const char**, nullptr>;

using hipStream_t = Scalar<Handle, Kind::stream>;
using hipEvent_t = Scalar<Handle, Kind::event>;
using hipModule_t = Scalar<Handle, Kind::module>;
using hipFunction_t = Scalar<Handle, Kind::function>;
using Object = Scalar<Handle, Kind::object>;
using KernelKey = Scalar<Address, Kind::kernel>;
using SymbolKey = Scalar<Address, Kind::symbol>;
using KernelParams = Scalar<void**, Kind::kernel_params>;
using KernelExtra = Scalar<void**, Kind::kernel_extra>;
using hipStreamCallback_t = Scalar<StreamCallback, Kind::stream_callback>;
using hipHostFn_t = Scalar<HostFunction, Kind::host_function>;
using UserData = Scalar<void*, Kind::user_data>;

// ---- Enumerations ----

inline constexpr Enumerator kCopyKinds[] = {{0, "hipMemcpyHostToHost"},   {1, "hipMemcpyHostToDevice"},
                                            {2, "hipMemcpyDeviceToHost"}, {3, "hipMemcpyDeviceToDevice"},
                                            {4, "hipMemcpyDefault"},      {1024, "hipMemcpyDeviceToDeviceNoCU"}};
inline constexpr Enumerator kDeviceAttributes[] = {
#define HIPTAPE_ATTRIBUTE(value, name, answer) {value, "hipDeviceAttribute" #name},
#include "device/api/attributes.inc"
#undef HIPTAPE_ATTRIBUTE
};
inline constexpr Enumerator kLimits[] = {
    {0, "hipLimitStackSize"}, {1, "hipLimitPrintfFifoSize"}, {2, "hipLimitMallocHeapSize"}};
inline constexpr Enumerator kClocks[] = {{0, "CLOCK_REALTIME"},           {1, "CLOCK_MONOTONIC"},
                                         {2, "CLOCK_PROCESS_CPUTIME_ID"}, {3, "CLOCK_THREAD_CPUTIME_ID"},
                                         {4, "CLOCK_MONOTONIC_RAW"},      {7, "CLOCK_BOOTTIME"}};

// Sets of flags. A name for 0 stands alone.
inline constexpr Enumerator kStreamFlags[] = {{0, "hipStreamDefault"}, {1, "hipStreamNonBlocking"}};
inline constexpr Enumerator kEventFlags[] = {{0, "hipEventDefault"},
                                             {1, "hipEventBlockingSync"},
                                             {2, "hipEventDisableTiming"},
                                             {4, "hipEventInterprocess"},
                                             {0x2000'0000, "hipEventDisableSystemFence"},
                                             {0x4000'0000, "hipEventReleaseToDevice"},
                                             {0x8000'0000, "hipEventReleaseToSystem"}};
inline constexpr Enumerator kHostMallocFlags[] = {{0, "hipHostMallocDefault"},
                                                  {1, "hipHostMallocPortable"},
                                                  {2, "hipHostMallocMapped"},
                                                  {4, "hipHostMallocWriteCombined"},
                                                  {0x2000'0000, "hipHostMallocNumaUser"},
                                                  {0x4000'0000, "hipHostMallocCoherent"},
                                                  {0x8000'0000, "hipHostMallocNonCoherent"}};
inline constexpr Enumerator kHostRegisterFlags[] = {{0, "hipHostRegisterDefault"},
                                                    {1, "hipHostRegisterPortable"},
                                                    {2, "hipHostRegisterMapped"},
                                                    {4, "hipHostRegisterIoMemory"},
                                                    {8, "hipHostRegisterReadOnly"}};
inline constexpr Enumerator kAttachFlags[] = {
    {1, "hipMemAttachGlobal"}, {2, "hipMemAttachHost"}, {4, "hipMemAttachSingle"}};
inline constexpr Enumerator kDeviceFlags[] = {{0, "hipDeviceScheduleAuto"},  {1, "hipDeviceScheduleSpin"},
                                              {2, "hipDeviceScheduleYield"}, {4, "hipDeviceScheduleBlockingSync"},
                                              {8, "hipDeviceMapHost"},       {0x10, "hipDeviceLmemResizeToMax"}};

using StreamFlags = Scalar<std::uint32_t, Kind::bits, kStreamFlags>;
using EventFlags = Scalar<std::uint32_t, Kind::bits, kEventFlags>;
using HostMallocFlags = Scalar<std::uint32_t, Kind::bits, kHostMallocFlags>;
using HostRegisterFlags = Scalar<std::uint32_t, Kind::bits, kHostRegisterFlags>;
using AttachFlags = Scalar<std::uint32_t, Kind::bits, kAttachFlags>;
using DeviceFlags = Scalar<std::uint32_t, Kind::bits, kDeviceFlags>;
using hipError_t = Scalar<Error, Kind::integer, kErrorNames>;
using hipMemcpyKind = Scalar<CopyKind, Kind::integer, kCopyKinds>;
using hipDeviceAttribute_t = Scalar<DeviceAttribute, Kind::integer, kDeviceAttributes>;
using hipPointer_attribute = Scalar<PointerAttribute, Kind::integer>;
using hipLimit_t = Scalar<std::int32_t, Kind::integer, kLimits>;
using Clock = Scalar<std::int32_t, Kind::integer, kClocks>;

// ---- Structs ----
// clang-format off

struct dim3 : Struct<Dim3> {
  static constexpr Field fields[] = {HIPTAPE_FIELD(x, Uint), HIPTAPE_FIELD(y, Uint), HIPTAPE_FIELD(z, Uint)};
};

struct hipExtent : Struct<Extent> {
  static constexpr Field fields[] = {
      HIPTAPE_FIELD(width, Size), HIPTAPE_FIELD(height, Size), HIPTAPE_FIELD(depth, Size)};
};

struct hipPitchedPtr : Struct<PitchedPointer> {
  static constexpr Field fields[] = {
      HIPTAPE_FIELD(ptr, Pointer), HIPTAPE_FIELD(pitch, Size), HIPTAPE_FIELD(xsize, Size), HIPTAPE_FIELD(ysize, Size)};
};

#define HIPTAPE_PITCHED_SIDE_FIELDS(side) \
  HIPTAPE_FIELD(side##Array, Object), HIPTAPE_FIELD(side##Pos.x, Size), HIPTAPE_FIELD(side##Pos.y, Size), \
  HIPTAPE_FIELD(side##Pos.z, Size), HIPTAPE_FIELD(side##Ptr.ptr, Pointer), HIPTAPE_FIELD(side##Ptr.pitch, Size), \
  HIPTAPE_FIELD(side##Ptr.xsize, Size), HIPTAPE_FIELD(side##Ptr.ysize, Size)
struct hipMemcpy3DParms : Struct<Memcpy3DParams> {
  static constexpr Field fields[] = {
      HIPTAPE_PITCHED_SIDE_FIELDS(src), HIPTAPE_PITCHED_SIDE_FIELDS(dst), HIPTAPE_FIELD(extent.width, Size),
      HIPTAPE_FIELD(extent.height, Size), HIPTAPE_FIELD(extent.depth, Size), HIPTAPE_FIELD(kind, hipMemcpyKind)};
};

struct hipPointerAttribute_t : Struct<PointerAttributes> {
  static constexpr Field fields[] = {
      HIPTAPE_FIELD(type, Int), HIPTAPE_FIELD(device, Int), HIPTAPE_FIELD(devicePointer, Pointer),
      HIPTAPE_FIELD(hostPointer, Pointer), HIPTAPE_FIELD(isManaged, Int), HIPTAPE_FIELD(allocationFlags, Flags)};
};

struct hipFuncAttributes : Struct<FunctionAttributes> {
  static constexpr Field fields[] = {
      HIPTAPE_FIELD(maxThreadsPerBlock, Int), HIPTAPE_FIELD(numRegs, Int), HIPTAPE_FIELD(sharedSizeBytes, Size),
      HIPTAPE_FIELD(localSizeBytes, Size)};
};

template <class Properties>
struct hipDeviceProp_t : Struct<Properties> {
  using Type = Properties;
  static constexpr Field fields[] = {
      HIPTAPE_FIELD(name, Char), HIPTAPE_FIELD(gcnArchName, Char), HIPTAPE_FIELD(multiProcessorCount, Int),
      HIPTAPE_FIELD(totalGlobalMem, Size)};
};

template <class Properties>
struct WantedProperties : Struct<Properties> {
  using Type = Properties;
#define HIPTAPE_WANTED(name) HIPTAPE_FIELD(name, Size),
  static constexpr Field fields[] = {HIPTAPE_WANTED_PROPERTIES(HIPTAPE_WANTED)};
#undef HIPTAPE_WANTED
};

#define HIPTAPE_SHAPE_FIELDS \
  HIPTAPE_FIELD(gridDim.x, Uint), HIPTAPE_FIELD(gridDim.y, Uint), HIPTAPE_FIELD(gridDim.z, Uint), \
  HIPTAPE_FIELD(blockDim.x, Uint), HIPTAPE_FIELD(blockDim.y, Uint), HIPTAPE_FIELD(blockDim.z, Uint)
struct hipLaunchParams : Struct<LaunchParams> {
  static constexpr Field fields[] = {
      HIPTAPE_FIELD(func, KernelKey), HIPTAPE_SHAPE_FIELDS, HIPTAPE_FIELD(args, KernelParams),
      HIPTAPE_FIELD(sharedMem, Size), HIPTAPE_FIELD(stream, hipStream_t)};
};

struct hipFunctionLaunchParams : Struct<FunctionLaunchParams> {
  static constexpr Field fields[] = {
      HIPTAPE_FIELD(function, hipFunction_t), HIPTAPE_SHAPE_FIELDS, HIPTAPE_FIELD(sharedMemBytes, Uint),
      HIPTAPE_FIELD(hStream, hipStream_t), HIPTAPE_FIELD(kernelParams, KernelParams)};
};
#undef HIPTAPE_SHAPE_FIELDS

#include "device/api/array_roles.inc"

struct hipUUID : Struct<Uuid> {
  static constexpr Field fields[] = {HIPTAPE_FIELD(bytes, Char)};
};

struct rsmi_frequencies_t : Struct<SmiFrequencies> {
  static constexpr Field fields[] = {HIPTAPE_FIELD(num_supported, Uint), HIPTAPE_FIELD(current, Uint)};
};

struct rsmi_gpu_metrics_t : Struct<SmiGpuMetrics> {
  static constexpr Field fields[] = {HIPTAPE_FIELD(current_gfxclk, Short), HIPTAPE_FIELD(current_uclk, Short)};
};

// clang-format on

// ---- Counters of single calls ----

inline std::size_t pointer_attribute_bytes(const Call& call) {
  return size_of(from_word<PointerAttribute>(call.args[1]));
}

// The two HDP attributes are pointers, written through an int*.
inline std::size_t device_attribute_ints(const Call& call) {
  const auto attribute = from_word<DeviceAttribute>(call.args[1]);
  return attribute == DeviceAttribute::HdpMemFlushCntl || attribute == DeviceAttribute::HdpRegFlushCntl ? 2 : 1;
}

}  // namespace hiptape::role

#include "device/api/graph_roles.hpp"
#include "device/api/late_roles.hpp"

// HIPTAPE_EACH(F, (name, Role), ...) gives F(name, Role), ... The role comes last because it may hold commas.
#define HIPTAPE_EACH(F, ...) __VA_OPT__(HIPTAPE_RESCAN(HIPTAPE_EACH_STEP(F, __VA_ARGS__)))
#define HIPTAPE_EACH_STEP(F, first, ...) F first __VA_OPT__(, HIPTAPE_EACH_AGAIN HIPTAPE_PARENS(F, __VA_ARGS__))
#define HIPTAPE_EACH_AGAIN() HIPTAPE_EACH_STEP
#define HIPTAPE_PARENS ()
#define HIPTAPE_RESCAN(...) HIPTAPE_RESCAN4(HIPTAPE_RESCAN4(HIPTAPE_RESCAN4(HIPTAPE_RESCAN4(__VA_ARGS__))))
#define HIPTAPE_RESCAN4(...) HIPTAPE_RESCAN1(HIPTAPE_RESCAN1(HIPTAPE_RESCAN1(__VA_ARGS__)))
#define HIPTAPE_RESCAN1(...) __VA_ARGS__

#define HIPTAPE_PARAM_TYPE(name, ...) __VA_ARGS__::Type
#define HIPTAPE_PARAM_DECLARATION(name, ...) __VA_ARGS__::Type name
#define HIPTAPE_PARAM_WORD(name, ...) ::hiptape::to_word(name)
