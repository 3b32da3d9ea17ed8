// The few functions of libc that the audit module uses. Linking it to the real one would load a second copy of that
// into every process of the program, and valgrind cannot work with two.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>
#include <string_view>

namespace {

char** variables = nullptr;

[[gnu::constructor(101)]] void start(int, char**, char** environment) { variables = environment; }

// Gives -1 for any error. There is no errno.
long system_call(long number, auto a, auto b, long c = 0, long d = 0, long e = 0, long f = 0) {
  constexpr long kLargestError = 4095;
  asm volatile("mov %4, %%r10; mov %5, %%r8; mov %6, %%r9; syscall"
               : "+a"(number)
               : "D"(a), "S"(b), "d"(c), "g"(d), "g"(e), "g"(f)
               : "rcx", "r8", "r9", "r10", "r11", "memory");
  return number < 0 && number >= -kLargestError ? -1 : number;
}

}  // namespace

extern "C" {

int access(const char* path, int mode) noexcept { return static_cast<int>(system_call(SYS_access, path, mode)); }
int stat(const char* path, struct stat* status) noexcept {
  return static_cast<int>(system_call(SYS_stat, path, status));
}
int open(const char* path, int flags, ...) { return static_cast<int>(system_call(SYS_open, path, flags)); }
int close(int file) { return static_cast<int>(system_call(SYS_close, file, 0)); }
off_t lseek(int file, off_t offset, int origin) noexcept { return system_call(SYS_lseek, file, offset, origin); }
int munmap(void* start, size_t size) noexcept { return static_cast<int>(system_call(SYS_munmap, start, size)); }

void* mmap(void* start, size_t size, int protection, int flags, int file, off_t offset) noexcept {
  return reinterpret_cast<void*>(system_call(SYS_mmap, start, size, protection, flags, file, offset));
}

char* getenv(const char* name) noexcept {
  const std::string_view wanted = name;
  for (char** entry = variables; entry != nullptr && *entry != nullptr; ++entry) {
    if (std::string_view(*entry).starts_with(wanted) && (*entry)[wanted.size()] == '=')
      return *entry + wanted.size() + 1;
  }
  return nullptr;
}

size_t strlen(const char* text) noexcept {
  size_t length = 0;
  while (text[length] != '\0') ++length;
  return length;
}

int memcmp(const void* first, const void* second, size_t size) noexcept {
  const auto* a = static_cast<const unsigned char*>(first);
  const auto* b = static_cast<const unsigned char*>(second);
  for (size_t i = 0; i < size; ++i) {
    if (a[i] != b[i]) return a[i] - b[i];
  }
  return 0;
}

const void* memchr(const void* start, int wanted, size_t size) noexcept {
  const auto* bytes = static_cast<const unsigned char*>(start);
  for (size_t i = 0; i < size; ++i) {
    if (bytes[i] == static_cast<unsigned char>(wanted)) return bytes + i;
  }
  return nullptr;
}
}
