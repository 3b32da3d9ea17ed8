#include "device/runtime/occupancy.hpp"

#include <algorithm>

namespace hiptape {
namespace {

struct RegisterFile {
  std::uint64_t vgprs, granule;
};

bool is_rdna(const Profile& device) { return device.major >= 10; }

RegisterFile register_file(const Profile& device, const Kernel& kernel) {
  if (!is_rdna(device)) {
    const bool unified = device.minor >= 4 || device.target().processor == "gfx90a";
    return unified ? RegisterFile{512, 8} : RegisterFile{256, 4};
  }
  const RegisterFile wave32 = device.major == 10 ? RegisterFile{1024, 16} : RegisterFile{1536, 24};
  return kernel.wave_size == 32 ? wave32 : RegisterFile{wave32.vgprs / 2, wave32.granule / 2};
}

}  // namespace

int thread_capacity(const Profile& device, const Kernel& kernel) {
  constexpr std::uint64_t kSgprs = 800;
  const RegisterFile file = register_file(device, kernel);
  std::uint64_t waves = is_rdna(device) ? 16 : 8;
  if (kernel.vgprs > 0) waves = std::min(waves, file.vgprs / round_up(kernel.vgprs, file.granule));
  if (kernel.sgprs > 0 && !is_rdna(device)) waves = std::min(waves, kSgprs / round_up(kernel.sgprs, 16));
  const std::uint64_t simds = is_rdna(device) && !kernel.wgp_mode ? 2 : 4;
  return static_cast<int>(waves * kernel.wave_size * simds);
}

int blocks_per_multiprocessor(const Profile& device, const Kernel& kernel, int block_size, std::uint64_t shared_bytes) {
  if (block_size <= 0 || block_size > device.maxThreadsPerBlock || shared_bytes > device.sharedMemPerBlock) return 0;
  std::uint64_t blocks = static_cast<std::uint64_t>(thread_capacity(device, kernel)) /
                         round_up(static_cast<std::uint64_t>(block_size), kernel.wave_size);
  if (const std::uint64_t lds = kernel.static_lds + shared_bytes; lds > 0) {
    blocks = std::min(blocks, device.sharedMemPerBlock / lds);
  }
  return static_cast<int>(blocks);
}

int multiprocessors_for(const Profile& device, const Kernel& kernel) {
  return device.multiProcessorCount * (is_rdna(device) && !kernel.wgp_mode ? 2 : 1);
}

}  // namespace hiptape
