#pragma once

#include <cstdint>

#include "src/bench/gpu.hpp"
#include "src/bench/plan.hpp"
#include "src/bench/problem.hpp"

namespace hiptape::bench {

/// A problem's matrices on the device, once for each rotating block, with the inputs filled.
class DeviceMatrices {
 public:
  DeviceMatrices(const Gpu& gpu, const Problem& problem);

  /// The block that launch number `launch` uses.
  Addresses for_launch(std::int64_t launch) const;

 private:
  /// The copies of one matrix, in one allocation.
  class Copies {
   public:
    Copies(const Gpu& gpu, std::int64_t bytes, std::int64_t count);
    void* operator[](std::int64_t block) const { return static_cast<std::byte*>(memory_.get()) + block * pitch_; }

   private:
    std::int64_t pitch_;
    Owned<void*> memory_;
  };

  void fill(const Gpu& gpu, const Copies& copies, const kernels::Contents& contents, bool on_host) const;

  std::int64_t blocks_;
  Copies a_, b_, c_, d_;
};

}  // namespace hiptape::bench
