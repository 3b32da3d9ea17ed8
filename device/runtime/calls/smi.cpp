// ROCm SMI sees the same devices as HIP, each at its one clock rate.
#include "device/runtime/calls/handlers.hpp"

namespace hiptape::calls {
namespace {

using enum SmiStatus;

constexpr std::uint32_t kMemoryClock = 4;

// Lets `write` fill in the output for one device.
template <class T, class Writer>
SmiStatus ask(Caller& caller, std::uint32_t index, T* output, Writer write) {
  caller.runtime.start();
  if (output == nullptr || index >= caller.runtime.gpus.size()) return invalid_args;
  std::memset(output, 0, sizeof *output);
  write(caller.runtime.gpus[index].profile, *output);
  return success;
}

std::uint16_t megahertz(int kilohertz) { return static_cast<std::uint16_t>(kilohertz / 1000); }

}  // namespace

SmiStatus rsmi_init(Caller&, std::uint64_t) { return success; }
SmiStatus rsmi_shut_down(Caller&) { return success; }

SmiStatus rsmi_num_monitor_devices(Caller& caller, std::uint32_t* count) {
  caller.runtime.start();
  return answer(count, static_cast<std::uint32_t>(caller.runtime.gpus.size())) == Success ? success : invalid_args;
}

SmiStatus rsmi_dev_pci_id_get(Caller& caller, std::uint32_t index, std::uint64_t* id) {
  return ask(caller, index, id, [](const Profile& device, std::uint64_t& bdf) {
    bdf = to_word(device.pciDomainID) << 32 | (to_word(device.pciBusID) & 0xff) << 8 |
          (to_word(device.pciDeviceID) & 0x1f) << 3;
  });
}

SmiStatus rsmi_dev_gpu_clk_freq_get(Caller& caller, std::uint32_t index, std::uint32_t clock, SmiFrequencies* output) {
  if (clock > kMemoryClock) return invalid_args;
  return ask(caller, index, output, [&](const Profile& device, SmiFrequencies& frequencies) {
    frequencies.num_supported = 1;
    frequencies.frequency[0] = to_word(clock == kMemoryClock ? device.memoryClockRate : device.clockRate) * 1000;
  });
}

SmiStatus rsmi_dev_gpu_metrics_info_get(Caller& caller, std::uint32_t index, SmiGpuMetrics* output) {
  return ask(caller, index, output, [](const Profile& device, SmiGpuMetrics& metrics) {
    metrics.current_gfxclk = megahertz(device.clockRate);
    metrics.current_uclk = megahertz(device.memoryClockRate);
    std::ranges::fill(metrics.current_gfxclks, metrics.current_gfxclk);
  });
}

SmiStatus rsmi_dev_metrics_xcd_counter_get(Caller& caller, std::uint32_t index, std::uint16_t* output) {
  return ask(caller, index, output, [](const Profile& device, std::uint16_t& dies) {
    dies = static_cast<std::uint16_t>(device.numberOfXccs);
  });
}

SmiStatus rsmi_status_string(Caller&, std::uint32_t status, const char** text) {
  const auto words = [&] {
    switch (SmiStatus{status}) {
      case success: return "RSMI_STATUS_SUCCESS";
      case invalid_args: return "RSMI_STATUS_INVALID_ARGS";
      case not_supported: return "RSMI_STATUS_NOT_SUPPORTED";
      case init_error: return "RSMI_STATUS_INIT_ERROR";
    }
    return "RSMI_STATUS_UNKNOWN_ERROR";
  };
  return answer(text, words()) == Success ? success : invalid_args;
}

}  // namespace hiptape::calls
