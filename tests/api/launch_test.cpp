#include <gmock/gmock.h>
#include <zstd.h>

#include <fstream>
#include <iterator>

#include "tests/api/hip.hpp"

namespace hiptape::test {
namespace {

class Launches : public HipTest {
 protected:
  Address target_ = device_memory(4);
  int value_ = 1;
  void* arguments_[2] = {&target_, &value_};
};

TEST_F(Launches, AreCheckedAgainstTheKernelsMetadata) {
  const auto launch = [&](Address kernel, Dim3 grid, Dim3 block, std::uint64_t shared = 0) {
    return hipLaunchKernel(kernel, grid, block, arguments_, shared, kNoStream);
  };
  EXPECT_EQ(launch(store_kernel(), {1}, {1024}), Success);
  EXPECT_EQ(launch(8, {1}, {1}), InvalidDeviceFunction);
  EXPECT_EQ(launch(store_kernel(), {0}, {1}), InvalidValue);
  EXPECT_EQ(launch(store_kernel(), {1}, {32, 33}), InvalidValue);
  EXPECT_EQ(launch(store_kernel(), {1U << 31}, {2}), InvalidConfiguration);
  EXPECT_EQ(launch(store_kernel(), {1}, {1}, 64 * kKiB + 1), InvalidValue);
  EXPECT_EQ(launch(bounded_kernel(), {1}, {128}), Success);
  EXPECT_EQ(launch(bounded_kernel(), {1}, {129}), LaunchFailure);
  EXPECT_EQ(hipLaunchKernel(store_kernel(), {}, {}, nullptr, 0, kNoStream), InvalidValue);
  EXPECT_EQ(hipLaunchKernel(store_kernel(), {}, {}, arguments_, 0, kUnknownHandle), InvalidValue);
  EXPECT_EQ(hipLaunchCooperativeKernel(store_kernel(), {208}, {1024}, arguments_, 0, kNoStream), Success);
  EXPECT_EQ(hipLaunchCooperativeKernel(store_kernel(), {209}, {1024}, arguments_, 0, kNoStream),
            CooperativeLaunchTooLarge);
}

TEST_F(Launches, KeepTheirConfigurationsOnAStack) {
  Dim3 grid;
  Dim3 block;
  std::uint64_t shared = 0;
  Handle stream{};
  EXPECT_EQ(__hipPushCallConfiguration({1}, {2}, 3, kNoStream), Success);
  EXPECT_EQ(__hipPushCallConfiguration({4}, {5}, 6, kNoStream), Success);
  for (const unsigned first : {4U, 1U}) {
    EXPECT_EQ(__hipPopCallConfiguration(&grid, &block, &shared, &stream), Success);
    EXPECT_EQ(std::tuple(grid.x, block.x, shared), std::tuple(first, first + 1, first + 2));
  }
}

TEST_F(Launches, CanBeBracketedByEvents) {
  const Handle start = new_event();
  const Handle stop = new_event();
  EXPECT_EQ(hipExtLaunchKernel(slow_kernel(), {}, {}, nullptr, 0, kNoStream, start, kUnknownHandle, 0), InvalidValue);
  EXPECT_EQ(hipExtLaunchKernel(slow_kernel(), {}, {}, nullptr, 0, kNoStream, start, stop, 0), Success);
  EXPECT_EQ(hipEventSynchronize(stop), Success);
  EXPECT_EQ(made(hipEventElapsedTime, start, stop), 10);
}

TEST_F(Launches, FromAModule) {
  const Handle module = made(hipModuleLoad, kModulePath);
  const Handle store = made(hipModuleGetFunction, module, "store");
  const Handle none = Handle::null;
  struct {
    Address target;
    int value;
  } buffer{target_, 2};
  std::size_t size = 12;
  void* extra[] = {pointer_to(1), &buffer, pointer_to(2), &size, pointer_to(3)};
  void* disordered[] = {pointer_to(2), &size, pointer_to(1), &buffer, pointer_to(3)};
  EXPECT_EQ(hipModuleLaunchKernel(store, 1, 1, 1, 64, 1, 1, 0, none, nullptr, extra), Success);
  EXPECT_EQ(hipModuleLaunchKernel(store, 1, 1, 1, 64, 1, 1, 0, none, nullptr, disordered), InvalidValue);
  EXPECT_EQ(hipModuleLaunchKernel(store, 1, 1, 1, 64, 1, 1, 0, none, arguments_, extra), InvalidValue);
  EXPECT_EQ(hipModuleLaunchKernel(store, 1, 65537, 1, 64, 1, 1, 0, none, arguments_, nullptr), InvalidValue);
  EXPECT_EQ(hipModuleLaunchKernel(none, 1, 1, 1, 64, 1, 1, 0, none, arguments_, nullptr), InvalidHandle);
  EXPECT_EQ(hipModuleLaunchCooperativeKernel(store, 9999, 1, 1, 64, 1, 1, 0, none, arguments_),
            CooperativeLaunchTooLarge);
  // These count threads, and shrink a block that is larger than the grid.
  EXPECT_EQ(hipExtModuleLaunchKernel(store, 64, 1, 1, 2048, 1, 1, 0, none, nullptr, extra, none, none, 0), Success);
  EXPECT_EQ(hipHccModuleLaunchKernel(store, 4096, 1, 1, 2048, 1, 1, 0, none, nullptr, extra, none, none), InvalidValue);
  EXPECT_EQ(hipStreamSynchronize(none), Success);
  const Handle slow = made(hipModuleGetFunction, module, "slow");
  expect_running(hipModuleLaunchKernel(slow, 1, 1, 1, 1, 1, 1, 0, none, nullptr, nullptr), none);
  expect_running(hipModuleLaunchCooperativeKernel(slow, 1, 1, 1, 1, 1, 1, 0, none, nullptr), none);
  for (const auto launch :
       {hipExtModuleLaunchKernel,
        _Z24hipExtModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_j}) {
    expect_running(launch(slow, 1, 1, 1, 1, 1, 1, 0, none, nullptr, nullptr, none, none, 0), none);
  }
  for (const auto launch :
       {hipHccModuleLaunchKernel,
        _Z24hipHccModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_}) {
    expect_running(launch(slow, 1, 1, 1, 1, 1, 1, 0, none, nullptr, nullptr, none, none), none);
  }
  EXPECT_EQ(hipModuleUnload(module), Success);
  EXPECT_EQ(hipModuleUnload(module), NotFound);
  EXPECT_EQ(hipModuleLaunchKernel(store, 1, 1, 1, 64, 1, 1, 0, none, arguments_, nullptr), InvalidHandle);
}

using Modules = HipTest;

TEST_F(Modules, LoadFromMemoryAndHaveTheirOwnVariables) {
  std::ifstream file(kModulePath, std::ios::binary);
  const std::string image(std::istreambuf_iterator<char>(file), {});
  const Handle first = made(hipModuleLoadData, text_bytes(image).data());
  const Handle second = made(hipModuleLoadDataEx, text_bytes(image).data(), 0U, nullptr, nullptr);
  std::uint64_t size = 0;
  upload(made(hipModuleGetGlobal, &size, first, "table"), std::vector{7});
  EXPECT_EQ(size, 16);
  EXPECT_THAT(download(made(hipModuleGetGlobal, nullptr, first, "table"), 2), testing::ElementsAre(7, 2));
  EXPECT_THAT(download(made(hipModuleGetGlobal, nullptr, second, "table"), 2), testing::ElementsAre(1, 2));

  Handle handle{};
  EXPECT_EQ(hipModuleGetFunction(&handle, first, "absent"), NotFound);
  EXPECT_EQ(hipModuleGetFunction(&handle, Handle::null, "store"), InvalidHandle);
  EXPECT_EQ(hipModuleLoad(&handle, "/no/such/file"), FileNotFound);
  EXPECT_EQ(hipModuleLoadData(&handle, text_bytes("this is not code, nor a bundle of it").data()), InvalidImage);
  for (const Handle module : {first, second}) EXPECT_EQ(hipModuleUnload(module), Success);
}

TEST_F(Modules, LoadFromCompressedBundlesOfEachVersion) {
  std::ifstream file(kModulePath, std::ios::binary);
  const std::string plain(std::istreambuf_iterator<char>(file), {});
  for (const auto& [version, header_size] : {std::pair('\1', 20U), std::pair('\2', 24U), std::pair('\3', 32U)}) {
    std::string image = {'C', 'C', 'O', 'B', version, 0, 1, 0};
    image.resize(header_size + plain.size());
    image.resize(header_size + ZSTD_compress(&image[header_size], plain.size(), plain.data(), plain.size(), 1));
    const Handle module = made(hipModuleLoadData, text_bytes(image).data());
    EXPECT_EQ(made(hipFuncGetAttribute, 0, made(hipModuleGetFunction, module, "bounded")), 128);
    EXPECT_EQ(hipModuleUnload(module), Success);
    image[header_size] = 'x';
    Handle damaged{};
    EXPECT_EQ(hipModuleLoadData(&damaged, text_bytes(image).data()), InvalidImage);
  }
}

using Kernels = HipTest;

TEST_F(Kernels, HaveAttributesAndNames) {
  const FunctionAttributes attributes = made(hipFuncGetAttributes, bounded_kernel());
  EXPECT_EQ(std::tuple(attributes.maxThreadsPerBlock, attributes.sharedSizeBytes, attributes.binaryVersion),
            std::tuple(128, 1024, 90));
  const Handle function = made(hipGetFuncBySymbol, bounded_kernel());
  EXPECT_EQ(hipFuncSetAttribute(bounded_kernel(), 8, 63 * 1024 + 1), InvalidValue);
  EXPECT_EQ(hipFuncSetAttribute(bounded_kernel(), 8, 63 * 1024), Success);
  EXPECT_EQ(made(hipFuncGetAttribute, 8, function), 63 * 1024);
  EXPECT_EQ(hipFuncSetCacheConfig(bounded_kernel(), 1), Success);
  EXPECT_EQ(hipFuncSetSharedMemConfig(bounded_kernel(), 1), Success);
  EXPECT_STREQ(hipKernelNameRef(function), "bounded");
  EXPECT_STREQ(hipKernelNameRefByPtr(store_kernel(), kNoStream), "store");
}

// A multiprocessor holds 8 waves of 64 on each of 4 SIMDs, and 64 KiB of LDS.
TEST_F(Kernels, HaveAnOccupancy) {
  const Handle function = made(hipGetFuncBySymbol, bounded_kernel());
  EXPECT_EQ(made(hipOccupancyMaxActiveBlocksPerMultiprocessor, store_kernel(), 200, 0), 8);
  EXPECT_EQ(made(hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, store_kernel(), 1025, 0, 0U), 0);
  EXPECT_EQ(made(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor, function, 64, 15 * kKiB), 4);
  EXPECT_EQ(made(hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, function, 64, 0, 0U), 32);
  int block = 0;
  EXPECT_EQ(hipOccupancyMaxActiveBlocksPerMultiprocessor(&block, store_kernel(), 0, 0), InvalidValue);
  EXPECT_EQ(made(hipOccupancyMaxPotentialBlockSize, &block, store_kernel(), 0, 0), 2 * 104);
  EXPECT_EQ(block, 1024);
  EXPECT_EQ(made(hipModuleOccupancyMaxPotentialBlockSize, &block, function, 0, 100), 16 * 104);
  EXPECT_EQ(block, 128);
  EXPECT_EQ(made(hipModuleOccupancyMaxPotentialBlockSizeWithFlags, &block, function, 0, 64, 1U), 32 * 104);
  EXPECT_EQ(hipModuleOccupancyMaxPotentialBlockSizeWithFlags(&block, &block, function, 0, 0, 2), InvalidValue);
}

}  // namespace
}  // namespace hiptape::test
