// Programs for --inject, which print what they see, and programs for sweep, each with its own way to meet an error.
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <memory>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "tests/programs/scenarios.hpp"

namespace kernels {
__global__ void gemm(int* data) { data[0] = 1; }
__global__ void scale(int* data) { data[0] *= 2; }
}  // namespace kernels

namespace {

using Clock = std::chrono::steady_clock;
constexpr std::size_t kMiB = 1 << 20;

void show(const char* what, hipError_t result) {
  std::printf("%s %d\n", what, result);
  std::fflush(stdout);
}

// A dot for each success, and an x for each failure.
std::string allocate_some(std::size_t count) {
  std::string marks;
  for (std::size_t i = 1; i <= count; ++i) {
    void* memory = nullptr;
    marks += hipMalloc(&memory, i * kMiB) == hipSuccess && memory != nullptr ? '.' : 'x';
  }
  return marks;
}

// ---- For --inject ----

void allocations() {
  int devices = 0;
  CHECK(hipGetDeviceCount(&devices));
  for (int device = 0; device < devices; ++device) {
    CHECK(hipSetDevice(device));
    std::puts(allocate_some(8).c_str());
  }
}

// Each stream is used twice, while the last device is current.
void streams() {
  hipStream_t streams[40];
  for (int i = 0; i < 40; ++i) {
    CHECK(hipSetDevice(i % 2));
    streams[i] = new_stream();
  }
  for (int i = 0; i < 80; ++i) std::putchar(hipStreamSynchronize(streams[i / 2]) == hipSuccess ? '.' : 'x');
}

void threads() {
  std::string marks[3];
  std::vector<std::thread> workers;
  for (std::string& own : marks) workers.emplace_back([&own] { own = allocate_some(100); });
  for (std::thread& worker : workers) worker.join();
  for (const std::string& own : marks) std::puts(own.c_str());
}

void last_error() {
  void* memory = nullptr;
  show("malloc", hipMalloc(&memory, variant("huge") ? kMiB << 30 : kMiB));
  show("peek", hipPeekAtLastError());
  show("sync", hipDeviceSynchronize());
  show("last", hipGetLastError());
  show("last", hipGetLastError());
}

void kernel_fault() {
  const hipStreamCallback_t say = [](hipStream_t, hipError_t, void* text) {
    show(static_cast<char*>(text), hipSuccess);
  };
  int* data = device_array<int>(1);
  int* result = pinned_array<int>(1);
  *result = -1;
  hipStream_t stream = new_stream(hipStreamNonBlocking);
  hipEvent_t before = new_event();
  kernels::scale<<<1, 1, 0, stream>>>(data);
  kernels::gemm<<<1, 1, 0, stream>>>(data);
  CHECK(hipEventRecord(before, stream));
  kernels::gemm<<<1, 1, 0, stream>>>(data);
  show("launch", hipGetLastError());
  CHECK(hipMemcpyAsync(result, data, sizeof(int), hipMemcpyDeviceToHost, stream));
  if (variant("callback")) CHECK(hipStreamAddCallback(stream, say, const_cast<char*>("callback"), 0));
  show("earlier work", hipEventSynchronize(before));
  show("other stream", hipStreamSynchronize(nullptr));
  show("own stream", hipStreamSynchronize(stream));
  std::thread([] { show("other thread", hipSetDevice(0)); }).join();
  show("reset", hipDeviceReset());
  show("last", hipGetLastError());
  show("last", hipGetLastError());
  std::printf("result %d\n", *result);
}

void graph() {
  int* data = device_array<int>(1);
  hipStream_t stream = new_stream();
  hipGraph_t captured = nullptr;
  hipGraphExec_t runnable = nullptr;
  CHECK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  kernels::scale<<<1, 1, 0, stream>>>(data);
  kernels::gemm<<<1, 1, 0, stream>>>(data);
  CHECK(hipStreamEndCapture(stream, &captured));
  CHECK(hipGraphInstantiate(&runnable, captured, nullptr, nullptr, 0));
  for (int round = 0; round < 2; ++round) {
    CHECK(hipGraphLaunch(runnable, stream));
    show("sync", hipStreamSynchronize(stream));
  }
}

void watchdog() {
  kernels::gemm<<<1, 1>>>(device_array<int>(1));
  for (int poll = 0; poll < 100; ++poll) {
    if (hipStreamQuery(nullptr) != hipErrorNotReady) return show("ended", hipPeekAtLastError());
  }
  std::thread([] {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    show("watchdog", hipStreamQuery(nullptr));
    _exit(3);
  }).detach();
  show("sync", hipDeviceSynchronize());
}

void download() {
  constexpr std::size_t kCount = 1000;
  const std::vector<int> source(kCount, 0x12345678);
  int* data = device_array<int>(kCount);
  int* result = pinned_array<int>(kCount);
  CHECK(hipMemcpy(data, source.data(), kCount * sizeof(int), hipMemcpyHostToDevice));
  for (int round = 0; round < 2; ++round) {
    if (variant("async")) {
      CHECK(hipMemcpyAsync(result, data, kCount * sizeof(int), hipMemcpyDeviceToHost, nullptr));
      allocate_some(1);
      CHECK(hipDeviceSynchronize());
    } else {
      CHECK(hipMemcpy(result, data, kCount * sizeof(int), hipMemcpyDeviceToHost));
    }
    int flipped = 0;
    for (std::size_t i = 0; i < kCount; ++i)
      flipped += __builtin_popcount(static_cast<unsigned>(result[i] ^ source[i]));
    std::printf("%d flipped\n", flipped);
  }
}

void timed() {
  const Clock::time_point start = Clock::now();
  CHECK(hipDeviceSynchronize());
  std::printf("%ld hours\n", std::chrono::duration_cast<std::chrono::hours>(Clock::now() - start).count());
}

// ---- For sweep ----

[[gnu::noinline]] hipError_t wrapped_sync() {
  const volatile hipError_t result = hipDeviceSynchronize();  // Site: wrapper.
  return result;
}

void wrapper() {
  CHECK(wrapped_sync());
  static_cast<void>(wrapped_sync());  // Site: careless caller.
  CHECK(wrapped_sync());
}

void retries() {
  void* memory = nullptr;
  for (int attempt = 1; hipMalloc(&memory, kMiB) != hipSuccess; ++attempt) {
    if (attempt == 3 && !variant("forever")) std::abort();
    usleep(1000);
  }
}

[[clang::no_sanitize("null")]] void crashes() {
  int* volatile memory = nullptr;
  static_cast<void>(hipHostMalloc(const_cast<int**>(&memory), sizeof(int)));
  *memory = 1;
}

void falls_back() {
  void* memory = nullptr;
  if (hipHostMalloc(&memory, kMiB) == hipSuccess) CHECK(hipHostFree(memory));
  if (hipMalloc(&memory, kMiB) != hipSuccess) CHECK(hipMallocManaged(&memory, kMiB));
  if (hipStream_t stream = nullptr; hipStreamCreate(&stream) == hipSuccess) {
    CHECK(hipMemsetAsync(memory, 0, kMiB, stream));
  } else {
    std::puts("no stream: using the CPU");
  }
}

// A null pointer is never freed, so the calls change although nothing was noticed.
void owns_null() {
  void* memory = nullptr;
  static_cast<void>(hipMalloc(&memory, kMiB));
  const std::unique_ptr<void, void (*)(void*)> owner(memory, [](void* owned) { CHECK(hipFree(owned)); });
}

// Passes only if the download is not the mock's zero.
void needs_results() {
  int* data = device_array<int>(1);
  static_cast<void>(hipDeviceSynchronize());
  int result = 0;
  CHECK(hipMemcpy(&result, data, sizeof result, hipMemcpyDeviceToHost));
  if (result == 0) std::exit(1);
}

// Appends the daemon's number to the file that follows on the command line.
void leaves_daemon() {
  const pid_t daemon = fork();
  if (daemon == 0) {
    setsid();
    execlp("sleep", "sleep", "600", nullptr);
  }
  std::FILE* list = std::fopen(command_line[2], "a");
  std::fprintf(list, "%d\n", daemon);
  std::fclose(list);
  if (hipDeviceSynchronize() != hipSuccess) pause();
}

template <int Site>
[[gnu::noinline]] void launch_from_site(int* data) {
  void* arguments[] = {&data};
  if (hipLaunchKernel(reinterpret_cast<const void*>(kernels::scale), Site + 1, 1, arguments, 0, nullptr) !=
      hipSuccess) {
    std::exit(2);
  }
}

// A million calls from twenty sites, of which all but two are launches: the kind with the most cases.
void million() {
  int* data = device_array<int>(1);
  for (volatile int round = 0; round < 55'556; round = round + 1) {
    [&]<int... Site>(std::integer_sequence<int, Site...>) { (launch_from_site<Site>(data), ...); }
    (std::make_integer_sequence<int, 18>());
  }
  CHECK(hipDeviceSynchronize());
}

}  // namespace

int main(int count, char** words) {
  return run_scenario(count, words,
                      {SCENARIO(allocations), SCENARIO(streams), SCENARIO(threads), SCENARIO(last_error),
                       SCENARIO(kernel_fault), SCENARIO(graph), SCENARIO(watchdog), SCENARIO(download), SCENARIO(timed),
                       SCENARIO(wrapper), SCENARIO(retries), SCENARIO(crashes), SCENARIO(falls_back),
                       SCENARIO(owns_null), SCENARIO(leaves_daemon), SCENARIO(needs_results), SCENARIO(million)});
}
