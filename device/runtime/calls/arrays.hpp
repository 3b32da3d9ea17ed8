// Arrays and textures as the handlers use them.
#pragma once

#include "device/runtime/calls/handlers.hpp"

namespace hiptape {

// Device memory with packed rows, whose address the program never learns.
struct Array {
  static constexpr std::uint32_t kLayered = 1, kSurfaceLoadStore = 2, kCubemap = 4, kTextureGather = 8;

  Handle handle = Handle::null;
  int device = 0;
  Array3DDescriptor shape = {};
  std::uint32_t levels = 0;  // Of a mipmapped array. They lie one after another.
  bool is_level = false;     // Its memory is a mipmapped array's.
  Address storage = 0;
  std::vector<std::shared_ptr<void>> pages = {};  // Under HIP 5, those that its handle points into.
};

// A texture or surface object: what it was made from. Only kernels would read through it.
struct Texture {
  Handle handle = Handle::null;
  int device = 0;
  ResourceDesc resource = {};
  TextureDesc sampling = {};
  ResourceViewDesc view = {};
  bool is_surface = false;
  const TextureReference* reference = nullptr;  // The one that it is bound to.
};

namespace calls {

// A format that HIP lacks gives one with no bytes.
ArrayFormat array_format(const ChannelFormat& format);
ChannelFormat channel_format(const ArrayFormat& format);
std::uint64_t bytes_in(const ArrayFormat& format);

// NotSupported on a device that has no texture units.
Error check_images(Caller& caller);

// Gives the array its handle. Under HIP 5 that points to a struct, which the program may read.
void publish_array(Caller& caller, const std::shared_ptr<Array>& array, Handle* handle);

// Null unless the handle names a live array of that sort.
const Array* find_array(Caller& caller, Handle handle, bool mipmapped = false);
std::uint64_t element_size(Caller& caller, Handle array);  // 0 for no array.

// Where `extent` lies in the array. The widths count bytes.
Error array_place(Caller& caller, Handle array, const Position& at, const Extent& extent, Place& place);

// In a hipMemcpy3DParms the width counts elements if either side is an array.
Error widen_to_bytes(Caller& caller, Handle from, Handle to, Extent& extent);

// Checks a HIP_MEMCPY3D, and says what it copies.
Error describe_copy(Caller& caller, const DriverCopy3D& params, Copy& copy);
DriverCopy3D widened(const OldDriverCopy3D& params);

// Checks `texture`, and gives it a handle.
Error create_texture(Caller& caller, Texture texture, Handle* handle);
Texture* find_texture(Caller& caller, Handle handle);

// The driver-style calls pack three of a texture's settings into flags.
std::uint32_t texture_flags(std::int32_t read_mode, std::int32_t normalized, std::int32_t srgb);
void unpack_texture_flags(std::uint32_t flags, std::int32_t& read_mode, std::int32_t& normalized, std::int32_t& srgb);

// Drops the device's arrays and textures. Their memory is the caller's to release.
void forget_arrays(Runtime& runtime, int device);

}  // namespace calls
}  // namespace hiptape
