// Arrays and mipmapped arrays.
#include "device/runtime/allocating.hpp"
#include "device/runtime/calls/arrays.hpp"

namespace hiptape::calls {
namespace {

enum ChannelKind : std::int32_t { kSigned, kUnsigned, kFloat };

struct Element {
  ElementType type;
  ChannelKind kind;
  int bits;
};

constexpr Element kElements[] = {{ElementType::u8, kUnsigned, 8},   {ElementType::u16, kUnsigned, 16},
                                 {ElementType::u32, kUnsigned, 32}, {ElementType::i8, kSigned, 8},
                                 {ElementType::i16, kSigned, 16},   {ElementType::i32, kSigned, 32},
                                 {ElementType::f16, kFloat, 16},    {ElementType::f32, kFloat, 32}};

constexpr std::uint32_t kKnownFlags = 0xf;
constexpr std::uint64_t kMaxLayers = 8192;

Extent extent_in_bytes(const Array3DDescriptor& shape) {
  return {shape.Width * bytes_in(shape.format), std::max<std::uint64_t>(shape.Height, 1),
          std::max<std::uint64_t>(shape.Depth, 1)};
}

Array3DDescriptor shape_of_level(Array3DDescriptor shape, std::uint32_t level) {
  const auto shrink = [&](std::uint64_t& size) { size = std::max(size >> level, std::min<std::uint64_t>(size, 1)); };
  shrink(shape.Width);
  shrink(shape.Height);
  if ((shape.Flags & Array::kLayered) == 0) shrink(shape.Depth);
  return shape;
}

std::uint64_t size_of_levels(const Array3DDescriptor& shape, std::uint32_t count) {
  std::uint64_t size = 0;
  for (std::uint32_t level = 0; level < count; ++level) size += extent_in_bytes(shape_of_level(shape, level)).volume();
  return size;
}

bool fits_device(const Profile& device, const Array3DDescriptor& shape) {
  const auto within = [](std::uint64_t size, int limit) { return size > 0 && std::cmp_less_equal(size, limit); };
  const bool layered = (shape.Flags & Array::kLayered) != 0;
  if (layered && shape.Depth > kMaxLayers) return false;
  if (shape.Depth > 0 && !layered) {
    return within(shape.Width, device.maxTexture3D[0]) && within(shape.Height, device.maxTexture3D[1]) &&
           within(shape.Depth, device.maxTexture3D[2]);
  }
  if (shape.Height == 0) return within(shape.Width, device.maxTexture1D);
  return within(shape.Width, device.maxTexture2D[0]) && within(shape.Height, device.maxTexture2D[1]);
}

Error create_array(Caller& caller, Handle* handle, const Array3DDescriptor* shape, std::uint32_t levels = 0) {
  if (levels > 0 && is_strict_hip_6(caller)) return NotSupported;  // It has them only on Windows.
  if (handle == nullptr || shape == nullptr) return InvalidValue;
  if (bytes_in(shape->format) == 0 || (shape->Flags & ~kKnownFlags) != 0) return InvalidValue;
  if ((shape->Flags & Array::kCubemap) != 0) return caller.runtime.is_before(6) ? NotSupported : InvalidValue;
  const bool is_flat = shape->Height > 0 && shape->Depth == 0;
  if ((shape->Flags & Array::kTextureGather) != 0 && !is_flat && is_strict(caller)) return InvalidValue;
  HIPTAPE_TRY(check_images(caller));
  const std::uint64_t longest = std::max({shape->Width, shape->Height, shape->Depth});
  if (!fits_device(caller.profile(), *shape) || std::cmp_greater(levels, std::bit_width(longest))) return InvalidValue;
  auto array = std::make_shared<Array>(Array{.device = caller.thread.device, .shape = *shape, .levels = levels});
  HIPTAPE_TRY(allocate(caller, {.size = size_of_levels(*shape, std::max(levels, 1U))}, &array->storage));
  publish_array(caller, array, handle);
  return Success;
}

Array3DDescriptor shape_of(const ChannelFormat& format, const Extent& extent, std::uint32_t flags) {
  return {extent.width, extent.height, extent.depth, array_format(format), flags};
}

Error destroy_array(Caller& caller, Handle handle, bool mipmapped) {
  if (handle == Handle::null) return InvalidValue;
  const Array* found = caller.runtime.arrays.find(handle);
  if (found == nullptr || (found->levels > 0) != mipmapped) return ContextIsDestroyed;
  const std::shared_ptr<Array> array = caller.runtime.arrays.remove(handle);
  return array->is_level ? Success : hipFree(caller, array->storage);
}

template <class T>
void forget(Registry<T>& registry, int device) {
  for (const auto& object : registry.all()) {
    if (object->device == device) registry.remove(object->handle);
  }
}

}  // namespace

ArrayFormat array_format(const ChannelFormat& format) {
  for (const Element& element : kElements) {
    for (const std::uint32_t channels : {1U, 2U, 4U}) {
      const ChannelFormat candidate = channel_format({element.type, channels});
      if (std::ranges::equal(bytes_of(candidate), bytes_of(format))) return {element.type, channels};
    }
  }
  return {};
}

ChannelFormat channel_format(const ArrayFormat& format) {
  const Element* element = std::ranges::find(kElements, format.type, &Element::type);
  if (element == std::end(kElements) || !std::has_single_bit(format.channels) || format.channels > 4) return {};
  const auto bits = [&](std::uint32_t channel) { return channel < format.channels ? element->bits : 0; };
  return {bits(0), bits(1), bits(2), bits(3), element->kind};
}

std::uint64_t bytes_in(const ArrayFormat& format) { return to_word(channel_format(format).x) / 8 * format.channels; }

Error check_images(Caller& caller) { return caller.profile().maxTexture1D > 0 ? Success : NotSupported; }

const Array* find_array(Caller& caller, Handle handle, bool mipmapped) {
  const Array* array = caller.runtime.arrays.find(handle);
  if (array == nullptr || (array->levels > 0) != mipmapped) return nullptr;
  return caller.runtime.memory.locate(array->storage).is_pageable() ? nullptr
                                                                    : array;  // A level may outlive its memory.
}

std::uint64_t element_size(Caller& caller, Handle handle) {
  const Array* array = find_array(caller, handle);
  return array != nullptr ? bytes_in(array->shape.format) : 0;
}

Error array_place(Caller& caller, Handle handle, const Position& at, const Extent& extent, Place& place) {
  const Array* array = find_array(caller, handle);
  if (array == nullptr) return InvalidValue;
  const Extent whole = extent_in_bytes(array->shape);
  if (!fits(at.x, extent.width, whole.width) || !fits(at.y, extent.height, whole.height) ||
      !fits(at.z, extent.depth, whole.depth)) {
    return InvalidValue;
  }
  place = caller.runtime.memory.locate(array->storage);
  place.pitch = whole.width;
  place.slice = whole.width * whole.height;
  place.address += at.z * place.slice + at.y * place.pitch + at.x;
  return Success;
}

Error widen_to_bytes(Caller& caller, Handle from, Handle to, Extent& extent) {
  const std::uint64_t from_size = element_size(caller, from);
  const std::uint64_t to_size = element_size(caller, to);
  if (from_size != 0 && to_size != 0 && from_size != to_size) return InvalidValue;
  const std::uint64_t size = std::max<std::uint64_t>({from_size, to_size, 1});
  return __builtin_mul_overflow(extent.width, size, &extent.width) ? InvalidValue : Success;
}

void forget_arrays(Runtime& runtime, int device) {
  forget(runtime.arrays, device);
  forget(runtime.textures, device);
}

Word hipCreateChannelDesc(Caller&, ChannelFormat* result, int x, int y, int z, int w, int kind) {
  *result = {x, y, z, w, kind};
  return address_of(result);
}

Error hipArray3DCreate(Caller& caller, Handle* array, const Array3DDescriptor* shape) {
  return create_array(caller, array, shape);
}

Error hipArrayCreate(Caller& caller, Handle* array, const ArrayDescriptor* flat) {
  if (flat == nullptr) return InvalidValue;
  const Array3DDescriptor shape{flat->Width, flat->Height, 0, flat->format, 0};
  return create_array(caller, array, &shape);
}

Error hipMalloc3DArray(Caller& caller, Handle* array, const ChannelFormat* format, Extent extent, std::uint32_t flags) {
  if (format == nullptr) return InvalidValue;
  const Array3DDescriptor shape = shape_of(*format, extent, flags);
  return create_array(caller, array, &shape);
}

Error hipMallocArray(Caller& caller, Handle* array, const ChannelFormat* format, std::uint64_t width,
                     std::uint64_t height, std::uint32_t flags) {
  return hipMalloc3DArray(caller, array, format, {width, height, 0}, flags);
}

Error hipMipmappedArrayCreate(Caller& caller, Handle* array, const Array3DDescriptor* shape, std::uint32_t levels) {
  return create_array(caller, array, shape, std::max(levels, 1U));
}

Error hipMallocMipmappedArray(Caller& caller, Handle* array, const ChannelFormat* format, Extent extent,
                              std::uint32_t levels, std::uint32_t flags) {
  if (format == nullptr) return InvalidValue;
  const Array3DDescriptor shape = shape_of(*format, extent, flags);
  return hipMipmappedArrayCreate(caller, array, &shape, levels);
}

Error hipMipmappedArrayGetLevel(Caller& caller, Handle* handle, Handle mipmap, std::uint32_t level) {
  const Array* whole = find_array(caller, mipmap, true);
  if (handle != nullptr && mipmap == Handle::null) return InvalidHandle;
  if (handle == nullptr || whole == nullptr || level >= whole->levels) return InvalidValue;
  const Array part{.device = whole->device,
                   .shape = shape_of_level(whole->shape, level),
                   .is_level = true,
                   .storage = whole->storage + size_of_levels(whole->shape, level)};
  publish_array(caller, std::make_shared<Array>(part), handle);
  return Success;
}

Error hipGetMipmappedArrayLevel(Caller& caller, Handle* array, Handle mipmap, std::uint32_t level) {
  return hipMipmappedArrayGetLevel(caller, array, mipmap, level);
}

Error hipFreeArray(Caller& caller, Handle array) { return destroy_array(caller, array, false); }
Error hipArrayDestroy(Caller& caller, Handle array) { return destroy_array(caller, array, false); }
Error hipFreeMipmappedArray(Caller& caller, Handle mipmap) { return destroy_array(caller, mipmap, true); }
Error hipMipmappedArrayDestroy(Caller& caller, Handle mipmap) { return destroy_array(caller, mipmap, true); }

Error hipArray3DGetDescriptor(Caller& caller, Array3DDescriptor* shape, Handle handle) {
  const Array* array = find_array(caller, handle);
  if (array == nullptr) return InvalidHandle;
  return answer(shape, array->shape);
}

Error hipArrayGetDescriptor(Caller& caller, ArrayDescriptor* flat, Handle array) {
  Array3DDescriptor shape{};
  HIPTAPE_TRY(hipArray3DGetDescriptor(caller, &shape, array));
  return answer(flat, {shape.Width, shape.Height, shape.format});
}

Error hipArrayGetInfo(Caller& caller, ChannelFormat* format, Extent* extent, std::uint32_t* flags, Handle array) {
  if (array != Handle::null && format == nullptr && extent == nullptr && flags == nullptr) return Success;
  Array3DDescriptor shape{};
  HIPTAPE_TRY(hipArray3DGetDescriptor(caller, &shape, array));
  answer_if_asked(format, channel_format(shape.format));
  answer_if_asked(extent, {shape.Width, shape.Height, shape.Depth});
  answer_if_asked(flags, shape.Flags);
  return Success;
}

Error hipGetChannelDesc(Caller& caller, ChannelFormat* format, Handle handle) {
  if (format != nullptr && handle == Handle::null) return InvalidHandle;
  const Array* array = find_array(caller, handle);
  return array != nullptr ? answer(format, channel_format(array->shape.format)) : InvalidValue;
}

}  // namespace hiptape::calls
