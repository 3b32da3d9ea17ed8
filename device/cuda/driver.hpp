// The part of NVIDIA's driver API that the cuda back end uses. It is declared here, and loaded at run time, so that
// hiptape builds and runs without CUDA; tests/unit/cuda_abi_test.cpp checks it against cuda.h where that exists.
#pragma once

#include "device/api/error.hpp"
#include "device/api/graph_abi.hpp"
#include "device/support/bytes.hpp"

namespace hiptape::cuda {

// Nearly all of CUresult's values are hipError_t's too.
enum class Result : int { success = 0, not_found = 500, not_ready = 600 };

using Context = struct ContextTag*;
using GreenContext = struct GreenContextTag*;
using ResourceDescriptor = struct ResourceDescriptorTag*;
using StreamHandle = struct StreamTag*;
using EventHandle = struct EventTag*;
using ModuleHandle = struct ModuleTag*;
using FunctionHandle = struct FunctionTag*;

// CUdevResource, for multiprocessors.
struct alignas(8) Resource {
  int type;
  unsigned char internal[92];
  unsigned multiprocessors;
  unsigned char rest[44];
};

// CUmemAllocationProp, for memory on one GPU. HIP's struct has padding where this has flags that must be zero.
struct MemoryProperties {
  std::int32_t type = kPinnedAllocation, handle_types = 0;
  MemoryLocation location;
  Word win32_data = 0, flags = 0;
};

// CUDA_MEMCPY2D.
struct Copy2D {
  struct Side {
    std::size_t x = 0, y = 0;
    int memory_type = 0;
    void* host = nullptr;
    Address device = 0;
    void* array = nullptr;
    std::size_t pitch = 0;
  };
  Side from, to;
  std::size_t width, height;
};

// clang-format off
// X(member, symbol, parameters...)
#define HIPTAPE_CUDA_FUNCTIONS(X) \
  X(init, cuInit, unsigned) \
  X(error_name, cuGetErrorName, Result, const char**) \
  X(device_count, cuDeviceGetCount, int*) \
  X(device_name, cuDeviceGetName, char*, int, int) \
  X(device_memory, cuDeviceTotalMem_v2, std::size_t*, int) \
  X(device_attribute, cuDeviceGetAttribute, int*, int, int) \
  X(retain_context, cuDevicePrimaryCtxRetain, Context*, int) \
  X(set_context, cuCtxSetCurrent, Context) \
  X(synchronize_context, cuCtxSynchronize) \
  X(memory_info, cuMemGetInfo_v2, std::size_t*, std::size_t*) \
  X(allocate, cuMemAlloc_v2, Address*, std::size_t) \
  X(allocate_managed, cuMemAllocManaged, Address*, std::size_t, unsigned) \
  X(allocate_pinned, cuMemHostAlloc, void**, std::size_t, unsigned) \
  X(free, cuMemFree_v2, Address) \
  X(free_pinned, cuMemFreeHost, void*) \
  X(register_host, cuMemHostRegister_v2, void*, std::size_t, unsigned) \
  X(unregister_host, cuMemHostUnregister, void*) \
  X(allocate_in_order, cuMemAllocAsync, Address*, std::size_t, StreamHandle) \
  X(free_in_order, cuMemFreeAsync, Address, StreamHandle) \
  X(granularity, cuMemGetAllocationGranularity, std::size_t*, const MemoryProperties*, int) \
  X(reserve_addresses, cuMemAddressReserve, Address*, std::size_t, std::size_t, Address, Word) \
  X(free_addresses, cuMemAddressFree, Address, std::size_t) \
  X(create_memory, cuMemCreate, Word*, std::size_t, const MemoryProperties*, Word) \
  X(release_memory, cuMemRelease, Word) \
  X(map, cuMemMap, Address, std::size_t, std::size_t, Word, Word) \
  X(unmap, cuMemUnmap, Address, std::size_t) \
  X(set_access, cuMemSetAccess, Address, std::size_t, const AccessDescription*, std::size_t) \
  X(write_32, cuStreamWriteValue32_v2, StreamHandle, Address, std::uint32_t, unsigned) \
  X(write_64, cuStreamWriteValue64_v2, StreamHandle, Address, Word, unsigned) \
  X(wait_32, cuStreamWaitValue32_v2, StreamHandle, Address, std::uint32_t, Comparison) \
  X(wait_64, cuStreamWaitValue64_v2, StreamHandle, Address, Word, Comparison) \
  X(copy, cuMemcpyAsync, Address, Address, std::size_t, StreamHandle) \
  X(copy_2d, cuMemcpy2DAsync_v2, const Copy2D*, StreamHandle) \
  X(set_8, cuMemsetD8Async, Address, unsigned char, std::size_t, StreamHandle) \
  X(set_16, cuMemsetD16Async, Address, unsigned short, std::size_t, StreamHandle) \
  X(set_32, cuMemsetD32Async, Address, unsigned, std::size_t, StreamHandle) \
  X(set_2d_8, cuMemsetD2D8Async, Address, std::size_t, unsigned char, std::size_t, std::size_t, StreamHandle) \
  X(set_2d_16, cuMemsetD2D16Async, Address, std::size_t, unsigned short, std::size_t, std::size_t, StreamHandle) \
  X(set_2d_32, cuMemsetD2D32Async, Address, std::size_t, unsigned, std::size_t, std::size_t, StreamHandle) \
  X(create_stream, cuStreamCreateWithPriority, StreamHandle*, unsigned, int) \
  X(destroy_stream, cuStreamDestroy_v2, StreamHandle) \
  X(synchronize_stream, cuStreamSynchronize, StreamHandle) \
  X(query_stream, cuStreamQuery, StreamHandle) \
  X(wait_event, cuStreamWaitEvent, StreamHandle, EventHandle, unsigned) \
  X(launch_host_function, cuLaunchHostFunc, StreamHandle, void (*)(void*), void*) \
  X(create_event, cuEventCreate, EventHandle*, unsigned) \
  X(destroy_event, cuEventDestroy_v2, EventHandle) \
  X(record_event, cuEventRecord, EventHandle, StreamHandle) \
  X(synchronize_event, cuEventSynchronize, EventHandle) \
  X(query_event, cuEventQuery, EventHandle) \
  X(elapsed_time, cuEventElapsedTime, float*, EventHandle, EventHandle) \
  X(load_module, cuModuleLoad, ModuleHandle*, const char*) \
  X(get_function, cuModuleGetFunction, FunctionHandle*, ModuleHandle, const char*) \
  X(get_variable, cuModuleGetGlobal_v2, Address*, std::size_t*, ModuleHandle, const char*) \
  X(parameter_info, cuFuncGetParamInfo, FunctionHandle, std::size_t, std::size_t*, std::size_t*) \
  X(function_attribute, cuFuncGetAttribute, int*, int, FunctionHandle) \
  X(set_function_attribute, cuFuncSetAttribute, FunctionHandle, int, int) \
  X(occupancy, cuOccupancyMaxActiveBlocksPerMultiprocessor, int*, FunctionHandle, int, std::size_t) \
  X(launch, cuLaunchKernel, FunctionHandle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, \
    StreamHandle, void**, void**) \
  X(launch_cooperative, cuLaunchCooperativeKernel, FunctionHandle, unsigned, unsigned, unsigned, unsigned, unsigned, \
    unsigned, unsigned, StreamHandle, void**) \
  X(device_resource, cuDeviceGetDevResource, int, Resource*, int) \
  X(split_multiprocessors, cuDevSmResourceSplitByCount, Resource*, unsigned*, const Resource*, Resource*, unsigned, \
    unsigned) \
  X(describe_resources, cuDevResourceGenerateDesc, ResourceDescriptor*, Resource*, unsigned) \
  X(create_green_context, cuGreenCtxCreate, GreenContext*, ResourceDescriptor, int, unsigned) \
  X(create_green_stream, cuGreenCtxStreamCreate, StreamHandle*, GreenContext, unsigned, int)
// clang-format on

struct Driver {
  Driver();  // Throws Failure unless libcuda is there, and from CUDA 12.5 or later.

  const char* name_of(Result result) const;

#define HIPTAPE_MEMBER(member, symbol, ...) Result (*member)(__VA_ARGS__) = nullptr;
  HIPTAPE_CUDA_FUNCTIONS(HIPTAPE_MEMBER)
#undef HIPTAPE_MEMBER
};

Error to_hip(Result result);

// Whether the result says that a kernel has faulted, after which the context is of no use.
bool is_fault(Result result);

}  // namespace hiptape::cuda
