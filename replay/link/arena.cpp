#include "replay/link/arena.hpp"

#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/single_threaded.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "device/support/cause.hpp"
#include "device/support/format.hpp"

namespace hiptape {
namespace {

Arena* map(int id, Address address) {
  void* start = shmat(id, pointer_to(address), 0);
  if (address_of(start) == UINT64_MAX) return nullptr;
  madvise(start, sizeof(Arena), MADV_DONTDUMP);
  return static_cast<Arena*>(start);
}

}  // namespace

void Bell::sleep(Nanoseconds timeout) {
  const timespec duration{timeout / kSecond, timeout % kSecond};
  syscall(SYS_futex, &sleeping_, FUTEX_WAIT, 1, &duration, nullptr, 0);
}

void Bell::ring() {
  if (sleeping_.exchange(0) != 0) syscall(SYS_futex, &sleeping_, FUTEX_WAKE, 1, nullptr, nullptr, 0);
}

Arena* Arena::attach(int id) {
  shmid_ds status{};
  if (shmctl(id, IPC_STAT, &status) != 0) return nullptr;
  if (status.shm_segsz != sizeof(Arena)) {  // The id has been reused, or another build of hiptape made it.
    errno = EINVAL;
    return nullptr;
  }
  Arena* arena = map(id, kPreferredAddress);
  if (arena == nullptr) arena = map(id, kPreferredAddress + round_up(sizeof(Arena), kGiB));  // That of --check.
  if (arena == nullptr) arena = map(id, 0);
  if (arena == nullptr) return nullptr;
  // A leak checker reads whatever it can, which would make the kernel supply gigabytes of pages.
  const Address first = round_up(address_of(arena->channels), kPageSize);
  mprotect(pointer_to(first), address_of(arena + 1) - first, PROT_NONE);
  return arena;
}

void Arena::uncover(std::size_t channel) {
  const Address first = round_down(address_of(channels + channel), kPageSize);
  if (mprotect(pointer_to(first), address_of(channels + channel + 1) - first, PROT_READ | PROT_WRITE) != 0) {
    throw Failure("cannot use the memory shared with hiptape: {}", std::strerror(errno));
  }
}

bool Arena::launcher_is_alive() {
  if (launcher_died.load(std::memory_order_relaxed)) return false;
  if (pthread_mutex_trylock(&launcher_life) == EBUSY) return true;
  launcher_died.store(true);
  pthread_mutex_unlock(&launcher_life);
  return false;
}

void flush_standard_output() {
  if (ftrylockfile(stdout) != 0) return;  // Its holder may be waiting for this thread.
  fflush_unlocked(stdout);
  funlockfile(stdout);
}

// Not _exit, where ThreadSanitizer would blame the program for the threads that it has not joined.
void exit_at_once(Verdict verdict) {
  for (;;) syscall(SYS_exit_group, verdict);
}

void give_up(Arena* arena, const std::exception& failure) {
  flush_standard_output();
  if (arena == nullptr || arena->conclude(Verdict::failure)) {
    say("{}", cause_of(failure));
  } else if (__libc_single_threaded == 0) {
    sleep(1);  // The thread that came first may have yet to say why, and then ends the process.
  }
  exit_at_once(Verdict::failure);
}

OwnedArena::OwnedArena()
    : id_(shmget(IPC_PRIVATE, sizeof(Arena), IPC_CREAT | SHM_NORESERVE | 0600)),
      arena_(id_ < 0 ? nullptr : map(id_, 0)) {
  const int error = errno;
  shmctl(id_, IPC_RMID, nullptr);  // Linux lets others attach until the last user has gone.
  if (arena_ == nullptr) throw Failure("cannot make System V shared memory: {}", std::strerror(error));
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
  pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
  pthread_mutex_init(&arena_->launcher_life, &attributes);
  pthread_mutex_lock(&arena_->launcher_life);
}

OwnedArena::~OwnedArena() {
  pthread_mutex_unlock(&arena_->launcher_life);
  shmdt(arena_);
}

bool OwnedArena::is_shared() const {
  shmid_ds status{};
  return shmctl(id_, IPC_STAT, &status) == 0 && status.shm_nattch > 1;
}

}  // namespace hiptape
