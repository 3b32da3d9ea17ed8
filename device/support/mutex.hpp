#pragma once

#include <linux/futex.h>
#include <sys/single_threaded.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>

namespace hiptape {

// For the locks that every call takes. Unlike std::mutex it is inline, and needs no atomic instruction while the
// process has one thread.
class Mutex {
 public:
  void lock() {
    if (__libc_single_threaded != 0 && state_.load(std::memory_order_relaxed) == kFree) {
      state_.store(kHeld, std::memory_order_relaxed);
      return std::atomic_signal_fence(std::memory_order_acquire);
    }
    std::uint32_t expected = kFree;
    if (!state_.compare_exchange_strong(expected, kHeld, std::memory_order_acquire)) wait_and_lock();
  }

  void unlock() {
    if (__libc_single_threaded != 0) return state_.store(kFree, std::memory_order_release);
    if (state_.exchange(kFree, std::memory_order_release) == kAwaited)
      syscall(SYS_futex, &state_, FUTEX_WAKE_PRIVATE, 1);
  }

 private:
  static constexpr std::uint32_t kFree = 0, kHeld = 1, kAwaited = 2;

  [[gnu::noinline]] void wait_and_lock() {
    while (state_.exchange(kAwaited, std::memory_order_acquire) != kFree) {
      syscall(SYS_futex, &state_, FUTEX_WAIT_PRIVATE, kAwaited, nullptr);
    }
  }

  std::atomic<std::uint32_t> state_ = kFree;
};

}  // namespace hiptape
