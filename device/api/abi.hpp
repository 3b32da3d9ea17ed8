// HIP's binary interface. It is spelt out here because one build serves HIP 5, 6 and 7, whichever headers are
// installed; tests/unit/abi_test.cpp checks it against those headers.
#pragma once

#include <cstdint>

#include "device/api/error.hpp"
#include "device/support/bytes.hpp"

namespace hiptape {

// As hipRuntimeGetVersion reports it.
using HipVersion = int;
constexpr HipVersion hip_version(int major, int minor = 0, int patch = 0) {
  return major * 10'000'000 + minor * 100'000 + patch;
}
constexpr int major_of(HipVersion version) { return version / hip_version(1); }

// A stream, event, module, function or other object, as the program knows it.
enum class Handle : Word { null = 0, legacy_stream = 1, per_thread_stream = 2 };

struct Dim3 {
  std::uint32_t x = 1, y = 1, z = 1;
};

// The width counts bytes, except for arrays.
struct Extent {
  std::uint64_t width = 0, height = 1, depth = 1;
  bool empty() const { return width == 0 || height == 0 || depth == 0; }
  std::uint64_t volume() const { return width * height * depth; }
};

struct Position {
  std::uint64_t x = 0, y = 0, z = 0;
};

struct PitchedPointer {
  Address ptr;
  std::uint64_t pitch, xsize, ysize;
};

enum class CopyKind : std::int32_t {
  host_to_host = 0,
  host_to_device = 1,
  device_to_host = 2,
  device_to_device = 3,
  inferred = 4,
  device_to_device_no_cu = 1024,
};

struct Memcpy3DParams {
  Handle srcArray;
  Position srcPos;
  PitchedPointer srcPtr;
  Handle dstArray;
  Position dstPos;
  PitchedPointer dstPtr;
  Extent extent;
  CopyKind kind;
};

// hipMemoryType was renumbered in HIP 6.
struct MemoryTypeNumbers {
  std::int32_t unregistered, host, device, managed, array, unified;
};
constexpr MemoryTypeNumbers memory_type_numbers(HipVersion version) {
  if (version >= hip_version(6)) return {0, 1, 2, 3, 10, 11};
  return {-1, 0, 1, version >= hip_version(5, 7) ? 4 : 0, 2, 3};
}

struct PointerAttributes {
  std::int32_t type, device;
  Address devicePointer, hostPointer;
  std::int32_t isManaged;
  std::uint32_t allocationFlags;
};

enum class PointerAttribute : std::int32_t {
  context = 1,
  memory_type,
  device_pointer,
  host_pointer,
  p2p_tokens,
  sync_memops,
  buffer_id,
  is_managed,
  device_ordinal,
  is_legacy_ipc_capable,
  range_start,
  range_size,
  mapped,
  allowed_handle_types,
  is_rdma_capable,
  access_flags,
  mempool_handle,
};

// How many bytes hipPointerGetAttribute writes.
constexpr std::size_t size_of(PointerAttribute attribute) {
  using enum PointerAttribute;
  switch (attribute) {
    case sync_memops:
    case is_managed:
    case mapped: return 1;
    case context:
    case device_pointer:
    case host_pointer:
    case range_start:
    case mempool_handle: return 8;
    default: return 4;
  }
}

struct FunctionAttributes {
  std::int32_t binaryVersion, cacheModeCA;
  std::uint64_t constSizeBytes, localSizeBytes;
  std::int32_t maxDynamicSharedSizeBytes, maxThreadsPerBlock, numRegs, preferredShmemCarveout, ptxVersion;
  std::uint64_t sharedSizeBytes;
};

struct ChannelFormat {
  std::int32_t x, y, z, w, f;
};

struct Uuid {
  char bytes[16];
};

// One device's part in a launch on several.
struct LaunchParams {
  Address func;
  Dim3 gridDim, blockDim;
  void** args;
  std::uint64_t sharedMem;
  Handle stream;
};

struct FunctionLaunchParams {
  Handle function;
  Dim3 gridDim, blockDim;
  std::uint32_t sharedMemBytes;
  Handle hStream;
  void** kernelParams;
};

// What the compiler hands to __hipRegisterFatBinary.
struct FatBinaryWrapper {
  static constexpr std::uint32_t kMagic = 0x48495046;
  static constexpr std::uint32_t kKpackMagic = 0x4b504948;
  std::uint32_t magic, version;
  const std::byte* image;
  const void* unused;
};

enum class DeviceAttribute : std::int32_t {
#define HIPTAPE_ATTRIBUTE(value, name, answer) name = value,
#include "device/api/attributes.inc"
#undef HIPTAPE_ATTRIBUTE
};

struct DeviceProperties {
#define HIPTAPE_PROPERTY(type, name, bound) type name bound;
#include "device/api/properties.inc"
#undef HIPTAPE_PROPERTY
};

// The members of hipDeviceProp_t before HIP 6.0 (R0000), on either side of gcnArch, which HIP 6 dropped.
// clang-format off
#define HIPTAPE_OLD_PROPERTIES_HEAD(X) \
  X(name) X(totalGlobalMem) X(sharedMemPerBlock) X(regsPerBlock) X(warpSize) X(maxThreadsPerBlock) X(maxThreadsDim) \
  X(maxGridSize) X(clockRate) X(memoryClockRate) X(memoryBusWidth) X(totalConstMem) X(major) X(minor) \
  X(multiProcessorCount) X(l2CacheSize) X(maxThreadsPerMultiProcessor) X(computeMode) X(clockInstructionRate) X(arch) \
  X(concurrentKernels) X(pciDomainID) X(pciBusID) X(pciDeviceID) X(maxSharedMemoryPerMultiProcessor) \
  X(isMultiGpuBoard) X(canMapHostMemory)
#define HIPTAPE_OLD_PROPERTIES_TAIL(X) \
  X(gcnArchName) X(integrated) X(cooperativeLaunch) X(cooperativeMultiDeviceLaunch) X(maxTexture1DLinear) \
  X(maxTexture1D) X(maxTexture2D) X(maxTexture3D) X(hdpMemFlushCntl) X(hdpRegFlushCntl) X(memPitch) \
  X(textureAlignment) X(texturePitchAlignment) X(kernelExecTimeoutEnabled) X(ECCEnabled) X(tccDriver) \
  X(cooperativeMultiDeviceUnmatchedFunc) X(cooperativeMultiDeviceUnmatchedGridDim) \
  X(cooperativeMultiDeviceUnmatchedBlockDim) X(cooperativeMultiDeviceUnmatchedSharedMem) X(isLargeBar) \
  X(asicRevision) X(managedMemory) X(directManagedMemAccessFromHost) X(concurrentManagedAccess) \
  X(pageableMemoryAccess) X(pageableMemoryAccessUsesHostPageTables)
// clang-format on

// Those that hipChooseDevice looks at.
// clang-format off
#define HIPTAPE_WANTED_PROPERTIES(X) \
  X(major) X(minor) X(totalGlobalMem) X(sharedMemPerBlock) X(maxThreadsPerBlock) X(totalConstMem) \
  X(multiProcessorCount) X(maxThreadsPerMultiProcessor) X(memoryClockRate) X(memoryBusWidth) X(l2CacheSize) \
  X(regsPerBlock) X(maxSharedMemoryPerMultiProcessor) X(warpSize)
// clang-format on

struct OldDeviceProperties {
#define HIPTAPE_MEMBER(name) decltype(DeviceProperties::name) name;
  HIPTAPE_OLD_PROPERTIES_HEAD(HIPTAPE_MEMBER)
  std::int32_t gcnArch;
  HIPTAPE_OLD_PROPERTIES_TAIL(HIPTAPE_MEMBER)
#undef HIPTAPE_MEMBER
};

static_assert(sizeof(DeviceProperties) == 1472 && sizeof(OldDeviceProperties) == 792);

using StreamCallback = void (*)(Handle stream, Error status, void* user_data);
using HostFunction = void (*)(void* user_data);

// ROCm SMI, as of librocm_smi64.so.1 in ROCm 6.4.
enum class SmiStatus : std::uint32_t { success = 0, invalid_args = 1, not_supported = 2, init_error = 8 };

struct SmiFrequencies {
  bool has_deep_sleep;
  std::uint32_t num_supported, current;
  std::uint64_t frequency[33];  // Hz.
};

// The part of rsmi_gpu_metrics_t that all its versions share. Clocks are in MHz.
struct SmiGpuMetrics {
  std::uint16_t words_before_gfxclk[27];
  std::uint16_t current_gfxclk, current_socclk, current_uclk;
  std::uint16_t words_before_gfxclks[126];
  std::uint16_t current_gfxclks[8];
};

}  // namespace hiptape
