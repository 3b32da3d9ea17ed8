#include "tests/bench/emulator.hpp"

#include <hip/hip_runtime.h>
#include <ucontext.h>

#include <cstddef>
#include <vector>

namespace {

struct Fiber {
  ucontext_t context;
  bool finished;
  alignas(16) std::byte stack[32 << 10];
};

dim3 threadIdx, blockIdx, gridDim;
ucontext_t scheduler;
std::vector<Fiber> fibers;
const std::function<void()>* body;

void __syncthreads() { swapcontext(&fibers[threadIdx.x].context, &scheduler); }

void run_body() {
  (*body)();
  fibers[threadIdx.x].finished = true;
}

void start(Fiber& fiber) {
  getcontext(&fiber.context);
  fiber.context.uc_stack = {fiber.stack, 0, sizeof fiber.stack};
  fiber.context.uc_link = &scheduler;
  fiber.finished = false;
  makecontext(&fiber.context, run_body, 0);
}

}  // namespace

#undef __shared__
#define __shared__ static
#define __launch_bounds__(...)
#include "kernels/fill.hip"
#include "kernels/gemm.hip"

void hiptape::bench::emulate_grid(unsigned blocks, unsigned threads, const std::function<void()>& thread) {
  if (fibers.size() < threads) fibers.resize(threads);
  body = &thread;
  gridDim.x = blocks;
  for (blockIdx.x = 0; blockIdx.x < blocks; ++blockIdx.x) {
    for (unsigned i = 0; i < threads; ++i) start(fibers[i]);
    while (!fibers.front().finished) {
      for (threadIdx.x = 0; threadIdx.x < threads; ++threadIdx.x) swapcontext(&scheduler, &fibers[threadIdx.x].context);
    }
  }
}
