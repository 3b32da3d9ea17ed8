// What came with HIP 7.
#include <fstream>
#include <iterator>

#include "tests/api/hip.hpp"

namespace hiptape::test {
namespace {

class Hip7 : public HipTest {
 protected:
  static std::string module_image() {
    std::ifstream file(kModulePath, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }

  const Handle stream = new_stream();
  const Address block = device_memory(16);
};

TEST_F(Hip7, LaunchesTakeAConfiguration) {
  const Handle slow = made(hipGetFuncBySymbol, slow_kernel());
  LaunchAttribute cooperative{LaunchAttributeId::cooperative, {1}};
  LaunchConfig config{{9999}, {64}, 0, stream, &cooperative, 1};
  DriverLaunchConfig driver{{9999}, {64}, 0, stream, &cooperative, 1};
  EXPECT_EQ(hipLaunchKernelExC(&config, slow_kernel(), nullptr), CooperativeLaunchTooLarge);
  EXPECT_EQ(hipDrvLaunchKernelEx(&driver, slow, nullptr, nullptr), CooperativeLaunchTooLarge);
  cooperative.value[0] = 0;
  expect_running(hipLaunchKernelExC(&config, slow_kernel(), nullptr), stream);
  expect_running(hipDrvLaunchKernelEx(&driver, slow, nullptr, nullptr), stream);

  config.sharedMemBytes = 1ULL << 32;
  driver.gridDim.x = 1U << 30;
  EXPECT_EQ(hipLaunchKernelExC(&config, slow_kernel(), nullptr), InvalidValue);
  EXPECT_EQ(hipDrvLaunchKernelEx(&driver, slow, nullptr, nullptr), InvalidConfiguration);
  EXPECT_EQ(hipLaunchKernelExC(nullptr, slow_kernel(), nullptr), InvalidConfiguration);
  EXPECT_EQ(hipLaunchKernelExC(&config, 0, nullptr), InvalidDeviceFunction);
  EXPECT_EQ(hipDrvLaunchKernelEx(nullptr, slow, nullptr, nullptr), InvalidValue);
}

TEST_F(Hip7, AConfiguredLaunchIsCapturedOrSpoilsTheCapture) {
  LaunchConfig config{{}, {}, 0, stream, nullptr, 0};
  Handle graph{};
  EXPECT_EQ(hipStreamBeginCapture(stream, CaptureMode::global), Success);
  EXPECT_EQ(hipLaunchKernelExC(&config, slow_kernel(), nullptr), Success);
  EXPECT_EQ(hipStreamEndCapture(stream, &graph), Success);
  expect_running(hipGraphLaunch(made(hipGraphInstantiateWithFlags, graph, 0U), stream), stream);
  config.stream = kNoStream;
  EXPECT_EQ(hipStreamBeginCapture(stream, CaptureMode::global), Success);
  EXPECT_EQ(hipLaunchKernelExC(&config, slow_kernel(), nullptr), StreamCaptureImplicit);
  EXPECT_EQ(hipStreamEndCapture(stream, &graph), StreamCaptureInvalidated);
}

TEST_F(Hip7, RowsAreSetByElementsAndMeasuredInBytes) {
  EXPECT_EQ(hipMemsetD2D32(block, 8, 0x0403'0201, 4, 2), Success);
  EXPECT_EQ(hipMemsetD2D32Async(block + 4, 8, 0x0807'0605, 4, 2, stream), Success);
  EXPECT_EQ(hipMemsetD2D16(block, 4, 0x0a09, 2, 2), Success);
  EXPECT_EQ(hipMemsetD2D16Async(block + 10, 4, 0x0c0b, 2, 2, stream), Success);
  EXPECT_EQ(hipMemsetD2D8(block, 15, 13, 1, 2), Success);
  EXPECT_EQ(hipMemsetD2D8Async(block + 6, 2, 14, 1, 2, stream), Success);
  EXPECT_EQ(download<std::uint8_t>(block, 16),
            (std::vector<std::uint8_t>{13, 10, 3, 4, 9, 10, 14, 8, 14, 2, 11, 12, 5, 6, 11, 13}));
  EXPECT_EQ(hipMemsetD2D32(block, 8, 0, 4, 3), InvalidValue);
  EXPECT_EQ(hipMemsetD2D32(block, 8, 0, 3, 1), InvalidValue);
}

TEST_F(Hip7, CopiesComeInBatches) {
  const Ints values{1, 2, 3};
  int* back = pinned_memory(1);
  const Address to[] = {block, block + 8, address_of(back)};
  const Address from[] = {address_of(values.data()), address_of(&values[2]), block + 4};
  std::uint64_t sizes[] = {8, 4, 4};
  std::uint64_t failed = 0;
  EXPECT_EQ(hipMemcpyBatchAsync(to, from, sizes, 3, nullptr, nullptr, 0, &failed, stream), Success);
  EXPECT_EQ(hipStreamSynchronize(stream), Success);
  EXPECT_EQ(std::tuple(download(block, 3), *back, failed), std::tuple(values, 2, UINT64_MAX));

  const CopyAttributes attributes{1, {}, 0};
  const std::uint64_t first = 0;
  EXPECT_EQ(hipMemcpyBatchAsync(to, from, sizes, 3, &attributes, &first, 1, &failed, stream), NotSupported);
  EXPECT_EQ(hipMemcpyBatchAsync(to, from, sizes, 3, nullptr, nullptr, 0, &failed, kUnknownHandle), InvalidHandle);
  sizes[1] = 9;
  EXPECT_EQ(hipMemcpyBatchAsync(to, from, sizes, 3, nullptr, nullptr, 0, &failed, stream), InvalidValue);
  EXPECT_EQ(failed, 1U);
}

TEST_F(Hip7, VolumesComeInBatches) {
  using Operand = BatchCopy3D::Operand;
  const Ints values{1, 2, 3, 4, 5, 6};
  const Word array = to_word(made(hipMallocArray, &kInt, 2U, 2U, 0U));
  BatchCopy3D copies[] = {
      {{Operand::kPointer, address_of(values.data()), {3, 0, 0}}, {Operand::kArray, array, {}}, {2, 2, 1}, 1, 0},
      {{Operand::kArray, array, {1, 0, 0}}, {Operand::kPointer, block, {}}, {1, 2, 1}, 1, 0}};
  std::uint64_t failed = 0;
  EXPECT_EQ(hipMemcpy3DBatchAsync(2, copies, &failed, 0, stream), Success);
  EXPECT_EQ(download(block, 2), (Ints{2, 5}));
  EXPECT_EQ(hipMemcpy3DBatchAsync(2, copies, &failed, 1, stream), InvalidValue);
  copies[1].src.at.x = 2;
  EXPECT_EQ(hipMemcpy3DBatchAsync(2, copies, &failed, 0, stream), InvalidValue);
  EXPECT_EQ(failed, 1U);
}

TEST_F(Hip7, VolumesGoBetweenPeers) {
  upload(block, Ints{1, 2, 3, 4});
  EXPECT_EQ(hipSetDevice(1), Success);
  const Address peer = device_memory(8);
  PeerCopy3D copy{{}, {}, {block, 8, 8, 1}, 0, {}, {}, {peer, 4, 4, 1}, 1, {4, 1, 2}};
  EXPECT_EQ(hipMemcpy3DPeer(&copy), Success);
  EXPECT_EQ(download(peer, 2), (Ints{1, 3}));
  copy.srcPos.x = 4;
  EXPECT_EQ(hipMemcpy3DPeerAsync(&copy, kNoStream), Success);
  EXPECT_EQ(download(peer, 2), (Ints{2, 4}));
  copy.dstDevice = 2;
  EXPECT_EQ(hipMemcpy3DPeer(&copy), InvalidDevice);
}

TEST_F(Hip7, StreamsHaveIdsAndAttributes) {
  using enum LaunchAttributeId;
  const Handle urgent = made(hipStreamCreateWithPriority, 0U, -1);
  std::uint64_t ids[3] = {};
  EXPECT_EQ(hipStreamGetId(stream, ids), Success);
  EXPECT_EQ(hipStreamGetId(urgent, &ids[1]), Success);
  EXPECT_EQ(hipStreamGetId(stream, &ids[2]), Success);
  EXPECT_TRUE(ids[0] != ids[1] && ids[0] == ids[2]);
  EXPECT_EQ(hipStreamGetId(kUnknownHandle, ids), InvalidHandle);

  int value = 4;
  EXPECT_EQ(hipStreamSetAttribute(stream, priority, &value), InvalidValue);
  EXPECT_EQ(hipStreamSetAttribute(stream, synchronization_policy, &value), Success);
  EXPECT_EQ(hipStreamCopyAttributes(urgent, stream), Success);
  EXPECT_EQ(hipStreamGetAttribute(urgent, priority, &value), Success);
  EXPECT_EQ(value, -1);
  EXPECT_EQ(hipStreamSetAttribute(stream, synchronization_policy, &value), InvalidValue);
  EXPECT_EQ(hipStreamGetAttribute(urgent, synchronization_policy, &value), Success);
  EXPECT_EQ(value, 4);
}

TEST_F(Hip7, HintsNameALocation) {
  const Address managed = made(hipMallocManaged, 64U, 1U);
  const MemoryLocation host{2, 7};
  EXPECT_EQ(hipMemAdvise_v2(managed, 64, 3, {MemoryLocation::kDevice, 1}), Success);
  EXPECT_EQ(made(hipMemRangeGetAttribute, 4U, 2, managed, 64U), 1);
  EXPECT_EQ(hipMemPrefetchAsync_v2(managed, 64, host, 0, stream), Success);
  EXPECT_EQ(made(hipMemRangeGetAttribute, 4U, 4, managed, 64U), -1);
  EXPECT_EQ(hipMemAdvise_v2(managed, 64, 3, {0, 0}), InvalidValue);
  EXPECT_EQ(hipMemAdvise_v2(managed, 64, 3, {MemoryLocation::kDevice, -1}), InvalidDevice);
  EXPECT_EQ(hipMemPrefetchAsync_v2(managed, 64, host, 1, stream), InvalidValue);
}

TEST_F(Hip7, ModulesCountTheirFunctions) {
  const Handle module = made(hipModuleLoadFatBinary, text_bytes(module_image()).data());
  EXPECT_EQ(made(hipModuleGetFunctionCount, module), 3U);
  Handle library{};
  EXPECT_EQ(hipKernelGetLibrary(&library, made(hipModuleGetFunction, module, "slow")), InvalidHandle);
  EXPECT_EQ(hipLibraryUnload(module), InvalidHandle);
  EXPECT_EQ(hipModuleUnload(module), Success);
}

TEST_F(Hip7, ALibrarysKernelsServeInEitherStyleOfLaunch) {
  const Handle library = made(hipLibraryLoadFromFile, kModulePath, nullptr, nullptr, 0U, nullptr, nullptr, 0U);
  EXPECT_EQ(made(hipLibraryGetKernelCount, library), 3U);
  const Handle slow = made(hipLibraryGetKernel, library, "slow");
  expect_running(hipLaunchKernel(to_word(slow), {}, {}, nullptr, 0, stream), stream);
  expect_running(hipModuleLaunchKernel(made(hipKernelGetFunction, slow), 1, 1, 1, 1, 1, 1, 0, stream, nullptr, nullptr),
                 stream);
  EXPECT_EQ(made(hipKernelGetLibrary, slow), library);
  EXPECT_STREQ(made(hipKernelGetName, slow), "slow");
  EXPECT_EQ(made(hipKernelGetAttribute, 0, made(hipLibraryGetKernel, library, "bounded"), 1), 128);
  EXPECT_EQ(download(made(hipLibraryGetGlobal, nullptr, library, "table"), 2), (Ints{1, 2}));

  Handle store = made(hipLibraryGetKernel, library, "store");
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  EXPECT_EQ(hipKernelGetParamInfo(store, 1, &offset, &size), Success);
  EXPECT_EQ(std::tuple(offset, size), std::tuple(8U, 4U));
  EXPECT_EQ(hipKernelGetParamInfo(store, 2, &offset, &size), InvalidValue);
  EXPECT_EQ(hipLibraryGetKernel(&store, library, "absent"), NotFound);
  EXPECT_EQ(hipLibraryUnload(library), Success);
  EXPECT_EQ(hipLaunchKernel(to_word(slow), {}, {}, nullptr, 0, stream), InvalidDeviceFunction);
}

TEST_F(Hip7, ALibraryIsReadWhenItIsFirstUsed) {
  const auto load_data = [](Handle& library, std::string_view image, std::uint32_t jit_options = 0) {
    return hipLibraryLoadData(&library, text_bytes(image).data(), nullptr, nullptr, jit_options, nullptr, nullptr, 0);
  };
  const std::string image = module_image();
  Handle library{};
  EXPECT_EQ(load_data(library, image, 1), InvalidValue);
  EXPECT_EQ(hipLibraryLoadFromFile(&library, "/no/such/file", nullptr, nullptr, 0, nullptr, nullptr, 0), InvalidValue);
  EXPECT_EQ(load_data(library, image), Success);
  std::uint32_t count = made(hipLibraryGetKernelCount, library);
  EXPECT_EQ(count, 3U);
  EXPECT_EQ(load_data(library, "this is not code, nor a bundle of it"), Success);
  EXPECT_EQ(hipLibraryGetKernelCount(&count, library), InvalidImage);
}

TEST_F(Hip7, LookupsKnowThePerThreadForms) {
  void* function = nullptr;
  EXPECT_EQ(hipGetDriverEntryPoint("hipMemcpy", &function, 0, nullptr), Success);
  EXPECT_EQ(address_of(function), address_of(hipMemcpy));
  EXPECT_EQ(hipGetDriverEntryPoint_spt("hipMemcpy", &function, 0, nullptr), Success);
  EXPECT_EQ(address_of(function), address_of(hipMemcpy_spt));
  EXPECT_EQ(hipGetProcAddress_spt("hipMemset", &function, 700, 0, nullptr), Success);
  EXPECT_EQ(address_of(function), address_of(hipMemset_spt));
}

using Mipmaps = HipTest;

TEST_F(Mipmaps, LevelsHalveAndKeepTheirOwnBytes) {
  Handle mipmap = made(hipMallocMipmappedArray, &kInt, Extent{4, 2, 0}, 3U, 0U);
  const Handle middle = made(hipGetMipmappedArrayLevel, mipmap, 1U);
  Handle last = made(hipMipmappedArrayGetLevel, mipmap, 2U);
  const Array3DDescriptor shape = made(hipArray3DGetDescriptor, middle);
  EXPECT_EQ(std::tuple(shape.Width, shape.Height, shape.Depth), std::tuple(2, 1, 0));
  const Ints values{7, 8, 9};
  EXPECT_EQ(hipMemcpyHtoA(middle, 0, address_of(values.data()), 8), Success);
  EXPECT_EQ(hipMemcpyHtoA(last, 0, address_of(&values[2]), 4), Success);
  Ints back(2);
  EXPECT_EQ(hipMemcpyAtoH(address_of(back.data()), made(hipGetMipmappedArrayLevel, mipmap, 1U), 0, 8), Success);
  EXPECT_EQ(back, (Ints{7, 8}));
  EXPECT_EQ(hipGetMipmappedArrayLevel(&last, mipmap, 3), InvalidValue);
  EXPECT_EQ(hipFreeMipmappedArray(mipmap), Success);
  EXPECT_EQ(hipMemcpyHtoA(middle, 0, address_of(values.data()), 4), InvalidValue);
  EXPECT_EQ(hipMipmappedArrayCreate(&mipmap, &shape, 3), InvalidValue);
  EXPECT_EQ(hipMipmappedArrayDestroy(made(hipMipmappedArrayCreate, &shape, 2U)), Success);
}

TEST_F(Mipmaps, AreBoundWithNormalizedCoordinates) {
  TextureReference* image = texture_reference();
  Handle mipmap = made(hipMallocMipmappedArray, &kInt, Extent{4, 4, 0}, 2U, 0U);
  EXPECT_EQ(hipBindTextureToMipmappedArray(image, mipmap, &kInt), InvalidValue);
  image->normalized = 1;
  EXPECT_EQ(hipBindTextureToMipmappedArray(image, mipmap, &kInt), Success);
  EXPECT_EQ(made(hipTexRefGetMipMappedArray, image), mipmap);
  mipmap = made(hipMallocMipmappedArray, &kInt, Extent{4, 0, 0}, 2U, 0U);
  EXPECT_EQ(hipTexRefSetMipmappedArray(image, mipmap, 1), Success);
  EXPECT_EQ(made(hipTexRefGetMipMappedArray, image), mipmap);
  EXPECT_EQ(hipTexRefGetArray(&mipmap, image), InvalidValue);
}

}  // namespace
}  // namespace hiptape::test
