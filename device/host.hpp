// What the preloaded host library (src/shim/host) shares with the stand-in: the program's clocks, seeds and threads.
#pragma once

#include <atomic>
#include <ctime>
#include <utility>

#include "device/support/bytes.hpp"

namespace hiptape {

struct Call;

// Hears the program's own clock readings, random seeds and sleeps, on the thread that makes them.
class HostListener {
 public:
  // Returns what the program is to see, given the reading that it would otherwise get.
  virtual Nanoseconds read_clock(clockid_t clock, Nanoseconds reading) = 0;
  // Likewise for a value of std::random_device.
  virtual Word draw_random(Word value) = 0;
  virtual bool skips_sleep() { return false; }

 protected:
  ~HostListener() = default;
};

struct EarlyReading {
  static constexpr clockid_t kRandomDevice = -1;  // As `clock`.

  clockid_t clock;
  Nanoseconds value;
};

struct HostProcess {
  static constexpr std::size_t kMaxEarlyReadings = 4096;

  std::atomic<Nanoseconds> skipped_time = 0;  // How far the mock has moved the program's clocks forward.
  std::atomic<HostListener*> listener = nullptr;
  std::atomic<int> program_threads = 1;
  std::atomic<void (*)(Call&)> entry = nullptr;  // The first HIP stand-in that started; ROCm SMI calls go there.

  std::span<char*> arguments;  // Without the program's name.

  // The main thread's readings from before a listener was there, for programs that load HIP late.
  std::size_t early_count = 0;
  EarlyReading early[kMaxEarlyReadings] = {};
};

struct HostThread {
  // The same in every run of a program: it derives from who started the thread, and in which order. 0 is main's.
  Word key = 0;
  // Set while hiptape or a GPU runtime runs on this thread. Threads started meanwhile inherit it.
  bool in_runtime = false;
  Nanoseconds slept = 0;      // Since the mock last looked, timed waits that ran out included.
  Nanoseconds mock_time = 0;  // The mock's time then. A new thread starts with its parent's.
};

extern "C" {
[[gnu::visibility("default")]] extern constinit HostProcess hiptape_process;
[[gnu::visibility("default"), gnu::tls_model("initial-exec")]] extern constinit thread_local HostThread hiptape_thread;
// The machine's own reading, which hiptape neither moves nor records.
[[gnu::visibility("default")]] Nanoseconds hiptape_real_time(clockid_t clock = CLOCK_MONOTONIC);
}

// dlopen of this, followed by a path, loads the real library where the audit module would give a stand-in. With no
// path it loads the one that the program would have got.
inline constexpr std::string_view kRealHip = "hiptape-real-hip:";
inline constexpr std::string_view kRealSmi = "hiptape-real-smi:";

// Says for one scope whose code this thread runs.
template <bool InRuntime>
class CodeScope {
 public:
  CodeScope() = default;
  CodeScope(const CodeScope&) = delete;
  CodeScope& operator=(const CodeScope&) = delete;
  ~CodeScope() { hiptape_thread.in_runtime = before_; }

 private:
  bool before_ = std::exchange(hiptape_thread.in_runtime, InRuntime);
};

using RuntimeScope = CodeScope<true>;
using ProgramScope = CodeScope<false>;

}  // namespace hiptape
