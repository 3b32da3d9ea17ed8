// Questions about kernels: attributes, names and occupancy.
#include <algorithm>

#include "device/runtime/calls/handlers.hpp"
#include "device/runtime/occupancy.hpp"

namespace hiptape::calls {
namespace {

constexpr int kMaxDynamicSharedSize = 8;
constexpr int kPreferredCarveout = 9;
constexpr std::uint32_t kDisableCachingOverride = 1;

Function* usable(Caller& caller, Function* function) {
  return function != nullptr && caller.runtime.resolve(*function, caller.thread.device) ? function : nullptr;
}

Function* by_key(Caller& caller, Address key) { return usable(caller, caller.runtime.program.function_at(key)); }
Function* by_handle(Caller& caller, Handle handle) { return usable(caller, caller.runtime.program.function(handle)); }

int dynamic_shared_room(Caller& caller, const Kernel& kernel) {
  return static_cast<int>(caller.profile().sharedMemPerBlock) - static_cast<int>(kernel.static_lds);
}

Error describe(Caller& caller, Function& function, FunctionAttributes& attributes) {
  const Kernel& kernel = *function.kernel;
  std::memset(&attributes, 0, sizeof attributes);
  attributes.binaryVersion = attributes.ptxVersion = caller.profile().major * 10 + caller.profile().minor;
  attributes.localSizeBytes = kernel.private_bytes;
  attributes.sharedSizeBytes = kernel.static_lds;
  attributes.maxDynamicSharedSizeBytes =
      function.max_dynamic_shared >= 0 ? function.max_dynamic_shared : dynamic_shared_room(caller, kernel);
  attributes.maxThreadsPerBlock = static_cast<int>(kernel.max_block_size);
  attributes.numRegs = static_cast<int>(kernel.vgprs);
  attributes.preferredShmemCarveout = function.carveout;
  return caller.engine().describe(function, caller.thread.device, attributes);
}

Error active_blocks(Caller& caller, int* blocks, Function* function, int block_size, std::uint64_t shared_bytes,
                    std::uint32_t flags) {
  if (blocks == nullptr || flags > kDisableCachingOverride) return InvalidValue;
  if (function == nullptr) return InvalidDeviceFunction;
  if (block_size <= 0) return InvalidValue;
  *blocks = blocks_per_multiprocessor(caller.profile(), *function->kernel, block_size, shared_bytes);
  return caller.engine().occupancy(*function, caller.thread.device, block_size, shared_bytes, *blocks);
}

Error best_block(Caller& caller, int* grid_size, int* block_size, Function* function, std::uint64_t shared_bytes,
                 int limit, std::uint32_t flags) {
  if (grid_size == nullptr || block_size == nullptr || flags > kDisableCachingOverride) return InvalidValue;
  if (function == nullptr) return InvalidDeviceFunction;
  const Profile& device = caller.profile();
  const Kernel& kernel = *function->kernel;
  if (limit <= 0 || limit > device.maxThreadsPerBlock) limit = device.maxThreadsPerBlock;
  const int wave = device.warpSize;
  int block = std::min(thread_capacity(device, kernel), (limit + wave - 1) / wave * wave);
  int blocks = 0;
  // Only an engine that runs other code than the program's can find a block too large.
  while (active_blocks(caller, &blocks, function, block, shared_bytes, 0) == Success && blocks == 0 && block > wave &&
         !device.target().is_amd()) {
    block -= wave;
  }
  *block_size = block;
  *grid_size = multiprocessors_for(device, kernel) * blocks;
  return Success;
}

const char* name_of(const Function* function) {
  return function != nullptr ? function->name.data() : nullptr;
}  // NOLINT(bugprone-suspicious-stringview-data-usage)

}  // namespace

Error hipFuncGetAttributes(Caller& caller, FunctionAttributes* attributes, Address key) {
  if (attributes == nullptr) return InvalidValue;
  Function* function = by_key(caller, key);
  return function != nullptr ? describe(caller, *function, *attributes) : InvalidDeviceFunction;
}

Error hipFuncGetAttribute(Caller& caller, int* value, int attribute, Handle handle) {
  if (value == nullptr) return InvalidValue;
  Function* function = by_handle(caller, handle);
  if (function == nullptr) return InvalidHandle;
  FunctionAttributes all{};
  HIPTAPE_TRY(describe(caller, *function, all));
  // In the order of hipFunction_attribute.
  const std::array values = {all.maxThreadsPerBlock,
                             static_cast<int>(all.sharedSizeBytes),
                             static_cast<int>(all.constSizeBytes),
                             static_cast<int>(all.localSizeBytes),
                             all.numRegs,
                             all.ptxVersion,
                             all.binaryVersion,
                             all.cacheModeCA,
                             all.maxDynamicSharedSizeBytes,
                             all.preferredShmemCarveout};
  const auto index = static_cast<std::size_t>(attribute);
  return index < values.size() ? answer(value, values[index]) : InvalidValue;
}

Error hipFuncSetAttribute(Caller& caller, Address key, int attribute, int value) {
  Function* function = by_key(caller, key);
  if (function == nullptr) return InvalidDeviceFunction;
  if (attribute == kMaxDynamicSharedSize && value >= 0 && value <= dynamic_shared_room(caller, *function->kernel)) {
    return answer(&function->max_dynamic_shared, value);
  }
  if (attribute == kPreferredCarveout && value >= -1 && value <= 100) return answer(&function->carveout, value);
  return InvalidValue;
}

// AMD's GPUs have neither setting.
Error hipFuncSetCacheConfig(Caller&, Address, int) { return Success; }
Error hipFuncSetSharedMemConfig(Caller&, Address, int) { return Success; }

const char* hipKernelNameRef(Caller& caller, Handle handle) { return name_of(caller.runtime.program.function(handle)); }

const char* hipKernelNameRefByPtr(Caller& caller, Address key, Handle) {
  return name_of(caller.runtime.program.function_at(key));
}

Error hipOccupancyMaxActiveBlocksPerMultiprocessor(Caller& caller, int* blocks, Address key, int block_size,
                                                   std::uint64_t shared_bytes) {
  return active_blocks(caller, blocks, by_key(caller, key), block_size, shared_bytes, 0);
}

Error hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(Caller& caller, int* blocks, Address key, int block_size,
                                                            std::uint64_t shared_bytes, std::uint32_t flags) {
  return active_blocks(caller, blocks, by_key(caller, key), block_size, shared_bytes, flags);
}

Error hipOccupancyMaxPotentialBlockSize(Caller& caller, int* grid_size, int* block_size, Address key,
                                        std::uint64_t shared_bytes, int limit) {
  return best_block(caller, grid_size, block_size, by_key(caller, key), shared_bytes, limit, 0);
}

Error hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(Caller& caller, int* blocks, Handle handle, int block_size,
                                                         std::uint64_t shared_bytes) {
  return hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(caller, blocks, handle, block_size, shared_bytes,
                                                                     0);
}

Error hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(Caller& caller, int* blocks, Handle handle,
                                                                  int block_size, std::uint64_t shared_bytes,
                                                                  std::uint32_t flags) {
  if (handle == Handle::null) return InvalidValue;
  return active_blocks(caller, blocks, by_handle(caller, handle), block_size, shared_bytes, flags);
}

Error hipModuleOccupancyMaxPotentialBlockSize(Caller& caller, int* grid_size, int* block_size, Handle handle,
                                              std::uint64_t shared_bytes, int limit) {
  return hipModuleOccupancyMaxPotentialBlockSizeWithFlags(caller, grid_size, block_size, handle, shared_bytes, limit,
                                                          0);
}

Error hipModuleOccupancyMaxPotentialBlockSizeWithFlags(Caller& caller, int* grid_size, int* block_size, Handle handle,
                                                       std::uint64_t shared_bytes, int limit, std::uint32_t flags) {
  if (handle == Handle::null) return InvalidValue;
  return best_block(caller, grid_size, block_size, by_handle(caller, handle), shared_bytes, limit, flags);
}

}  // namespace hiptape::calls
