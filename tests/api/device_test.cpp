#include "tests/api/hip.hpp"

namespace hiptape::test {
namespace {

using Devices = HipTest;

TEST_F(Devices, AreCountedAndSelected) {
  EXPECT_EQ(hipInit(0), Success);
  EXPECT_EQ(hipInit(1), InvalidValue);
  EXPECT_EQ(made(hipGetDeviceCount), 2);
  EXPECT_EQ(hipGetDeviceCount(nullptr), InvalidValue);
  EXPECT_EQ(made(hipDeviceGet, 1), 1);
  EXPECT_EQ(hipSetDevice(1), Success);
  EXPECT_EQ(hipSetDevice(2), InvalidDevice);
  EXPECT_EQ(made(hipGetDevice), 1);
  EXPECT_EQ(made(hipRuntimeGetVersion), 60443484);
  EXPECT_EQ(made(hipDriverGetVersion), 60443484);
}

TEST_F(Devices, DescribeThemselvesInBothStructs) {
  const DeviceProperties properties = made(hipGetDevicePropertiesR0600, 0);
  EXPECT_STREQ(properties.name, "AMD Instinct MI210");
  EXPECT_STREQ(properties.gcnArchName, "gfx90a:sramecc+:xnack-");
  EXPECT_EQ(properties.totalGlobalMem, 65520 * kMiB);
  EXPECT_EQ(properties.sharedMemPerMultiprocessor, 104 * 64 * kKiB);
  const OldDeviceProperties old = made(hipGetDevicePropertiesR0000, 0);
  EXPECT_EQ(old.gcnArch, 910);
  EXPECT_EQ(old.multiProcessorCount, 104);
  EXPECT_EQ(made(hipGetDeviceProperties, 0).warpSize, 64);
  EXPECT_EQ(hipGetDevicePropertiesR0600(nullptr, 9), InvalidValue);
}

TEST_F(Devices, AnswerSingleQuestions) {
  EXPECT_EQ(made(hipDeviceGetAttribute, DeviceAttribute::MultiprocessorCount, 0), 104);
  EXPECT_EQ(made(hipDeviceGetAttribute, DeviceAttribute::TotalGlobalMem, 0), INT32_MAX);
  int major = 0;
  int minor = -1;
  EXPECT_EQ(hipDeviceGetAttribute(&major, DeviceAttribute{64}, 0), InvalidValue);
  EXPECT_EQ(hipDeviceComputeCapability(&major, &minor, 0), Success);
  EXPECT_EQ(std::pair(major, minor), std::pair(9, 0));
  EXPECT_EQ(made(hipDeviceTotalMem, 1), 65520 * kMiB);
  EXPECT_EQ(hipDeviceTotalMem(nullptr, 9), InvalidDevice);
  EXPECT_NE(as_text(bytes_of(made(hipDeviceGetUuid, 0))), as_text(bytes_of(made(hipDeviceGetUuid, 1))));

  char text[16] = "???????????????";
  EXPECT_EQ(hipDeviceGetName(text, 4, 0), Success);
  EXPECT_EQ(std::string(text, 6), std::string("AMD\0??", 6));
  EXPECT_EQ(hipDeviceGetPCIBusId(text, 12, 1), InvalidValue);
  EXPECT_EQ(hipDeviceGetPCIBusId(text, 13, 1), Success);
  EXPECT_STREQ(text, "0000:04:00.0");
  EXPECT_EQ(made(hipDeviceGetByPCIBusId, "0000:04:00.0"), 1);
}

TEST_F(Devices, KeepSettingsUntilReset) {
  EXPECT_EQ(hipSetDeviceFlags(3), InvalidValue);
  EXPECT_EQ(hipSetDeviceFlags(0x4 | 0x8), Success);
  EXPECT_EQ(made(hipGetDeviceFlags), 4);
  EXPECT_EQ(made(hipDeviceGetLimit, 2), 8 * kMiB);
  EXPECT_EQ(hipDeviceSetLimit(1, 1), UnsupportedLimit);
  EXPECT_EQ(hipDeviceSetLimit(0, 4096), Success);
  EXPECT_EQ(made(hipDeviceGetLimit, 0), 4096);
  EXPECT_EQ(hipDeviceSetCacheConfig(1), Success);
  EXPECT_EQ(made(hipDeviceGetCacheConfig), 0);
  EXPECT_EQ(hipDeviceSetSharedMemConfig(3), InvalidValue);
  EXPECT_EQ(hipDeviceSetSharedMemConfig(2), Success);
  EXPECT_EQ(made(hipDeviceGetSharedMemConfig), 1);

  const Address memory = device_memory(8);
  const Handle stream = new_stream();
  EXPECT_EQ(hipDeviceReset(), Success);
  EXPECT_EQ(made(hipDeviceGetLimit, 0), 1024);
  EXPECT_EQ(hipFree(memory), InvalidValue);
  EXPECT_EQ(hipStreamQuery(stream), ContextIsDestroyed);
}

TEST_F(Devices, ReachTheirPeers) {
  EXPECT_EQ(made(hipDeviceCanAccessPeer, 0, 1), 1);
  EXPECT_EQ(made(hipDeviceCanAccessPeer, 1, 1), 0);
  EXPECT_EQ(hipDeviceEnablePeerAccess(0, 0), InvalidDevice);
  EXPECT_EQ(hipDeviceDisablePeerAccess(1), PeerAccessNotEnabled);
  EXPECT_EQ(hipDeviceEnablePeerAccess(1, 0), Success);
  EXPECT_EQ(hipDeviceEnablePeerAccess(1, 0), PeerAccessAlreadyEnabled);
  EXPECT_EQ(hipDeviceDisablePeerAccess(1), Success);
}

TEST_F(Devices, AreSeenByRocmSmi) {
  std::uint32_t count = 0;
  std::uint64_t pci_id = 0;
  std::uint16_t dies = 0;
  SmiFrequencies frequencies{};
  SmiGpuMetrics metrics{};
  const char* text = nullptr;
  EXPECT_EQ(rsmi_init(0), SmiStatus::success);
  EXPECT_EQ(rsmi_num_monitor_devices(&count), SmiStatus::success);
  EXPECT_EQ(rsmi_dev_pci_id_get(2, &pci_id), SmiStatus::invalid_args);
  EXPECT_EQ(rsmi_dev_pci_id_get(1, &pci_id), SmiStatus::success);
  EXPECT_EQ(rsmi_dev_metrics_xcd_counter_get(0, &dies), SmiStatus::success);
  EXPECT_EQ(rsmi_dev_gpu_clk_freq_get(0, 0, &frequencies), SmiStatus::success);
  EXPECT_EQ(rsmi_dev_gpu_metrics_info_get(0, &metrics), SmiStatus::success);
  EXPECT_EQ(rsmi_status_string(1, &text), SmiStatus::success);
  EXPECT_EQ(rsmi_shut_down(), SmiStatus::success);
  EXPECT_EQ(std::tuple(count, pci_id, dies), std::tuple(2, 0x400, 1));
  EXPECT_EQ(frequencies.frequency[frequencies.current], 1'700'000'000);
  EXPECT_EQ(metrics.current_gfxclks[0], 1700);
  EXPECT_STREQ(text, "RSMI_STATUS_INVALID_ARGS");
}

using LastError = HipTest;

TEST_F(LastError, IsReadOnceAndOverwrittenByAnyCall) {
  EXPECT_EQ(hipSetDevice(-1), InvalidDevice);
  EXPECT_STREQ(hipGetErrorName(InvalidDevice), "hipErrorInvalidDevice");
  EXPECT_EQ(hipPeekAtLastError(), InvalidDevice);
  EXPECT_EQ(hipGetLastError(), InvalidDevice);
  EXPECT_EQ(hipGetLastError(), Success);
  EXPECT_EQ(hipSetDevice(-1), InvalidDevice);
  EXPECT_EQ(hipExtGetLastError(), InvalidDevice);
  EXPECT_EQ(hipSetDevice(-1), InvalidDevice);
  EXPECT_EQ(hipSetDevice(0), Success);
  EXPECT_EQ(hipPeekAtLastError(), Success);
  EXPECT_EQ(hipExtGetLastError(), Success);
  EXPECT_EQ(hipGetLastError(), Success);
}

TEST_F(LastError, HasWords) {
  const char* text = nullptr;
  EXPECT_STREQ(hipGetErrorString(OutOfMemory), "out of memory");
  EXPECT_STREQ(hipGetErrorName(Error{12345}), "hipErrorUnknown");
  EXPECT_EQ(hipDrvGetErrorName(NotReady, &text), Success);
  EXPECT_STREQ(text, "hipErrorNotReady");
  EXPECT_EQ(hipDrvGetErrorString(OutOfMemory, &text), Success);
  EXPECT_STREQ(text, "out of memory");
  EXPECT_EQ(hipDrvGetErrorString(Error{12345}, &text), InvalidValue);
  EXPECT_STREQ(text, "unknown error");
}

}  // namespace
}  // namespace hiptape::test
