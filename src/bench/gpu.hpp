#pragma once

#include <hip/hip_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "src/bench/cu_mask.hpp"
#include "src/bench/health.hpp"

namespace hiptape::bench {

/// A device, and the one stream that all work goes to. Every member throws if HIP fails.
class Gpu {
 public:
  /// An empty mask leaves the stream all CUs.
  Gpu(int device, const CuMask& mask, Health& health);

  std::string description() const;

  /// The CUs that the stream may use, as the runtime reports them. That can differ from the mask that was asked for.
  unsigned usable_cus() const { return usable_cus_; }

  /// How many blocks of a kernel those CUs hold at once.
  unsigned resident_blocks(const void* kernel, int threads) const;

  Owned<void*> allocate(std::int64_t bytes) const;

  // Both wait for the stream, and then for the copy.
  void upload(void* destination, std::span<const std::byte> source) const;
  void download(std::span<std::byte> destination, const void* source) const;

  /// For kernels that take one struct.
  template <typename Arguments>
  void launch(const void* kernel, unsigned blocks, unsigned threads, Arguments arguments) const {
    void* pointers[] = {&arguments};
    HIP_CHECK(hipLaunchKernel(kernel, dim3(blocks), dim3(threads), pointers, 0, stream_.get()));
  }

  void synchronize() const;

  // The microseconds that the work of `enqueue` takes.
  double time_with_host_clock(const std::function<void()>& enqueue) const;
  double time_with_events(const std::function<void()>& enqueue) const;

 private:
  Health& health_;
  int device_;
  hipDeviceProp_t properties_;
  Owned<hipStream_t> stream_;
  unsigned usable_cus_;
  Owned<hipEvent_t> start_;
  Owned<hipEvent_t> stop_;
};

}  // namespace hiptape::bench
