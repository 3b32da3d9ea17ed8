#include "src/bench/device_matrices.hpp"

#include "kernels/fill.hpp"
#include "src/bench/reference.hpp"

namespace hiptape::bench {
namespace {

constexpr std::int64_t kAlignment = 256;  // hipMalloc's, so that every copy is as fast as the first.

}  // namespace

DeviceMatrices::Copies::Copies(const Gpu& gpu, std::int64_t bytes, std::int64_t count)
    : pitch_(kernels::round_up(bytes, kAlignment)), memory_(gpu.allocate((count - 1) * pitch_ + bytes)) {}

DeviceMatrices::DeviceMatrices(const Gpu& gpu, const Problem& problem)
    : blocks_(problem.rotating_blocks()),
      a_(gpu, problem.a.bytes(), blocks_),
      b_(gpu, problem.b.bytes(), blocks_),
      c_(gpu, problem.reads_c() ? problem.c.bytes() : 0, blocks_),
      d_(gpu, problem.d.bytes(), blocks_) {
  fill(gpu, a_, problem.a.contents, problem.settings.host_init);
  fill(gpu, b_, problem.b.contents, problem.settings.host_init);
  if (problem.reads_c()) fill(gpu, c_, problem.c.contents, problem.settings.host_init);
  gpu.synchronize();  // Or the first solution would be blamed for a fault in here.
}

Addresses DeviceMatrices::for_launch(std::int64_t launch) const {
  const std::int64_t block = launch % blocks_;
  return {a_[block], b_[block], c_[block], d_[block]};
}

void DeviceMatrices::fill(const Gpu& gpu, const Copies& copies, const kernels::Contents& contents, bool on_host) const {
  if (contents.size() == 0) return;
  const Bytes bytes = on_host ? fill_on_host(contents) : Bytes();
  for (std::int64_t block = 0; block < blocks_; ++block) {
    if (on_host) {
      gpu.upload(copies[block], bytes);
    } else {
      gpu.launch(kernels::fill_kernel(), gpu.usable_cus(), kernels::kFillThreads,
                 kernels::FillArguments{copies[block], contents});
    }
  }
}

}  // namespace hiptape::bench
