#pragma once

#include <array>
#include <map>
#include <vector>

#include "device/api/graph_abi.hpp"
#include "device/runtime/objects.hpp"

namespace hiptape {

// Between <<<...>>> and the launch.
struct LaunchConfiguration {
  Dim3 grid, block;
  std::uint64_t shared_bytes;
  Handle stream;
  std::vector<std::byte> arguments = {};  // From hipSetupArgument.
};

// What HIP keeps for each thread. Only that thread touches it.
struct ThreadState {
  Error push_configuration(const Dim3& grid, const Dim3& block, std::uint64_t shared_bytes, Handle stream) {
    // In place: copying a temporary would stall on its fresh stores.
    LaunchConfiguration& configuration = configurations.emplace_back();
    configuration.grid = grid;
    configuration.block = block;
    configuration.shared_bytes = shared_bytes;
    configuration.stream = stream;
    return Error::Success;
  }

  Error pop_configuration(Dim3* grid, Dim3* block, std::uint64_t* shared_bytes, Handle* stream) {
    if (configurations.empty()) return Error::MissingConfiguration;
    const LaunchConfiguration& configuration = configurations.back();
    *grid = configuration.grid;
    *block = configuration.block;
    *shared_bytes = configuration.shared_bytes;
    *stream = configuration.stream;
    configurations.pop_back();
    has_popped = true;
    return Error::Success;
  }

  int device = 0;
  bool has_popped = false;  // Since --check last looked.
  bool in_callback = false;
  bool has_set_device = false;
  std::vector<int> contexts;  // A stack, of their devices.
  Error last_error = Error::Success;
  Error last_result = Error::Success;
  CaptureMode capture_mode = CaptureMode::global;
  std::vector<LaunchConfiguration> configurations;
  std::map<int, Handle> own_streams;  // hipStreamPerThread, by device.

  struct KnownKernel {
    Word key = 0;
    std::uint64_t generation = 0;
    Function* function = nullptr;
  };
  std::array<KnownKernel, 64> known_kernels;

  std::shared_ptr<Attachment> tape;  // The recorder's or the player's.
  std::shared_ptr<Attachment> injection;
};

namespace detail {
[[gnu::tls_model("initial-exec")]] extern constinit thread_local ThreadState* thread_state;
ThreadState& make_thread_state();
}  // namespace detail

// It outlasts the program's own thread_local objects, whose destructors may call HIP. The main thread's never goes.
inline ThreadState& this_thread() {
  return detail::thread_state != nullptr ? *detail::thread_state : detail::make_thread_state();
}

}  // namespace hiptape
