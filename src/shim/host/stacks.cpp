// Makes and releases the threads' second stacks.
#include <pthread.h>
#include <sys/mman.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>

#include "src/shim/host/interposing.hpp"
#include "src/shim/loader.hpp"
#include "src/shim/own_stack.hpp"

extern "C" {
[[gnu::weak, gnu::visibility("default")]] void __sanitizer_print_stack_trace();
[[gnu::weak, gnu::visibility("default")]] void GC_init();            // Boehm's collector.
[[gnu::weak, gnu::visibility("default")]] void thread_suspendAll();  // D's.
}

namespace hiptape {

constinit thread_local ThreadStacks hiptape_stacks;

namespace {

constexpr std::size_t kSize = 8 * kMiB;  // A thread's usual, since a real runtime may compile code on it.
// Below the program's stacks, as gdb expects of inner frames, and where Linux puts nothing on its own.
constexpr Address kFirstAddress = 0x2d40'0000'0000;
constexpr std::size_t kPlaces = 32768;

constinit std::atomic<std::size_t> stacks_made = 0;
constinit bool is_wanted = false;
pthread_key_t releasing_key;

// A memory checker's reports would end at the switch, and a garbage collector would scan from one stack to the other.
bool has_stack_watcher() {
  const char* preloaded = std::getenv("LD_PRELOAD");
  return &__sanitizer_print_stack_trace != nullptr || &GC_init != nullptr || &thread_suspendAll != nullptr ||
         (preloaded != nullptr && std::strstr(preloaded, "vgpreload") != nullptr);
}

void release(void* stack) {
  hiptape_stacks.own_top = 0;
  munmap(stack, kSize);
}

void prepare() {
  const char* setting = std::getenv(loader::kOwnStackVariable);
  is_wanted =
      setting != nullptr && *setting == '1' && !has_stack_watcher() && pthread_key_create(&releasing_key, release) == 0;
}

}  // namespace

void hiptape_make_own_stack() {
  hiptape_stacks.own_top = 0;
  static constinit pthread_once_t prepared = PTHREAD_ONCE_INIT;
  pthread_once(&prepared, prepare);
  if (!is_wanted) return;
  const int error = errno;
  void* stack = mmap(pointer_to(kFirstAddress + stacks_made++ % kPlaces * kSize), kSize, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (stack != MAP_FAILED) {
    mprotect(stack, kPageSize, PROT_NONE);
    madvise(stack, kSize, MADV_NOHUGEPAGE);
    pthread_setspecific(releasing_key, stack);
    hiptape_stacks.own_top = address_of(stack) + kSize;
  }
  errno = error;
}

}  // namespace hiptape

HIPTAPE_INTERPOSED int sigaltstack(const stack_t* stack, stack_t* old) noexcept {
  if (HIPTAPE_NEXT(sigaltstack)(stack, old) != 0) return -1;
  if (stack == nullptr) return 0;
  hiptape::hiptape_stacks.alternate = hiptape::address_of(stack->ss_sp);
  hiptape::hiptape_stacks.alternate_size = (stack->ss_flags & SS_DISABLE) != 0 ? 0 : stack->ss_size;
  return 0;
}
