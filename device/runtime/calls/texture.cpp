// Texture and surface objects.
#include "device/runtime/allocating.hpp"
#include "device/runtime/calls/arrays.hpp"
#include "device/runtime/calls/transfers.hpp"

namespace hiptape::calls {
namespace {

constexpr std::uint32_t kReadAsInteger = 0x01;
constexpr std::uint32_t kNormalizedCoordinates = 0x02;
constexpr std::uint32_t kSrgb = 0x10;

bool is_array(ResourceType type) { return type == ResourceType::array || type == ResourceType::mipmap; }

bool is_valid_memory(Caller& caller, const ResourceDesc& resource) {
  const Profile& device = caller.profile();
  const std::uint64_t element = bytes_in(array_format(resource.format));
  const Place place = pitched_place(caller, resource.source, resource.pitchInBytes, 1);
  const auto is_aligned = [](std::uint64_t value, std::uint64_t step) { return step == 0 || value % step == 0; };
  if (element == 0 || place.is_pageable() || !is_aligned(resource.source, device.textureAlignment)) return false;
  if (resource.resType == ResourceType::linear) {
    return std::cmp_less(resource.width / element, device.maxTexture1DLinear) && is_in_bounds(place, {resource.width});
  }
  return std::cmp_less(resource.width, device.maxTexture2D[0]) &&
         std::cmp_less(resource.height, device.maxTexture2D[1]) &&
         is_aligned(resource.pitchInBytes, device.texturePitchAlignment) &&
         is_in_bounds(place, {resource.width * element, resource.height});
}

bool suits_surface(const Array& array) {
  return array.shape.Flags == 0 || (array.shape.Flags & Array::kSurfaceLoadStore) != 0;
}

// What ROCm's samplers lack.
bool is_supported(Caller& caller, const Texture& texture) {
  constexpr std::int32_t kLinearFilter = 1;
  const TextureDesc& sampling = texture.sampling;
  const bool is_array = texture.resource.resType == ResourceType::array;
  const Array* array = is_array ? find_array(caller, Handle{texture.resource.source}) : nullptr;
  const bool filters_volume = array != nullptr && array->shape.Depth > 0 && sampling.filterMode == kLinearFilter;
  if (filters_volume && std::string_view(caller.profile().gcnArchName).starts_with("gfx90a")) return false;
  return sampling.mipmap.maxAnisotropy == 0 && sampling.mipmap.levelBias == 0;
}

bool is_valid(Caller& caller, const Texture& texture) {
  const Handle array{texture.resource.source};
  switch (texture.resource.resType) {
    case ResourceType::array: {
      const Array* found = find_array(caller, array);
      return found != nullptr && (!texture.is_surface || !is_strict(caller) || suits_surface(*found));
    }
    case ResourceType::mipmap:
      return find_array(caller, array, true) != nullptr && texture.sampling.normalizedCoords != 0;
    case ResourceType::linear:
    case ResourceType::pitched: return is_valid_memory(caller, texture.resource);
  }
  return false;
}

template <class To, class From>
ResourceOf<To> with_format(const ResourceOf<From>& resource, To format) {
  return {resource.resType, resource.source, format, resource.width, resource.height, resource.pitchInBytes};
}

// What the two styles of texture descriptor spell alike.
template <class To, class From>
To common_sampling(const From& from) {
  To to{};
  std::ranges::copy(from.addressMode, to.addressMode);
  std::ranges::copy(from.borderColor, to.borderColor);
  to.filterMode = from.filterMode;
  to.mipmap = from.mipmap;
  return to;
}

Error destroy(Caller& caller, Handle handle, bool is_surface) {
  if (handle == Handle::null) return Success;
  const Texture* texture = caller.runtime.textures.find(handle);
  if (texture == nullptr || texture->is_surface != is_surface) return InvalidValue;
  caller.runtime.textures.remove(handle);
  return Success;
}

template <class T>
Error describe(Caller& caller, Handle handle, T Texture::*part, T* output) {
  const Texture* texture = find_texture(caller, handle);
  return texture != nullptr ? answer(output, texture->*part) : InvalidValue;
}

}  // namespace

Error create_texture(Caller& caller, Texture texture, Handle* handle) {
  HIPTAPE_TRY(check_images(caller));
  if (texture.resource.resType == ResourceType::mipmap && is_strict_hip_6(caller)) return NotSupported;
  // Another runtime knows its own limits best.
  if (handle == nullptr || !(caller.call.following || is_valid(caller, texture))) return InvalidValue;
  if (is_strict(caller) && !is_supported(caller, texture)) return NotSupported;
  if (!caller.engine().can_bind_textures()) return caller.unmodelled();
  texture.device = caller.thread.device;
  caller.publish(caller.runtime.textures, std::make_shared<Texture>(texture), handle);
  return Success;
}

Texture* find_texture(Caller& caller, Handle handle) {
  Texture* texture = caller.runtime.textures.find(handle);
  return texture != nullptr && !texture->is_surface ? texture : nullptr;
}

std::uint32_t texture_flags(std::int32_t read_mode, std::int32_t normalized, std::int32_t srgb) {
  return (read_mode == 0 ? kReadAsInteger : 0) | (normalized == 1 ? kNormalizedCoordinates : 0) |
         (srgb == 1 ? kSrgb : 0);
}

void unpack_texture_flags(std::uint32_t flags, std::int32_t& read_mode, std::int32_t& normalized, std::int32_t& srgb) {
  read_mode = (flags & kReadAsInteger) != 0 ? 0 : 1;
  normalized = (flags & kNormalizedCoordinates) != 0 ? 1 : 0;
  srgb = (flags & kSrgb) != 0 ? 1 : 0;
}

Error hipCreateTextureObject(Caller& caller, Handle* handle, const ResourceDesc* resource, const TextureDesc* sampling,
                             const ResourceViewDesc* view) {
  if (resource == nullptr || sampling == nullptr || (view != nullptr && !is_array(resource->resType))) {
    return InvalidValue;
  }
  return create_texture(
      caller, {.resource = *resource, .sampling = *sampling, .view = view != nullptr ? *view : ResourceViewDesc{}},
      handle);
}

Error hipTexObjectCreate(Caller& caller, Handle* handle, const DriverResourceDesc* given_resource,
                         const DriverTextureDesc* given_sampling, const DriverResourceViewDesc* view) {
  if (given_resource == nullptr || given_sampling == nullptr) return InvalidValue;
  const ResourceDesc resource = with_format(given_resource->resource, channel_format(given_resource->resource.format));
  auto sampling = common_sampling<TextureDesc>(*given_sampling);
  unpack_texture_flags(given_sampling->flags, sampling.readMode, sampling.normalizedCoords, sampling.sRGB);
  return hipCreateTextureObject(caller, handle, &resource, &sampling, view != nullptr ? &view->view : nullptr);
}

Error hipCreateSurfaceObject(Caller& caller, Handle* handle, const ResourceDesc* resource) {
  if (resource == nullptr || resource->resType != ResourceType::array) return InvalidValue;
  return create_texture(caller, {.resource = *resource, .is_surface = true}, handle);
}

Error hipDestroyTextureObject(Caller& caller, Handle texture) { return destroy(caller, texture, false); }
Error hipTexObjectDestroy(Caller& caller, Handle texture) { return destroy(caller, texture, false); }
Error hipDestroySurfaceObject(Caller& caller, Handle surface) { return destroy(caller, surface, true); }

Error hipGetTextureObjectResourceDesc(Caller& caller, ResourceDesc* resource, Handle texture) {
  return describe(caller, texture, &Texture::resource, resource);
}

Error hipGetTextureObjectResourceViewDesc(Caller& caller, ResourceViewDesc* view, Handle texture) {
  return describe(caller, texture, &Texture::view, view);
}

Error hipGetTextureObjectTextureDesc(Caller& caller, TextureDesc* sampling, Handle texture) {
  return describe(caller, texture, &Texture::sampling, sampling);
}

Error hipTexObjectGetResourceDesc(Caller& caller, DriverResourceDesc* output, Handle texture) {
  ResourceDesc resource{};
  HIPTAPE_TRY(hipGetTextureObjectResourceDesc(caller, &resource, texture));
  return answer(output, {with_format(resource, array_format(resource.format)), {}, 0});
}

Error hipTexObjectGetResourceViewDesc(Caller& caller, DriverResourceViewDesc* output, Handle texture) {
  ResourceViewDesc view{};
  HIPTAPE_TRY(hipGetTextureObjectResourceViewDesc(caller, &view, texture));
  return answer(output, {view, {}});
}

Error hipTexObjectGetTextureDesc(Caller& caller, DriverTextureDesc* output, Handle texture) {
  TextureDesc sampling{};
  HIPTAPE_TRY(hipGetTextureObjectTextureDesc(caller, &sampling, texture));
  auto converted = common_sampling<DriverTextureDesc>(sampling);
  converted.flags = texture_flags(sampling.readMode, sampling.normalizedCoords, sampling.sRGB);
  return answer(output, converted);
}

}  // namespace hiptape::calls
