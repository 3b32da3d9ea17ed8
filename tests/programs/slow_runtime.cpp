// A runtime for the hip back end that is slow to take calls in, so that threads overtake each other between the model
// and it. A thread named "slow" always loses; others do at random. The stand-in for HIP 6 does the work.
// It reuses addresses, and its kernels have an effect that the recorder hears nothing of: that of `mix`.
#include <dlfcn.h>
#include <pthread.h>

#include <chrono>
#include <cstdint>
#include <map>
#include <mutex>
#include <random>
#include <string_view>
#include <thread>
#include <vector>

namespace {

using Word = std::uint64_t;

void dawdle() {
  char name[16] = "";
  pthread_getname_np(pthread_self(), name, sizeof name);
  if (std::string_view(name) == "slow") return std::this_thread::sleep_for(std::chrono::milliseconds(100));
  thread_local std::minstd_rand random(std::random_device{}());
  if (random() % 4 == 0) std::this_thread::sleep_for(std::chrono::microseconds(random() % 200));
}

using Allocator = int (*)(Word*, Word, Word);
using BlockKind = std::pair<Allocator, Word>;

std::mutex blocks_mutex;
std::map<Word, BlockKind> block_kinds;
std::map<BlockKind, std::vector<Word>> free_blocks;

int recycle(Allocator allocate, Word* block, Word size, Word flags) {
  const std::scoped_lock lock(blocks_mutex);
  std::vector<Word>& free = free_blocks[{allocate, size}];
  if (free.empty()) {
    const int result = allocate(block, size, flags);
    if (result == 0) block_kinds[*block] = {allocate, size};
    return result;
  }
  *block = free.back();
  free.pop_back();
  return 0;
}

}  // namespace

// None of these takes more than ten words.
#define SLOW(name)                                                                                                   \
  extern "C" [[gnu::visibility("default")]] int name(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, \
                                                     Word i, Word j) {                                               \
    static const auto next = reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, #name));                           \
    dawdle();                                                                                                        \
    const int result = next(a, b, c, d, e, f, g, h, i, j);                                                           \
    dawdle();                                                                                                        \
    return result;                                                                                                   \
  }

SLOW(hipDeviceSynchronize)
SLOW(hipEventQuery)
SLOW(hipEventRecord)
SLOW(hipEventSynchronize)
SLOW(hipMemcpy2DAsync)
SLOW(hipMemcpyAsync)
SLOW(hipMemcpyWithStream)
SLOW(hipMemsetAsync)
SLOW(hipStreamAddCallback)
SLOW(hipStreamQuery)
SLOW(hipStreamSynchronize)
SLOW(hipStreamWaitEvent)

extern "C" [[gnu::visibility("default")]] int hipLaunchKernel(Word, Word, Word, Word, Word, Word** arguments, Word,
                                                              Word stream) {
  const Word salt = *reinterpret_cast<const unsigned*>(arguments[2]);
  return hipMemsetAsync(*arguments[0], salt & 0xff, 8, stream, 0, 0, 0, 0, 0, 0);
}

// Like a real runtime, it gives a freed block to the next that asks for one of its kind and size.
#define RECYCLING(name)                                                                    \
  extern "C" [[gnu::visibility("default")]] int name(Word* block, Word size, Word flags) { \
    static const auto next = reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, #name)); \
    return recycle(next, block, size, flags);                                              \
  }

RECYCLING(hipHostMalloc)
RECYCLING(hipMalloc)
RECYCLING(hipMallocManaged)

extern "C" [[gnu::visibility("default")]] int hipFree(Word block) {
  const int result = hipDeviceSynchronize(0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
  const std::scoped_lock lock(blocks_mutex);
  if (result == 0 && block != 0) free_blocks[block_kinds.at(block)].push_back(block);
  return result;
}

extern "C" [[gnu::visibility("default")]] int hipHostFree(Word block) { return hipFree(block); }

// The test programs are for HIP 5.
extern "C" [[gnu::visibility("default")]] int hipRuntimeGetVersion(int* version) {
  *version = 50221153;
  return 0;
}
