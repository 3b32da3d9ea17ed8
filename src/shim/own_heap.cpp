// The stand-in's own heap, which the linker puts behind its calls of malloc.
//
// Recording and replay allocate differently. In the program's heap that would change the order of the program's own
// blocks and the rubbish in them, and a program that sorts by address or uploads uninitialised bytes would diverge.
#include <pthread.h>
#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <mutex>
#include <utility>

#include "device/support/bytes.hpp"
#include "device/support/mutex.hpp"

extern "C" {
void* __real_malloc(std::size_t size);
void* __real_realloc(void* block, std::size_t size);
void __real_free(void* block);
}

namespace hiptape {
namespace {

// Free lists for sizes in quarter steps between powers of two, over one range that grows.
class Heap {
 public:
  // Null if the range is taken or full. The C library's heap serves then.
  void* allocate(std::size_t size) {
    if (size > kLargestBlock) return nullptr;
    const std::size_t needed = std::max(size + sizeof(Header), kSmallestBlock) - 1;
    const auto shift = static_cast<std::size_t>(std::bit_width(needed)) - 3;
    const std::size_t quarters = needed >> shift;  // From 4 to 7.
    const std::scoped_lock lock(mutex);
    Header*& list = lists_[shift * 4 + quarters];
    Header* header = list != nullptr ? std::exchange(list, list->next) : carve((quarters + 1) << shift);
    if (header == nullptr) return nullptr;
    header->home = &list;
    return header + 1;
  }

  void free(void* block) {
    Header* header = header_of(block);
    if (header->capacity >= kReturnedBlock) return_pages(header);
    const std::scoped_lock lock(mutex);
    Header*& list = *header->home;
    header->next = std::exchange(list, header);
  }

  bool owns(const void* block) const {
    return address_of(block) >= kStart && address_of(block) < end_.load(std::memory_order_relaxed);
  }
  static std::size_t room_in(void* block) { return header_of(block)->capacity - sizeof(Header); }

  Mutex mutex;

 private:
  static constexpr Address kStart = 0x2d80'0000'0000;  // Above the arena, where Linux puts nothing on its own.
  static constexpr std::size_t kSmallestBlock = 65;    // From here on the steps keep blocks aligned to 16.
  static constexpr std::size_t kReturnedBlock = 4 * kMiB;
  static constexpr std::size_t kHugePage = 2 * kMiB;
  static constexpr std::size_t kCrowded = 8 * kMiB;
  static constexpr std::size_t kLargestBlock = 16 * kGiB;

  struct Header {
    std::size_t capacity;
    union {
      Header** home;  // While it is in use: its size's list.
      Header* next;
    };
  };

  static Header* header_of(void* block) { return static_cast<Header*>(block) - 1; }

  [[gnu::noinline]] static void return_pages(Header* header) {
    const Address first = round_up(address_of(header + 1), kPageSize);
    madvise(pointer_to(first), round_down(address_of(header) + header->capacity, kPageSize) - first, MADV_DONTNEED);
  }

  [[gnu::noinline]] Header* carve(std::size_t capacity) {
    if (const Address end = end_; next_ + capacity > end) {
      const std::size_t growth = round_up(next_ + capacity - end, kHugePage);
      void* more = mmap(pointer_to(end), growth, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      if (address_of(more) != end) {
        if (more != MAP_FAILED) munmap(more, growth);
        return nullptr;
      }
      // That many small blocks are objects of the program's, and finding one would mostly be waiting for the TLB.
      if (end - kStart >= kCrowded && capacity < kPageSize) madvise(more, growth, MADV_HUGEPAGE);
      end_ = end + growth;
    }
    auto* header = pointer_to<Header>(std::exchange(next_, next_ + capacity));
    header->capacity = capacity;
    return header;
  }

  Address next_ = kStart;
  std::atomic<Address> end_ = kStart;
  Header* lists_[64 * 4] = {};
};

constinit Heap heap;

// Before the session's own handlers are registered, so that this lock is taken last and released first.
[[gnu::constructor(101)]] void guard_forks() {
  const auto unlock = [] { heap.mutex.unlock(); };
  pthread_atfork([] { heap.mutex.lock(); }, unlock, unlock);
}

}  // namespace
}  // namespace hiptape

using hiptape::heap;

extern "C" {

void* __wrap_malloc(std::size_t size) {
  void* block = heap.allocate(size);
  return block != nullptr ? block : __real_malloc(size);
}

void __wrap_free(void* block) { heap.owns(block) ? heap.free(block) : __real_free(block); }

void* __wrap_realloc(void* block, std::size_t size) {
  if (block != nullptr && !heap.owns(block)) return __real_realloc(block, size);
  void* moved = __wrap_malloc(size);
  if (block == nullptr || moved == nullptr) return moved;
  std::memcpy(moved, block, std::min(size, heap.room_in(block)));
  heap.free(block);
  return moved;
}
}
