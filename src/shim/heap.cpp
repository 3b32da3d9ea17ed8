// Preloaded under --check alone: tells the checker when the program gives up host memory that it has registered.
#include <malloc.h>
#include <sys/mman.h>

#include <cstdlib>

#include "replay/check/heap_watch.hpp"
#include "src/shim/host/interposing.hpp"

using namespace hiptape;

extern "C" {
[[gnu::visibility("default")]] constinit HeapWatch hiptape_heap_watch;
[[gnu::weak, gnu::visibility("default")]] int __sanitizer_install_malloc_and_free_hooks(void (*)(void*, std::size_t),
                                                                                        void (*)(void*));
}

namespace {

bool may_be_watched(void* start) { return start != nullptr && address_of(start) < hiptape_heap_watch.end; }

void tell(void* start, std::size_t size) {
  const HeapWatch& watch = hiptape_heap_watch;
  if (address_of(start) + size > watch.begin) watch.listener(watch.context, address_of(start), size);
}

void tell_of_block(void* block) {
  if (may_be_watched(block)) tell(block, malloc_usable_size(block));
}

// A sanitizer that is linked into the program never calls the free below.
[[gnu::constructor]] void hook_sanitizer() {
  const auto install = &__sanitizer_install_malloc_and_free_hooks;
  if (install != nullptr) install([](void*, std::size_t) {}, tell_of_block);
}

}  // namespace

HIPTAPE_INTERPOSED void free(void* block) noexcept {
  // Looking for the next free may itself free a block, which is then lost.
  static constinit std::atomic<bool> has_looked = false;
  static constinit std::atomic<void (*)(void*) noexcept> next = nullptr;
  if (next == nullptr && !has_looked.exchange(true)) next = HIPTAPE_NEXT(free);
  tell_of_block(block);
  if (const auto function = next.load()) function(block);
}

HIPTAPE_INTERPOSED void* realloc(void* block, std::size_t size) noexcept {
  tell_of_block(block);
  return HIPTAPE_NEXT(realloc)(block, size);
}

HIPTAPE_INTERPOSED int munmap(void* start, std::size_t size) noexcept {
  if (may_be_watched(start)) tell(start, size);
  return HIPTAPE_NEXT(munmap)(start, size);
}
