// HIP's binary interface for sharing with other processes. The headers call these 64 opaque bytes; the layouts are
// those of ROCm's runtime, since a model that follows it has to learn a block's size from them.
#pragma once

#include <array>

#include "device/api/abi.hpp"

namespace hiptape {

inline constexpr std::int32_t kFileDescriptorHandle = 1;  // Of hipMemAllocationHandleType.

// What the memory or event is called, by whichever runtime shares it.
using SharedName = std::array<Word, 4>;

struct IpcMemoryHandle {
  SharedName name;
  std::uint64_t size, offset;
  std::int32_t owner;  // A process id.
  std::int32_t reserved[3];
};

struct IpcEventHandle {
  SharedName name;
  Word reserved[4];
};

struct PoolPointerExport {
  std::uint64_t offset, size;
  SharedName name;
  Word reserved[2];
};

}  // namespace hiptape
