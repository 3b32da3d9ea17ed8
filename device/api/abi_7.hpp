// The structs that came with HIP 7. Unions are spelt as the one struct that covers their members.
#pragma once

#include "device/api/abi.hpp"

namespace hiptape {

enum class LaunchAttributeId : std::int32_t { cooperative = 2, synchronization_policy = 3, priority = 8 };

struct LaunchAttribute {
  LaunchAttributeId id;
  alignas(8) std::int32_t value[16];
};

// hipLaunchConfig_t, and with 32 bits for the shared memory HIP_LAUNCH_CONFIG.
template <class Size>
struct LaunchConfigOf {
  Dim3 gridDim, blockDim;
  Size sharedMemBytes;
  Handle stream;
  const LaunchAttribute* attrs;
  std::uint32_t numAttrs;

  std::span<const LaunchAttribute> attributes() const { return {attrs, attrs != nullptr ? numAttrs : 0}; }
  bool is_cooperative() const {
    for (const LaunchAttribute& attribute : attributes()) {
      if (attribute.id == LaunchAttributeId::cooperative && attribute.value[0] != 0) return true;
    }
    return false;
  }
};

using LaunchConfig = LaunchConfigOf<std::uint64_t>;
using DriverLaunchConfig = LaunchConfigOf<std::uint32_t>;

struct CopyAttributes {
  std::int32_t srcAccessOrder, location_hints[4];
  std::uint32_t flags;
};

// Its sizes count elements, which are bytes unless one operand is an array.
struct BatchCopy3D {
  struct Operand {
    static constexpr std::int32_t kPointer = 1, kArray = 2;
    std::int32_t type;
    Word source;  // An address, or an array's handle.
    Position at;  // In an array. With an address, x and y are a row's length and a layer's height, or 0 if packed.
  } src, dst;
  Extent extent;
  std::int32_t srcAccessOrder;
  std::uint32_t flags;
};

struct PeerCopy3D {
  Handle srcArray;
  Position srcPos;
  PitchedPointer srcPtr;
  std::int32_t srcDevice;
  Handle dstArray;
  Position dstPos;
  PitchedPointer dstPtr;
  std::int32_t dstDevice;
  Extent extent;
};

static_assert(sizeof(LaunchAttribute) == 72 && sizeof(LaunchConfig) == 56 && sizeof(DriverLaunchConfig) == 56 &&
              sizeof(CopyAttributes) == 24 && sizeof(BatchCopy3D) == 112 && sizeof(PeerCopy3D) == 168);

}  // namespace hiptape
