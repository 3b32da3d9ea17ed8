// The roles of the structs in abi_arrays.hpp. Part of roles.hpp.
// clang-format off

#define HIPTAPE_CHANNEL_FIELDS(in) \
  HIPTAPE_FIELD(in x, Int), HIPTAPE_FIELD(in y, Int), HIPTAPE_FIELD(in z, Int), HIPTAPE_FIELD(in w, Int), \
  HIPTAPE_FIELD(in f, Int)
#define HIPTAPE_SAMPLING_FIELDS \
  HIPTAPE_FIELD(addressMode[0], Int), HIPTAPE_FIELD(addressMode[1], Int), HIPTAPE_FIELD(addressMode[2], Int), \
  HIPTAPE_FIELD(filterMode, Int), HIPTAPE_FIELD(mipmap.maxAnisotropy, Uint), HIPTAPE_FIELD(mipmap.filterMode, Int), \
  HIPTAPE_FIELD(mipmap.levelBias, Float), HIPTAPE_FIELD(mipmap.minLevelClamp, Float), \
  HIPTAPE_FIELD(mipmap.maxLevelClamp, Float)
#define HIPTAPE_BORDER_FIELDS \
  HIPTAPE_FIELD(borderColor[0], Float), HIPTAPE_FIELD(borderColor[1], Float), HIPTAPE_FIELD(borderColor[2], Float), \
  HIPTAPE_FIELD(borderColor[3], Float)

struct hipChannelFormatDesc : Struct<ChannelFormat> {
  static constexpr Field fields[] = {HIPTAPE_CHANNEL_FIELDS()};
};

using hipArray_Format = Scalar<ElementType, Kind::bits>;

struct HIP_ARRAY_DESCRIPTOR : Struct<ArrayDescriptor> {
  static constexpr Field fields[] = {
      HIPTAPE_FIELD(Width, Size), HIPTAPE_FIELD(Height, Size), HIPTAPE_FIELD(format.type, Flags),
      HIPTAPE_FIELD(format.channels, Uint)};
};

struct HIP_ARRAY3D_DESCRIPTOR : Struct<Array3DDescriptor> {
  static constexpr Field fields[] = {
      HIPTAPE_FIELD(Width, Size), HIPTAPE_FIELD(Height, Size), HIPTAPE_FIELD(Depth, Size),
      HIPTAPE_FIELD(format.type, Flags), HIPTAPE_FIELD(format.channels, Uint), HIPTAPE_FIELD(Flags, Flags)};
};

#define HIPTAPE_OF(type, member, Role) only_for(ResourceType::type, HIPTAPE_FIELD(member, Role))
#define HIPTAPE_OF_MEMORY(member, Role) HIPTAPE_OF(linear, member, Role), HIPTAPE_OF(pitched, member, Role)
#define HIPTAPE_RESOURCE_FIELDS(in) \
  HIPTAPE_FIELD(in resType, Int), HIPTAPE_OF(array, in source, Object), HIPTAPE_OF(mipmap, in source, Object), \
  HIPTAPE_OF_MEMORY(in source, Pointer), HIPTAPE_OF_MEMORY(in width, Size), HIPTAPE_OF(pitched, in height, Size), \
  HIPTAPE_OF(pitched, in pitchInBytes, Size)
struct hipResourceDesc : Struct<ResourceDesc> {
  static constexpr Field fields[] = {
      HIPTAPE_RESOURCE_FIELDS(), HIPTAPE_OF_MEMORY(format.x, Int), HIPTAPE_OF_MEMORY(format.y, Int),
      HIPTAPE_OF_MEMORY(format.z, Int), HIPTAPE_OF_MEMORY(format.w, Int), HIPTAPE_OF_MEMORY(format.f, Int)};
};

struct HIP_RESOURCE_DESC : Struct<DriverResourceDesc> {
  static constexpr Field fields[] = {
      HIPTAPE_RESOURCE_FIELDS(resource.), HIPTAPE_OF_MEMORY(resource.format.type, Flags),
      HIPTAPE_OF_MEMORY(resource.format.channels, Uint)};
};

struct hipTextureDesc : Struct<TextureDesc> {
  static constexpr Field fields[] = {
      HIPTAPE_SAMPLING_FIELDS, HIPTAPE_BORDER_FIELDS, HIPTAPE_FIELD(readMode, Int), HIPTAPE_FIELD(sRGB, Int),
      HIPTAPE_FIELD(normalizedCoords, Int)};
};

struct HIP_TEXTURE_DESC : Struct<DriverTextureDesc> {
  static constexpr Field fields[] = {HIPTAPE_SAMPLING_FIELDS, HIPTAPE_BORDER_FIELDS, HIPTAPE_FIELD(flags, Flags)};
};

#define HIPTAPE_VIEW_FIELDS(in) \
  HIPTAPE_FIELD(in format, Int), HIPTAPE_FIELD(in width, Size), HIPTAPE_FIELD(in height, Size), \
  HIPTAPE_FIELD(in depth, Size), HIPTAPE_FIELD(in firstMipmapLevel, Uint), HIPTAPE_FIELD(in lastMipmapLevel, Uint), \
  HIPTAPE_FIELD(in firstLayer, Uint), HIPTAPE_FIELD(in lastLayer, Uint)
struct hipResourceViewDesc : Struct<ResourceViewDesc> {
  static constexpr Field fields[] = {HIPTAPE_VIEW_FIELDS()};
};

struct HIP_RESOURCE_VIEW_DESC : Struct<DriverResourceViewDesc> {
  static constexpr Field fields[] = {HIPTAPE_VIEW_FIELDS(view.)};
};

struct textureReference : Struct<TextureReference> {
  static constexpr Field fields[] = {
      HIPTAPE_SAMPLING_FIELDS, HIPTAPE_CHANNEL_FIELDS(channelDesc.), HIPTAPE_FIELD(normalized, Int),
      HIPTAPE_FIELD(readMode, Int), HIPTAPE_FIELD(sRGB, Int), HIPTAPE_FIELD(textureObject, Object),
      HIPTAPE_FIELD(numChannels, Uint), HIPTAPE_FIELD(format, Flags)};
};

#define HIPTAPE_SIDE_FIELDS(side) \
  HIPTAPE_FIELD(side.MemoryType, Int), HIPTAPE_FIELD(side.Host, Pointer), HIPTAPE_FIELD(side.Device, Pointer), \
  HIPTAPE_FIELD(side.Array, Object), HIPTAPE_FIELD(side.Pitch, Size), HIPTAPE_FIELD(side.XInBytes, Size), \
  HIPTAPE_FIELD(side.Y, Size)
struct hip_Memcpy2D : Struct<DriverCopy2D> {
  static constexpr Field fields[] = {
      HIPTAPE_SIDE_FIELDS(src), HIPTAPE_SIDE_FIELDS(dst), HIPTAPE_FIELD(WidthInBytes, Size),
      HIPTAPE_FIELD(Height, Size)};
};

template <class Layout>
struct HIP_MEMCPY3D_of : Struct<Layout> {
  using Type = Layout;
  static constexpr Field fields[] = {
      HIPTAPE_SIDE_FIELDS(src), HIPTAPE_FIELD(src.Z, Size), HIPTAPE_FIELD(src.Height, Size),
      HIPTAPE_SIDE_FIELDS(dst), HIPTAPE_FIELD(dst.Z, Size), HIPTAPE_FIELD(dst.Height, Size),
      HIPTAPE_FIELD(WidthInBytes, Size), HIPTAPE_FIELD(Height, Size), HIPTAPE_FIELD(Depth, Size)};
};
using HIP_MEMCPY3D = HIP_MEMCPY3D_of<DriverCopy3D>;
using HIP_MEMCPY3D_v5 = HIP_MEMCPY3D_of<OldDriverCopy3D>;

#undef HIPTAPE_CHANNEL_FIELDS
#undef HIPTAPE_SAMPLING_FIELDS
#undef HIPTAPE_BORDER_FIELDS
#undef HIPTAPE_OF
#undef HIPTAPE_OF_MEMORY
#undef HIPTAPE_RESOURCE_FIELDS
#undef HIPTAPE_VIEW_FIELDS
#undef HIPTAPE_SIDE_FIELDS
// clang-format on
