// Texture references. Their settings lie in the program's own struct, and binding one puts a texture object there.
#include "device/runtime/calls/arrays.hpp"

namespace hiptape::calls {
namespace {

using Reference = TextureReference;

constexpr std::uint32_t kOverrideFormat = 1;

// Not by the struct's handle: another runtime may have put the next one there already.
void unbind(Caller& caller, const Reference* reference) {
  for (const auto& texture : caller.runtime.textures.all()) {
    if (texture->reference == reference) caller.runtime.textures.remove(texture->handle);
  }
}

Error bind(Caller& caller, Reference* reference, const ResourceDesc& resource) {
  // The references of a real runtime's modules lie where the model does not know.
  if (!caller.call.following && caller.runtime.program.symbol_at(address_of(reference)) == nullptr)
    return InvalidSymbol;
  Texture texture{.resource = resource, .reference = reference};
  texture.sampling.normalizedCoords = reference->normalized;
  texture.sampling.filterMode = reference->filterMode;
  texture.sampling.mipmap = reference->mipmap;
  unbind(caller, reference);
  return create_texture(caller, texture, &reference->textureObject);
}

// `offset` is told the distance to the next aligned address, and the texture starts that far below the pointer. That
// is aligned only for a pointer that is, or that lies just half way.
Error bind_memory(Caller& caller, std::uint64_t* offset, Reference* reference, ResourceDesc resource) {
  const Place place = caller.runtime.memory.locate(resource.source);
  const std::uint64_t alignment = std::max<std::uint64_t>(caller.profile().textureAlignment, 1);
  const std::uint64_t slack = round_up(resource.source, alignment) - resource.source;
  if (place.is_pageable() || (slack != 0 && offset == nullptr)) return InvalidValue;
  // hipBindTexture's default size stands for the rest of the allocation.
  if (resource.resType == ResourceType::linear && resource.width == UINT32_MAX) {
    resource.width = place.allocation->size - place.offset();
  }
  resource.source -= slack;
  answer_if_asked(offset, slack);
  return bind(caller, reference, resource);
}

Error bind_array(Caller& caller, Reference* reference, ResourceType type, Handle array, bool is_well_formed) {
  if (reference == nullptr || array == Handle::null || !is_well_formed) return InvalidValue;
  return bind(caller, reference, {type, to_word(array), {}, 0, 0, 0});
}

// What the reference is bound to, if that is of one of these types.
template <class T>
Error bound_source(Caller& caller, T* output, const Reference* reference, ResourceType first, ResourceType last) {
  const Texture* texture = reference != nullptr ? find_texture(caller, reference->textureObject) : nullptr;
  if (texture == nullptr || texture->resource.resType < first || texture->resource.resType > last) return InvalidValue;
  return answer(output, T{texture->resource.source});
}

template <class Change>
Error change(Caller& caller, Reference* reference, Change apply) {
  if (reference == nullptr) return InvalidValue;
  HIPTAPE_TRY(check_images(caller));
  apply(*reference);
  return Success;
}

template <class T, class Read>
Error look(Caller& caller, T* output, const Reference* reference, Read read) {
  if (output == nullptr || reference == nullptr) return InvalidValue;
  HIPTAPE_TRY(check_images(caller));
  return answer(output, read(*reference));
}

// HIP writes a mipmap setting to the output, and then reports failure all the same.
template <class T>
Error look_at_mipmap(Caller& caller, T* output, const Reference* reference, T MipmapSampling::*setting) {
  HIPTAPE_TRY(look(caller, output, reference, [&](const Reference& r) { return r.mipmap.*setting; }));
  return InvalidValue;
}

}  // namespace

void __hipRegisterTexture(Caller& caller, Handle module, Address key, const char* name, const char* device_name, int,
                          int, int is_extern) {
  __hipRegisterVar(caller, module, key, name, device_name, is_extern, sizeof(Reference), 0, 0);
}

void __hipRegisterSurface(Caller& caller, Handle module, Address key, const char* name, const char* device_name, int,
                          int is_extern) {
  __hipRegisterVar(caller, module, key, name, device_name, is_extern, sizeof(Handle), 0, 0);
}

Error hipModuleGetTexRef(Caller& caller, Handle* output, Handle handle, const char* name) {
  if (output == nullptr) return InvalidValue;
  std::uint64_t size = 0;
  HIPTAPE_TRY(hipModuleGetGlobal(caller, nullptr, &size, handle, name));
  HIPTAPE_TRY(check_images(caller));
  Module& module = *caller.runtime.program.modules.find(handle);
  // The program may read it, so even in replay it gets this address and not the recorded one.
  const Address reference = address_of(&module.texture_references[name]);
  caller.runtime.program.register_symbol(module, reference, name, size);
  return answer(output, Handle{reference});
}

Error hipGetTextureReference(Caller&, Address* reference, Address symbol) { return answer(reference, symbol); }

Error hipBindTexture(Caller& caller, std::uint64_t* offset, Reference* reference, Address pointer,
                     const ChannelFormat* format, std::uint64_t size) {
  if (reference == nullptr || format == nullptr) return InvalidValue;
  return bind_memory(caller, offset, reference, {ResourceType::linear, pointer, *format, size, 0, 0});
}

Error hipBindTexture2D(Caller& caller, std::uint64_t* offset, Reference* reference, Address pointer,
                       const ChannelFormat* format, std::uint64_t width, std::uint64_t height, std::uint64_t pitch) {
  if (reference == nullptr || format == nullptr || pitch == 0) return InvalidValue;
  return bind_memory(caller, offset, reference, {ResourceType::pitched, pointer, *format, width, height, pitch});
}

Error hipTexRefSetAddress(Caller& caller, std::uint64_t* offset, Reference* reference, Address pointer,
                          std::uint64_t size) {
  if (reference == nullptr) return InvalidValue;
  const ChannelFormat format = channel_format({reference->format, reference->numChannels});
  return hipBindTexture(caller, offset, reference, pointer, &format, size);
}

Error hipTexRefSetAddress2D(Caller& caller, Reference* reference, const ArrayDescriptor* shape, Address pointer,
                            std::uint64_t pitch) {
  if (shape == nullptr) return InvalidValue;
  const ChannelFormat format = channel_format(shape->format);
  return hipBindTexture2D(caller, nullptr, reference, pointer, &format, shape->Width, shape->Height, pitch);
}

Error hipBindTextureToArray(Caller& caller, Reference* reference, Handle array, const ChannelFormat* format) {
  return bind_array(caller, reference, ResourceType::array, array, format != nullptr);
}

Error hipBindTextureToMipmappedArray(Caller& caller, Reference* reference, Handle mipmap, const ChannelFormat* format) {
  return bind_array(caller, reference, ResourceType::mipmap, mipmap, format != nullptr);
}

Error hipTexRefSetArray(Caller& caller, Reference* reference, Handle array, std::uint32_t flags) {
  HIPTAPE_TRY(bind_array(caller, reference, ResourceType::array, array, flags == kOverrideFormat));
  const Array* bound = find_array(caller, array);
  if (bound == nullptr) return InvalidValue;
  return hipTexRefSetFormat(caller, reference, bound->shape.format.type, bound->shape.format.channels);
}

Error hipTexRefSetMipmappedArray(Caller& caller, Reference* reference, Handle mipmap, std::uint32_t flags) {
  return bind_array(caller, reference, ResourceType::mipmap, mipmap, flags == kOverrideFormat);
}

Error hipUnbindTexture(Caller& caller, Reference* reference) {
  if (reference != nullptr) unbind(caller, reference);
  return change(caller, reference, [](Reference& r) { r.textureObject = Handle::null; });
}

Error hipTexRefGetAddress(Caller& caller, Address* pointer, const Reference* reference) {
  return bound_source(caller, pointer, reference, ResourceType::linear, ResourceType::pitched);
}

Error hipTexRefGetArray(Caller& caller, Handle* array, const Reference* reference) {
  return bound_source(caller, array, reference, ResourceType::array, ResourceType::array);
}

Error hipTexRefGetMipMappedArray(Caller& caller, Handle* mipmap, const Reference* reference) {
  return bound_source(caller, mipmap, reference, ResourceType::mipmap, ResourceType::mipmap);
}

// HIP does not keep the offset.
Error hipGetTextureAlignmentOffset(Caller& caller, std::uint64_t* offset, const Reference* reference) {
  return look(caller, offset, reference, [](const Reference&) { return 0U; });
}

Error hipTexRefSetAddressMode(Caller& caller, Reference* reference, int axis, int mode) {
  if (axis < 0 || axis > 2) return InvalidValue;
  return change(caller, reference, [&](Reference& r) { r.addressMode[axis] = mode; });
}

Error hipTexRefGetAddressMode(Caller& caller, int* mode, const Reference* reference, int axis) {
  if (axis < 0 || axis > 1) return InvalidValue;
  return look(caller, mode, reference, [&](const Reference& r) { return r.addressMode[axis]; });
}

Error hipTexRefSetFilterMode(Caller& caller, Reference* reference, int mode) {
  return change(caller, reference, [&](Reference& r) { r.filterMode = mode; });
}

Error hipTexRefGetFilterMode(Caller& caller, int* mode, const Reference* reference) {
  return look(caller, mode, reference, [](const Reference& r) { return r.filterMode; });
}

Error hipTexRefSetFlags(Caller& caller, Reference* reference, std::uint32_t flags) {
  return change(caller, reference,
                [&](Reference& r) { unpack_texture_flags(flags, r.readMode, r.normalized, r.sRGB); });
}

Error hipTexRefGetFlags(Caller& caller, std::uint32_t* flags, const Reference* reference) {
  return look(caller, flags, reference,
              [](const Reference& r) { return texture_flags(r.readMode, r.normalized, r.sRGB); });
}

Error hipTexRefSetFormat(Caller& caller, Reference* reference, ElementType type, std::uint32_t channels) {
  return change(caller, reference,
                [&](Reference& r) { std::tie(r.format, r.numChannels) = std::pair(type, channels); });
}

Error hipTexRefGetFormat(Caller& caller, ElementType* type, std::uint32_t* channels, const Reference* reference) {
  if (channels == nullptr) return InvalidValue;
  HIPTAPE_TRY(look(caller, type, reference, [](const Reference& r) { return r.format; }));
  return answer(channels, reference->numChannels);
}

Error hipTexRefSetMaxAnisotropy(Caller& caller, Reference* reference, std::uint32_t ratio) {
  return change(caller, reference, [&](Reference& r) { r.mipmap.maxAnisotropy = ratio; });
}

Error hipTexRefGetMaxAnisotropy(Caller& caller, std::uint32_t* ratio, const Reference* reference) {
  return look(caller, ratio, reference, [](const Reference& r) { return r.mipmap.maxAnisotropy; });
}

Error hipTexRefSetMipmapFilterMode(Caller& caller, Reference* reference, int mode) {
  return change(caller, reference, [&](Reference& r) { r.mipmap.filterMode = mode; });
}

Error hipTexRefGetMipmapFilterMode(Caller& caller, int* mode, const Reference* reference) {
  return look_at_mipmap(caller, mode, reference, &MipmapSampling::filterMode);
}

Error hipTexRefSetMipmapLevelBias(Caller& caller, Reference* reference, float bias) {
  return change(caller, reference, [&](Reference& r) { r.mipmap.levelBias = bias; });
}

Error hipTexRefGetMipmapLevelBias(Caller& caller, float* bias, const Reference* reference) {
  return look_at_mipmap(caller, bias, reference, &MipmapSampling::levelBias);
}

Error hipTexRefSetMipmapLevelClamp(Caller& caller, Reference* reference, float least, float most) {
  return change(caller, reference, [&](Reference& r) {
    r.mipmap.minLevelClamp = least;
    r.mipmap.maxLevelClamp = most;
  });
}

Error hipTexRefGetMipmapLevelClamp(Caller& caller, float* least, float* most, const Reference* reference) {
  if (most == nullptr) return InvalidValue;
  HIPTAPE_TRY(look(caller, least, reference, [](const Reference& r) { return r.mipmap.minLevelClamp; }));
  return look_at_mipmap(caller, most, reference, &MipmapSampling::maxLevelClamp);
}

// A reference has no room for a border colour. HIP checks the arguments, and neither reads nor writes one.
Error hipTexRefSetBorderColor(Caller& caller, const Reference* reference, void* colour) {
  return reference != nullptr && colour != nullptr ? check_images(caller) : InvalidValue;
}

Error hipTexRefGetBorderColor(Caller& caller, void* colour, const Reference* reference) {
  return hipTexRefSetBorderColor(caller, reference, colour);
}

}  // namespace hiptape::calls
