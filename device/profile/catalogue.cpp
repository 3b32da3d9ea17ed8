// The figures come from AMD's documentation and from public device dumps; docs/mock.md says how sure each is.
#include "device/profile/catalogue.hpp"

#include <algorithm>
#include <climits>

#include "device/api/sharing_abi.hpp"
#include "device/support/format.hpp"
#include "device/support/text.hpp"

namespace hiptape {
namespace {

struct Model {
  std::string_view key, name, target;
  int multiprocessors;  // On RDNA these are WGPs, of two CUs each.
  std::uint64_t memory_mib;
  int clock_mhz, memory_clock_mhz, bus_bits, bandwidth_gbs;
  std::uint64_t lds_kib;
  int l2_mib, dies;
  int preference;  // The default among those that a program has code for is the lowest.
};

// clang-format off
constexpr Model kModels[] = {
  // key        name                     target                    MPs     MiB   MHz  mem.  bits  GB/s  LDS L2 dies
  {"mi100",     "AMD Instinct MI100",     "gfx908:sramecc+:xnack-", 120,  32752, 1502, 1200, 4096, 1229,  64, 8, 1, 3},
  {"mi210",     "AMD Instinct MI210",     "gfx90a:sramecc+:xnack-", 104,  65520, 1700, 1600, 4096, 1638,  64, 8, 1, 1},
  {"mi250x",    "AMD Instinct MI250X",    "gfx90a:sramecc+:xnack-", 110,  65520, 1700, 1600, 4096, 1638,  64, 8, 1, 7},
  {"mi300a",    "AMD Instinct MI300A",    "gfx942:sramecc+:xnack-", 228, 131072, 2100, 1300, 8192, 5325,  64, 4, 6, 8},
  {"mi300x",    "AMD Instinct MI300X",    "gfx942:sramecc+:xnack-", 304, 196592, 2100, 1300, 8192, 5325,  64, 4, 8, 0},
  {"mi325x",    "AMD Instinct MI325X",    "gfx942:sramecc+:xnack-", 304, 261824, 2100, 1500, 8192, 6000,  64, 4, 8, 9},
  {"mi355x",    "AMD Instinct MI355X",    "gfx950:sramecc+:xnack-", 256, 294896, 2400, 2000, 8192, 8000, 160, 4, 8, 2},
  {"rx6900xt",  "AMD Radeon RX 6900 XT",  "gfx1030",                 40,  16368, 2660, 1000,  256,  512,  64, 4, 1, 6},
  {"rx7900xtx", "AMD Radeon RX 7900 XTX", "gfx1100",                 48,  24560, 2371, 1250,  384,  960,  64, 6, 1, 4},
  {"rx9070xt",  "AMD Radeon RX 9070 XT",  "gfx1201",                 32,  16304, 2400, 1258,  256,  640,  64, 8, 1, 5},
};
// clang-format on

template <std::size_t N>
void set_all(std::int32_t (&numbers)[N], std::int32_t value) {
  std::ranges::fill(numbers, value);
}

Profile expand(const Model& model) {
  Profile device = common_profile();
  device.set("name", model.name);
  device.set("gcnArchName", model.target);
  device.set("sharedMemPerBlock", std::to_string(model.lds_kib * kKiB));
  device.set("multiProcessorCount", std::to_string(model.multiprocessors));
  device.warpSize = device.major >= 10 ? 32 : 64;
  device.totalGlobalMem = model.memory_mib * kMiB;
  device.clockRate = model.clock_mhz * 1000;
  device.memoryClockRate = model.memory_clock_mhz * 1000;
  device.memoryBusWidth = model.bus_bits;
  device.memoryBandwidth = model.bandwidth_gbs;
  device.l2CacheSize = model.l2_mib * static_cast<int>(kMiB);
  device.numberOfXccs = model.dies;
  device.maxThreadsPerMultiProcessor = model.key == "mi100" ? 2560 : 2048;
  device.maxBlocksPerMultiProcessor = device.maxThreadsPerMultiProcessor / device.maxThreadsPerBlock;
  device.integrated = device.directManagedMemAccessFromHost = device.unifiedAddressing = model.key == "mi300a" ? 1 : 0;
  device.pciBusID = 3;
  device.set("uuid", formatted("{:0<16.16}", formatted("{:x}{:x}", model.memory_mib, model.multiprocessors)));
  return device;
}

}  // namespace

Profile common_profile() {
  Profile device{};
  device.multiProcessorCount = device.memoryBandwidth = 1;
  device.warpSize = 64;
  device.regsPerBlock = device.regsPerMultiprocessor = 65536;
  device.maxThreadsPerBlock = 1024;
  set_all(device.maxThreadsDim, 1024);
  set_all(device.maxGridSize, 65536);
  device.maxGridSize[0] = INT_MAX;
  device.totalConstMem = device.memPitch = INT_MAX;
  device.clockInstructionRate = 1'000'000;
  device.wallClockRate = 100'000;
  device.textureAlignment = device.texturePitchAlignment = device.surfaceAlignment = 256;
  device.maxTexture1D = device.maxTexture1DMipmap = device.maxSurface1D = 16384;
  device.maxTexture1DLinear = INT_MAX;
  set_all(device.maxTexture2D, 16384);
  set_all(device.maxSurface2D, 16384);
  set_all(device.maxTexture3D, 16384);
  set_all(device.maxSurface3D, 16384);
  device.maxTexture3D[2] = device.maxSurface3D[2] = 8192;
  device.concurrentKernels = device.deviceOverlap = device.canMapHostMemory = device.hostRegisterSupported = 1;
  device.memoryPoolsSupported = device.streamPrioritiesSupported = device.ipcEventSupported = 1;
  device.memoryPoolSupportedHandleTypes = kFileDescriptorHandle;
  device.managedMemory = device.concurrentManagedAccess = device.canUseHostPointerForRegisteredMem = 1;
  device.cooperativeLaunch = device.cooperativeMultiDeviceLaunch = 1;
  device.globalL1CacheSupported = device.localL1CacheSupported = device.hostNativeAtomicSupported = 1;
  device.asyncEngineCount = 8;
  device.arch = 0b0'1001'0111'1111'1111;  // hipDeviceArch_t: atomics, doubles, warp operations, fences, 3D grids.
  return device;
}

std::vector<std::string_view> profile_names() {
  std::vector<std::string_view> names;
  for (const Model& model : kModels) names.push_back(model.key);
  return names;
}

Profile builtin_profile(std::string_view name) {
  for (const Model& model : kModels) {
    if (equal_ignoring_case(model.key, name)) return expand(model);
  }
  const std::string hint = suggestion(name, profile_names());
  throw Failure("unknown device '{}'{}", name, hint.empty() ? "; 'hiptape devices' lists them" : hint);
}

std::string_view default_profile_name(std::span<const std::vector<Target>> binaries) {
  const auto rank = [&](const Model& model) {
    const Target device(model.target);
    const auto suits = [&](const Target& code) { return device.fit(code) != Target::Fit::none; };
    const auto lacking = std::ranges::count_if(
        binaries, [&](const std::vector<Target>& targets) { return std::ranges::none_of(targets, suits); });
    return std::pair(lacking, model.preference);
  };
  return std::ranges::min(kModels, {}, rank).key;
}

std::vector<Profile> replicate(const Profile& model, int count) {
  std::vector<Profile> devices(static_cast<std::size_t>(count), model);
  for (int ordinal = 1; ordinal < count; ++ordinal) {
    Profile& device = devices[static_cast<std::size_t>(ordinal)];
    device.pciBusID += ordinal;
    const std::string suffix = formatted("{:02x}", ordinal & 0xff);
    std::ranges::copy(suffix, std::end(device.uuid) - suffix.size());
  }
  return devices;
}

}  // namespace hiptape
