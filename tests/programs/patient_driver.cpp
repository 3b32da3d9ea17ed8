// A libcuda whose GPUs do no work. Each of its calls first waits for the callbacks so far, as a real one may
// when another thread's call holds a lock.
#include <thread>
#include <type_traits>
#include <utility>
#include <vector>

#include "device/cuda/driver.hpp"

namespace hiptape::cuda {
namespace {

constexpr int kEveryAttribute = 64;

std::vector<std::pair<void (*)(void*), void*>> callbacks;

// Outputs get a value that will do as a count or a handle.
template <class Argument>
void answer(Argument argument) {
  using Output = std::remove_pointer_t<Argument>;
  static char object;
  if constexpr (std::is_same_v<Argument, int*>) *argument = kEveryAttribute;
  if constexpr (std::is_same_v<Argument, StreamHandle*> || std::is_same_v<Argument, EventHandle*>) {
    *argument = reinterpret_cast<Output>(&object);
  }
}

template <class... Arguments>
Result serve(Arguments... arguments) {
  for (const auto& [function, data] : std::exchange(callbacks, {})) std::thread(function, data).join();
  (answer(arguments), ...);
  return Result::success;
}

template <>
Result serve(StreamHandle, void (*function)(void*), void* data) {
  callbacks.emplace_back(function, data);
  return Result::success;
}

}  // namespace

// The loader asks each symbol's resolver for its function.
#define EXPORT(member, symbol, ...)                                                    \
  extern "C" Result (*resolve_##member())(__VA_ARGS__) { return &serve<__VA_ARGS__>; } \
  extern "C" [[gnu::visibility("default"), gnu::ifunc("resolve_" #member)]] Result symbol(__VA_ARGS__);
HIPTAPE_CUDA_FUNCTIONS(EXPORT)

}  // namespace hiptape::cuda
