// Runs the real kernels' source on the CPU, so that a change to them is tested without a GPU. Linking emulator.cpp
// provides kernels::solutions() and kernels::fill_kernel().
#pragma once

#include <functional>

namespace hiptape::bench {

/// Calls `thread` for each thread of each block. A block's threads take turns from one __syncthreads to the next.
void emulate_grid(unsigned blocks, unsigned threads, const std::function<void()>& thread);

template <typename Arguments>
void emulate(const void* kernel, unsigned blocks, unsigned threads, const Arguments& arguments) {
  const auto function = reinterpret_cast<void (*)(Arguments)>(const_cast<void*>(kernel));
  emulate_grid(blocks, threads, [&] { function(arguments); });
}

}  // namespace hiptape::bench
