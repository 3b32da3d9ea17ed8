#include <numeric>

#include "tests/api/hip.hpp"

namespace hiptape::test {
namespace {

constexpr ArrayFormat kIntFormat{ElementType::i32, 1};

class Arrays : public HipTest {
 protected:
  static Ints counting(std::size_t count) {
    Ints values(count);
    std::iota(values.begin(), values.end(), 1);
    return values;
  }

  // 4 x 3 ints that count from 1.
  static Handle filled_array() {
    const Handle array = made(hipMallocArray, &kInt, 4U, 3U, 0U);
    EXPECT_EQ(hipMemcpyToArray(array, 0, 0, address_of(counting(12).data()), 48, host_to_device), Success);
    return array;
  }

  static Ints contents(Handle array, std::uint64_t size = 48) {
    Ints values(12);
    EXPECT_EQ(hipMemcpyFromArray(address_of(values.data()), array, 0, 0, size, device_to_host), Success);
    return values;
  }
};

TEST_F(Arrays, DescribeThemselvesInBothStyles) {
  ChannelFormat half2{};
  EXPECT_EQ(hipCreateChannelDesc(&half2, 16, 16, 0, 0, 2), address_of(&half2));
  const Handle volume = made(hipMalloc3DArray, &half2, Extent{8, 4, 2}, 2U);
  const Array3DDescriptor shape = made(hipArray3DGetDescriptor, volume);
  EXPECT_EQ(std::tuple(shape.Width, shape.Height, shape.Depth, shape.Flags), std::tuple(8, 4, 2, 2));
  EXPECT_EQ(std::pair(shape.format.type, shape.format.channels), std::pair(ElementType::f16, 2U));
  EXPECT_EQ(made(hipGetChannelDesc, made(hipArray3DCreate, &shape)).y, 16);

  const ArrayDescriptor row{100, 0, kIntFormat};
  const Handle line = made(hipArrayCreate, &row);
  EXPECT_EQ(made(hipArrayGetDescriptor, line).Width, 100U);
  Extent extent;
  EXPECT_EQ(hipArrayGetInfo(nullptr, &extent, nullptr, line), Success);
  EXPECT_EQ(std::tuple(extent.width, extent.height, extent.depth), std::tuple(100, 0, 0));
  EXPECT_EQ(hipArrayGetInfo(nullptr, nullptr, nullptr, line), Success);
  EXPECT_EQ(hipGetChannelDesc(&half2, Handle::null), InvalidHandle);
  EXPECT_EQ(hipArrayDestroy(line), Success);
  EXPECT_EQ(hipArrayGetInfo(nullptr, &extent, nullptr, line), InvalidHandle);
  EXPECT_EQ(hipFreeArray(line), ContextIsDestroyed);
  EXPECT_EQ(hipFreeArray(Handle::null), InvalidValue);
  EXPECT_EQ(hipDeviceReset(), Success);
  EXPECT_EQ(hipFreeArray(volume), ContextIsDestroyed);
}

TEST_F(Arrays, TakeDeviceMemoryAndRefuseBadShapes) {
  const auto free_bytes = [] { return made<std::uint64_t>(hipMemGetInfo, nullptr); };
  const std::uint64_t before = free_bytes();
  Handle array = made(hipMallocArray, &kInt, 1024U, 256U, 0U);
  EXPECT_EQ(before - free_bytes(), kMiB);
  EXPECT_EQ(hipFreeArray(array), Success);
  EXPECT_EQ(free_bytes(), before);

  const ChannelFormat three_channels{8, 8, 8, 0, 1};
  EXPECT_EQ(hipMallocArray(&array, &three_channels, 4, 4, 0), InvalidValue);
  EXPECT_EQ(hipMallocArray(&array, nullptr, 4, 4, 0), InvalidValue);
  EXPECT_EQ(hipMallocArray(&array, &kInt, 0, 4, 0), InvalidValue);
  EXPECT_EQ(hipMallocArray(&array, &kInt, 16385, 4, 0), InvalidValue);
  EXPECT_EQ(hipMalloc3DArray(&array, &kInt, {4, 4, 6}, 4), InvalidValue);  // A cubemap.
  EXPECT_EQ(hipMallocArray(&array, &kInt, 4, 0, 8), InvalidValue);         // Gathering needs two dimensions.
}

TEST_F(Arrays, CopyRectangles) {
  const Handle array = filled_array();
  const Handle stream = new_stream();
  Ints seen(4);
  const Address host = address_of(seen.data());
  EXPECT_EQ(hipMemcpy2DFromArray(host, 8, array, 4, 1, 8, 2, device_to_host), Success);
  EXPECT_EQ(seen, (Ints{6, 7, 10, 11}));
  EXPECT_EQ(hipMemcpy2DToArray(array, 0, 0, host, 8, 4, 2, host_to_device), Success);
  EXPECT_EQ(hipMemcpy2DToArrayAsync(array, 12, 2, host, 4, 4, 1, host_to_device, stream), Success);
  EXPECT_EQ(contents(array), (Ints{6, 2, 3, 4, 10, 6, 7, 8, 9, 10, 11, 6}));

  const Handle other = filled_array();
  EXPECT_EQ(hipMemcpy2DArrayToArray(other, 4, 0, array, 0, 0, 4, 2, device_to_device), Success);
  int* pinned = pinned_memory(2);
  EXPECT_EQ(hipMemcpy2DFromArrayAsync(address_of(pinned), 4, other, 4, 0, 4, 2, device_to_host, stream), Success);
  EXPECT_EQ(hipStreamSynchronize(stream), Success);
  EXPECT_EQ(Ints(pinned, pinned + 2), (Ints{6, 10}));

  EXPECT_EQ(hipMemcpy2DFromArray(host, 8, array, 12, 0, 8, 1, device_to_host), InvalidValue);
  EXPECT_EQ(hipMemcpy2DFromArray(host, 4, array, 0, 2, 4, 2, device_to_host), InvalidValue);
  EXPECT_EQ(hipMemcpy2DToArray(array, 0, 0, host, 4, 8, 1, host_to_device), InvalidPitchValue);
  EXPECT_EQ(hipMemcpy2DToArray(Handle::null, 0, 0, host, 8, 8, 1, host_to_device), InvalidHandle);
  EXPECT_EQ(hipMemcpy2DToArray(array, 0, 0, host, 8, 8, 1, CopyKind{9}), InvalidMemcpyDirection);
  EXPECT_EQ(hipMemcpy2DToArray(array, 0, 0, 0, 4, 8, 1, host_to_device), InvalidValue);
  EXPECT_EQ(hipMemcpy2DToArrayAsync(array, 0, 0, host, 8, 8, 1, host_to_device, kUnknownHandle), InvalidValue);
  EXPECT_EQ(hipMemcpyFromArray(host, array, 12, 2, 48, device_to_host), InvalidValue);
  // Three quarters of the bytes come to three quarters of the width, by as much of the height.
  EXPECT_EQ(contents(filled_array(), 36), (Ints{1, 2, 3, 5, 6, 7, 0, 0, 0, 0, 0, 0}));
}

TEST_F(Arrays, CopyWithinTheirFirstRow) {
  const Handle array = filled_array();
  const Handle other = filled_array();
  const Address device = device_memory(8);
  int value = 50;
  EXPECT_EQ(hipMemcpyHtoA(array, 0, address_of(&value), 4), Success);
  value = 60;
  EXPECT_EQ(hipMemcpyHtoAAsync(array, 4, address_of(&value), 4, kNoStream), Success);
  EXPECT_EQ(hipMemcpyAtoD(device, array, 0, 8), Success);
  EXPECT_EQ(hipMemcpyDtoA(other, 8, device, 8), Success);
  EXPECT_EQ(hipMemcpyAtoA(other, 0, array, 12, 4), Success);
  EXPECT_EQ(contents(other), (Ints{4, 2, 50, 60, 5, 6, 7, 8, 9, 10, 11, 12}));
  EXPECT_EQ(hipMemcpyAtoH(address_of(&value), other, 8, 4), Success);
  EXPECT_EQ(value, 50);
  EXPECT_EQ(hipMemcpyAtoHAsync(address_of(&value), other, 4, 4, kNoStream), Success);
  EXPECT_EQ(value, 2);
  EXPECT_EQ(hipMemcpyAtoD(device, array, 0, 12), InvalidValue);
  EXPECT_EQ(hipMemcpyDtoA(array, 0, address_of(&value), 4), InvalidValue);
  EXPECT_EQ(hipMemcpyAtoHAsync(address_of(&value), array, 0, 4, kUnknownHandle), ContextIsDestroyed);
}

TEST_F(Arrays, CopyVolumesInBothStyles) {
  const Handle volume = made(hipMalloc3DArray, &kInt, Extent{2, 2, 2}, 0U);
  const Ints values = counting(8);
  const Memcpy3DParams in{{}, {}, {address_of(values.data()), 8, 2, 2}, volume, {}, {}, {2, 2, 2}, host_to_device};
  EXPECT_EQ(hipMemcpy3D(&in), Success);

  Ints seen(4);
  DriverCopy3D out{{4, 0, 0, 0, kTypes.array, 0, 0, volume, 0, 0},
                   {0, 0, 0, 0, kTypes.host, address_of(seen.data()), 0, {}, 0, 0},
                   4,
                   2,
                   2};
  EXPECT_EQ(hipDrvMemcpy3D(&out), Success);
  EXPECT_EQ(seen, (Ints{2, 4, 6, 8}));
  out.src.XInBytes = 0;
  EXPECT_EQ(hipDrvMemcpy3DAsync(&out, kNoStream), Success);
  EXPECT_EQ(seen, (Ints{1, 3, 5, 7}));
  out.src.Z = 1;
  EXPECT_EQ(hipDrvMemcpy3D(&out), InvalidValue);
  EXPECT_EQ(hipDrvMemcpy3D(nullptr), InvalidValue);
}

TEST_F(Arrays, DriverCopiesGoByTheMemoryType) {
  const Ints values = counting(6);
  const Address device = device_memory(16);
  DriverCopy2D copy{
      {4, 0, kTypes.host, address_of(values.data()), 0, {}, 12}, {0, 0, kTypes.device, 0, device, {}, 8}, 8, 2};
  EXPECT_EQ(hipMemcpyParam2D(&copy), Success);
  EXPECT_EQ(download(device, 4), (Ints{2, 3, 5, 6}));
  copy.src.XInBytes = 0;
  copy.dst.MemoryType = kTypes.unified;
  EXPECT_EQ(hipMemcpyParam2DAsync(&copy, kNoStream), Success);
  EXPECT_EQ(download(device, 4), (Ints{1, 2, 4, 5}));
  copy.dst.Y = 1;
  EXPECT_EQ(hipDrvMemcpy2DUnaligned(&copy), InvalidValue);
  copy.Height = 1;
  EXPECT_EQ(hipDrvMemcpy2DUnaligned(&copy), Success);
  EXPECT_EQ(download(device, 4), (Ints{1, 2, 1, 2}));
  copy.dst.MemoryType = 77;
  EXPECT_EQ(hipMemcpyParam2D(&copy), InvalidValue);
}

// hip7/ has those that work.
TEST_F(Arrays, HaveNoMipmapsInHip6) {
  Handle handle{};
  EXPECT_EQ(hipMallocMipmappedArray(&handle, &kInt, {4, 2, 0}, 3, 0), NotSupported);
  EXPECT_EQ(hipGetMipmappedArrayLevel(&handle, Handle::null, 0), InvalidHandle);
  EXPECT_EQ(hipFreeMipmappedArray(Handle::null), InvalidValue);
}

using Textures = Arrays;

TEST_F(Textures, ObjectsGiveBackTheirDescriptionInBothStyles) {
  const ResourceDesc resource{ResourceType::array, to_word(filled_array()), {}, 0, 0, 0};
  const TextureDesc sampling{{1, 2, 3}, 1, 0, 0, {0.5F}, 1, {}};
  const ResourceViewDesc view{0x10, 4, 3, 0, 0, 0, 0, 0};
  const Handle texture = made(hipCreateTextureObject, &resource, &sampling, &view);
  EXPECT_EQ(made(hipGetTextureObjectResourceDesc, texture).source, resource.source);
  EXPECT_EQ(made(hipGetTextureObjectTextureDesc, texture).addressMode[2], 3);
  EXPECT_EQ(made(hipGetTextureObjectResourceViewDesc, texture).height, 3U);
  EXPECT_EQ(made(hipTexObjectGetResourceViewDesc, texture).view.format, 0x10);
  const DriverTextureDesc driver_sampling = made(hipTexObjectGetTextureDesc, texture);
  EXPECT_EQ(std::pair(driver_sampling.flags, driver_sampling.borderColor[0]), std::pair(3U, 0.5F));
  EXPECT_EQ(hipDestroyTextureObject(texture), Success);
  EXPECT_EQ(hipDestroyTextureObject(Handle::null), Success);

  const DriverResourceDesc pitched{{ResourceType::pitched, device_memory(512), kIntFormat, 8, 2, 256}, {}, 0};
  const Handle second = made(hipTexObjectCreate, &pitched, &driver_sampling, nullptr);
  EXPECT_EQ(made(hipGetTextureObjectResourceDesc, second).format.x, 32);
  EXPECT_EQ(made(hipTexObjectGetResourceDesc, second).resource.pitchInBytes, 256U);
  EXPECT_EQ(made(hipGetTextureObjectTextureDesc, second).normalizedCoords, 1);
  EXPECT_EQ(hipTexObjectDestroy(second), Success);
  EXPECT_EQ(hipTexObjectDestroy(second), InvalidValue);
}

TEST_F(Textures, ObjectsNeedAlignedMemoryThatIsThere) {
  const Address memory = device_memory(1024);
  const TextureDesc sampling{};
  const ResourceViewDesc view{};
  Handle handle{};
  const auto create = [&](const ResourceDesc& resource, const ResourceViewDesc* with_view = nullptr) {
    return hipCreateTextureObject(&handle, &resource, &sampling, with_view);
  };
  EXPECT_EQ(create({ResourceType::linear, memory, kInt, 1024, 0, 0}), Success);
  EXPECT_EQ(create({ResourceType::linear, memory, kInt, 1024, 0, 0}, &view), InvalidValue);
  EXPECT_EQ(create({ResourceType::linear, memory, kInt, 1028, 0, 0}), InvalidValue);
  EXPECT_EQ(create({ResourceType::linear, memory + 4, kInt, 16, 0, 0}), InvalidValue);
  EXPECT_EQ(create({ResourceType::pitched, memory, kInt, 4, 2, 100}), InvalidValue);
  EXPECT_EQ(create({ResourceType::array, to_word(kUnknownHandle), {}, 0, 0, 0}), InvalidValue);

  const ResourceDesc linear{ResourceType::linear, memory, kInt, 16, 0, 0};
  const ResourceDesc array{ResourceType::array, to_word(filled_array()), {}, 0, 0, 0};
  EXPECT_EQ(hipCreateSurfaceObject(&handle, &linear), InvalidValue);
  const ResourceDesc gathered{ResourceType::array, to_word(made(hipMallocArray, &kInt, 4U, 4U, 8U)), {}, 0, 0, 0};
  EXPECT_EQ(hipCreateSurfaceObject(&handle, &gathered), InvalidValue);
  const Handle surface = made(hipCreateSurfaceObject, &array);
  EXPECT_EQ(hipDestroyTextureObject(surface), InvalidValue);
  EXPECT_EQ(hipDestroySurfaceObject(surface), Success);
  EXPECT_EQ(made(hipGetSymbolSize, surface_symbol()), sizeof(Handle));
}

TEST_F(Textures, SomeSamplingIsNotSupported) {
  const ResourceDesc volume{
      ResourceType::array, to_word(made(hipMalloc3DArray, &kInt, Extent{2, 2, 2}, 0U)), {}, 0, 0, 0};
  const auto create = [&](const TextureDesc& sampling) {
    Handle texture{};
    return hipCreateTextureObject(&texture, &volume, &sampling, nullptr);
  };
  EXPECT_EQ(create({}), Success);
  EXPECT_EQ(create({{}, 1, 0, 0, {}, 0, {}}), NotSupported);  // gfx90a cannot filter a volume.
  EXPECT_EQ(create({{}, 0, 0, 0, {}, 0, {2, 0, 0, 0, 0}}), NotSupported);
  EXPECT_EQ(create({{}, 0, 0, 0, {}, 0, {0, 0, 0.5F, 0, 0}}), NotSupported);
}

TEST_F(Textures, ReferencesAreBoundToOneThingAtATime) {
  TextureReference* image = texture_reference();
  EXPECT_EQ(made(hipGetTextureReference, address_of(image)), address_of(image));
  const Address memory = device_memory(1024);
  EXPECT_EQ(made(hipBindTexture, image, memory + 384, &kInt, UINT32_MAX), 128U);
  EXPECT_EQ(made(hipTexRefGetAddress, image), memory + 256);
  EXPECT_EQ(made(hipGetTextureAlignmentOffset, image), 0U);
  EXPECT_EQ(hipBindTexture(nullptr, image, memory + 4, &kInt, 16), InvalidValue);
  EXPECT_EQ(hipBindTexture2D(nullptr, image, memory, &kInt, 8, 4, 256), Success);
  const Handle replaced = image->textureObject;
  EXPECT_EQ(made(hipGetTextureObjectResourceDesc, replaced).height, 4U);

  const Handle array = filled_array();
  EXPECT_EQ(hipBindTextureToArray(image, array, &kInt), Success);
  EXPECT_EQ(made(hipTexRefGetArray, image), array);
  EXPECT_EQ(hipDestroyTextureObject(replaced), InvalidValue);
  EXPECT_EQ(hipUnbindTexture(image), Success);
  EXPECT_EQ(image->textureObject, Handle::null);

  TextureReference unregistered{};
  EXPECT_EQ(hipBindTextureToArray(&unregistered, array, &kInt), InvalidSymbol);
}

TEST_F(Textures, AModulesReferenceIsSetUpByDriverCalls) {
  const Handle module = made(hipModuleLoad, kModulePath);
  Handle handle = made(hipModuleGetTexRef, module, "image");
  auto* image = from_word<TextureReference*>(to_word(handle));
  EXPECT_EQ(hipModuleGetTexRef(&handle, module, "absent"), NotFound);
  EXPECT_EQ(hipTexRefSetFormat(image, ElementType::u8, 4), Success);
  std::uint32_t channels = 0;
  EXPECT_EQ(made(hipTexRefGetFormat, &channels, image), ElementType::u8);
  EXPECT_EQ(channels, 4U);
  EXPECT_EQ(hipTexRefSetFlags(image, 0x12), Success);
  EXPECT_EQ(made(hipTexRefGetFlags, image), 0x12U);
  EXPECT_EQ(hipTexRefSetFilterMode(image, 1), Success);
  EXPECT_EQ(made(hipTexRefGetFilterMode, image), 1);
  EXPECT_EQ(hipTexRefSetAddressMode(image, 1, 3), Success);
  EXPECT_EQ(hipTexRefSetAddressMode(image, 3, 3), InvalidValue);
  EXPECT_EQ(made(hipTexRefGetAddressMode, image, 1), 3);

  const Address memory = device_memory(1024);
  const ArrayDescriptor shape{8, 2, kIntFormat};
  EXPECT_EQ(made(hipTexRefSetAddress, image, memory, 64U), 0U);
  EXPECT_EQ(made(hipGetTextureObjectResourceDesc, image->textureObject).format.w, 8);
  EXPECT_EQ(hipTexRefSetAddress2D(image, &shape, memory + 256, 256), Success);
  EXPECT_EQ(made(hipTexRefGetAddress, image), memory + 256);
  EXPECT_EQ(hipTexRefSetArray(image, filled_array(), 0), InvalidValue);
  EXPECT_EQ(hipTexRefSetArray(image, filled_array(), 1), Success);
  EXPECT_EQ(made(hipTexRefGetFormat, &channels, image), ElementType::i32);
  EXPECT_EQ(hipModuleUnload(module), Success);
}

TEST_F(Textures, MipmapSettingsComeBackWithAnError) {
  TextureReference image{};
  EXPECT_EQ(hipTexRefSetMaxAnisotropy(&image, 8), Success);
  EXPECT_EQ(hipTexRefSetMipmapFilterMode(&image, 1), Success);
  EXPECT_EQ(hipTexRefSetMipmapLevelBias(&image, 0.25F), Success);
  EXPECT_EQ(hipTexRefSetMipmapLevelClamp(&image, 1.5F, 2.5F), Success);
  MipmapSampling seen{};
  EXPECT_EQ(hipTexRefGetMaxAnisotropy(&seen.maxAnisotropy, &image), Success);
  EXPECT_EQ(hipTexRefGetMipmapFilterMode(&seen.filterMode, &image), InvalidValue);
  EXPECT_EQ(hipTexRefGetMipmapLevelBias(&seen.levelBias, &image), InvalidValue);
  EXPECT_EQ(hipTexRefGetMipmapLevelClamp(&seen.minLevelClamp, &seen.maxLevelClamp, &image), InvalidValue);
  EXPECT_EQ(as_text(bytes_of(seen)), as_text(bytes_of(MipmapSampling{8, 1, 0.25F, 1.5F, 2.5F})));

  float colour[4] = {};
  EXPECT_EQ(hipTexRefSetBorderColor(&image, colour), Success);
  EXPECT_EQ(hipTexRefGetBorderColor(colour, &image), Success);
  EXPECT_EQ(hipTexRefGetBorderColor(nullptr, &image), InvalidValue);
}

}  // namespace
}  // namespace hiptape::test
