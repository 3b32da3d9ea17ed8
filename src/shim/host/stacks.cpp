// Makes and releases the threads' second stacks.
#include <pthread.h>
#include <sys/mman.h>

#include <cerrno>
#include <cstdlib>

#include "src/shim/own_stack.hpp"

extern "C" [[gnu::weak, gnu::visibility("default")]] void __sanitizer_print_stack_trace();

namespace hiptape {
namespace {

constexpr std::size_t kSize = 8 * kMiB;  // A thread's usual, since a real runtime may compile code on it.
// Below the program's stacks, as gdb expects of inner frames, and where Linux puts nothing on its own.
constexpr Address kFirstAddress = 0x2d40'0000'0000;
constexpr std::size_t kPlaces = 32768;

constinit std::atomic<std::size_t> stacks_made = 0;
constinit bool is_wanted = false;
pthread_key_t releasing_key;

// Memory checkers follow the stack pointer, and their reports would end at the switch.
bool has_memory_checker() {
  const char* preloaded = std::getenv("LD_PRELOAD");
  return &__sanitizer_print_stack_trace != nullptr ||
         (preloaded != nullptr && std::strstr(preloaded, "vgpreload") != nullptr);
}

void release(void* stack) {
  hiptape_thread.own_stack = 0;
  munmap(stack, kSize);
}

[[gnu::constructor]] void prepare() {
  is_wanted = !has_memory_checker() && pthread_key_create(&releasing_key, release) == 0;
}

}  // namespace

void hiptape_make_own_stack() {
  hiptape_thread.own_stack = 0;
  if (!is_wanted) return;
  const int error = errno;
  void* stack = mmap(pointer_to(kFirstAddress + stacks_made++ % kPlaces * kSize), kSize, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (stack != MAP_FAILED) {
    mprotect(stack, kPageSize, PROT_NONE);
    madvise(stack, kSize, MADV_NOHUGEPAGE);
    pthread_setspecific(releasing_key, stack);
    hiptape_thread.own_stack = address_of(stack) + kSize;
  }
  errno = error;
}

}  // namespace hiptape
