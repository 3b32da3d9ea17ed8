// HIP's binary interface for arrays, textures and the driver-style copies. Unions are spelt as the one struct that
// covers their members.
#pragma once

#include "device/api/abi.hpp"

namespace hiptape {

enum class ElementType : std::uint32_t {
  u8 = 0x01,
  u16 = 0x02,
  u32 = 0x03,
  i8 = 0x08,
  i16 = 0x09,
  i32 = 0x0a,
  f16 = 0x10,
  f32 = 0x20,
};

// The driver-style calls' way to say what a ChannelFormat says.
struct ArrayFormat {
  ElementType type;
  std::uint32_t channels;
};

struct ArrayDescriptor {
  std::uint64_t Width, Height;
  ArrayFormat format;
};

// A dimension that the array lacks is 0.
struct Array3DDescriptor {
  std::uint64_t Width, Height, Depth;
  ArrayFormat format;
  std::uint32_t Flags;
};

// hipArray and hipMipmappedArray, which HIP 5's headers spell out. The last member of each came after 5.2.
struct PublicArray {
  Address data;
  ChannelFormat desc;
  std::uint32_t type, width, height, depth;
  ArrayFormat format;
  bool isDrv;
  std::uint32_t textureType, flags;
};

struct PublicMipmappedArray {
  Address data;
  ChannelFormat desc;
  std::uint32_t type, width, height, depth, min_mipmap_level, max_mipmap_level, flags;
  ArrayFormat format;
};

enum class ResourceType : std::int32_t { array, mipmap, linear, pitched };

template <class Format>
struct ResourceOf {
  ResourceType resType;
  Word source;  // An array's handle, or an address. An array has none of the members below.
  Format format;
  std::uint64_t width;  // Linear memory counts bytes, and has neither height nor pitch.
  std::uint64_t height, pitchInBytes;
};

using ResourceDesc = ResourceOf<ChannelFormat>;

struct DriverResourceDesc {
  ResourceOf<ArrayFormat> resource;
  std::int32_t reserved[22];
  std::uint32_t flags;
};

struct MipmapSampling {
  std::uint32_t maxAnisotropy;
  std::int32_t filterMode;
  float levelBias, minLevelClamp, maxLevelClamp;
};

struct TextureDesc {
  std::int32_t addressMode[3], filterMode, readMode, sRGB;
  float borderColor[4];
  std::int32_t normalizedCoords;
  MipmapSampling mipmap;
};

struct DriverTextureDesc {
  std::int32_t addressMode[3], filterMode;
  std::uint32_t flags;
  MipmapSampling mipmap;
  float borderColor[4];
  std::int32_t reserved[12];
};

struct ResourceViewDesc {
  std::int32_t format;
  std::uint64_t width, height, depth;
  std::uint32_t firstMipmapLevel, lastMipmapLevel, firstLayer, lastLayer;
};

struct DriverResourceViewDesc {
  ResourceViewDesc view;
  std::uint32_t reserved[16];
};

// It lies in the program's memory, and the runtime writes to it.
struct TextureReference {
  std::int32_t normalized, readMode, filterMode, addressMode[3];
  ChannelFormat channelDesc;
  std::int32_t sRGB;
  MipmapSampling mipmap;
  Handle textureObject;
  std::uint32_t numChannels;
  ElementType format;
};

// hip_Memcpy2D. The memory type says which of host, device and array counts.
struct DriverCopy2D {
  struct Side {
    std::uint64_t XInBytes, Y;
    std::int32_t MemoryType;
    Address Host, Device;
    Handle Array;
    std::uint64_t Pitch;
  } src, dst;
  std::uint64_t WidthInBytes, Height;
};

// HIP_MEMCPY3D, whose integers grew in HIP 6.
template <class Integer>
struct DriverCopy3DOf {
  struct Side {
    Integer XInBytes, Y, Z, LOD;
    std::int32_t MemoryType;
    Address Host, Device;
    Handle Array;
    Integer Pitch, Height;
  } src, dst;
  Integer WidthInBytes, Height, Depth;
};

using DriverCopy3D = DriverCopy3DOf<std::uint64_t>;
using OldDriverCopy3D = DriverCopy3DOf<std::uint32_t>;

}  // namespace hiptape
