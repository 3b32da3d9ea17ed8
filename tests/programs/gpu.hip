// The scenarios that traces/ holds recordings of. They check their own results, so they need a real GPU or a trace.
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <numeric>
#include <random>
#include <set>
#include <thread>
#include <vector>

#include "tests/programs/scenarios.hpp"

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

constexpr int kCount = 4096;
constexpr unsigned kBlock = 256;
constexpr unsigned kGrid = kCount / kBlock;

__constant__ int coefficients[2] = {3, 7};
__device__ int launches_seen = 100;
__managed__ int managed_total = 5;

struct Indirect {
  int* target;
};

__device__ int thread_index() { return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x); }

__global__ void affine(const int* in, int* out) {
  out[thread_index()] = in[thread_index()] * coefficients[0] + coefficients[1];
  if (thread_index() == 0) ++launches_seen;
}

__global__ void add(int* values, int amount) { values[thread_index()] += amount; }
__global__ void add_through(const Indirect* table, int amount) { table->target[thread_index()] += amount; }
__global__ void total(const int* values) { atomicAdd(&managed_total, values[thread_index()]); }

__global__ void spin(long long cycles, int* done) {
  const long long start = clock64();
  while (clock64() - start < cycles) continue;
  ++*done;
}

__global__ void note_compute_unit(int* units) {
#ifdef __NVCC__
  asm("mov.u32 %0, %%smid;" : "=r"(units[blockIdx.x]));
#else
  units[blockIdx.x] = static_cast<int>(__smid());
#endif
}

namespace {

// Prints the outcome, and ends with status 1 if it is wrong.
template <class Expected>
void verify(const char* what, const int* values, Expected expected) {
  int wrong = 0;
  for (int i = 0; i < kCount; ++i) wrong += values[i] != expected(i) ? 1 : 0;
  std::printf("%s: %d wrong, sum %lld\n", what, wrong, std::accumulate(values, values + kCount, 0LL));
  if (wrong > 0) std::exit(1);
}

double milliseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

long long cycles_for(std::chrono::milliseconds time) {
  int kilohertz = 0;
  CHECK(hipDeviceGetAttribute(&kilohertz, hipDeviceAttributeClockRate, 0));
  return time.count() * kilohertz;
}

void results() {
  hipDeviceProp_t device;
  CHECK(hipGetDeviceProperties(&device, 0));
  int* in = device_array<int>(kCount);
  int* out = device_array<int>(kCount);
  int blocks = 0;
  CHECK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, affine, kBlock, 0));
  std::printf("%s, %s, %d CUs, %d blocks each; buffers at %p and %p\n", device.name, device.gcnArchName,
              device.multiProcessorCount, blocks, static_cast<void*>(in), static_cast<void*>(out));

  std::vector<int> host(kCount);
  std::iota(host.begin(), host.end(), 0);
  CHECK(hipMemcpy(in, host.data(), kCount * sizeof(int), hipMemcpyHostToDevice));
  affine<<<kGrid, kBlock>>>(in, out);
  CHECK(hipMemcpy(host.data(), out, kCount * sizeof(int), hipMemcpyDeviceToHost));
  verify("initial constants", host.data(), [](int i) { return 3 * i + 7; });

  const int changed[] = {-2, 1};
  CHECK(hipMemcpyToSymbol(HIP_SYMBOL(coefficients), changed, sizeof changed));
  affine<<<kGrid, kBlock>>>(in, out);
  CHECK(hipMemsetD32(out, 9, 32));
  // The left half of each row of 64, into the right half on the host.
  constexpr std::size_t kPitch = 64 * sizeof(int);
  std::fill(host.begin(), host.end(), 0);
  CHECK(hipMemcpy2D(&host[32], kPitch, out, kPitch, kPitch / 2, kCount / 64, hipMemcpyDeviceToHost));
  verify("half rows", host.data(), [](int i) { return i % 64 < 32 ? 0 : i < 64 ? 9 : 1 - 2 * (i - 32); });

  int launches = 0;
  CHECK(hipMemcpyFromSymbol(&launches, HIP_SYMBOL(launches_seen), sizeof launches));
  std::printf("launches seen: %d\n", launches);
  CHECK(hipFree(in));
  CHECK(hipFree(out));
}

void timing() {
  int* done = device_array<int>(1);
  CHECK(hipMemset(done, 0, sizeof(int)));
  hipEvent_t start = new_event();
  hipEvent_t stop = new_event();
  const long long cycles = cycles_for(1ms);
  spin<<<1, 1>>>(0, done);
  CHECK(hipDeviceSynchronize());

  const Clock::time_point began = Clock::now();
  CHECK(hipEventRecord(start));
  spin<<<1, 1>>>(3 * cycles, done);
  CHECK(hipEventRecord(stop));
  int polls = 0;
  while (hipEventQuery(stop) == hipErrorNotReady) ++polls;
  float elapsed = 0;
  CHECK(hipEventElapsedTime(&elapsed, start, stop));
  std::printf("events %.6f ms, host %.6f ms, %d polls\n", elapsed, milliseconds_since(began), polls);

  int rounds = 0;
  for (const Clock::time_point end = Clock::now() + 50ms; Clock::now() < end; ++rounds) {
    spin<<<1, 1>>>(cycles, done);
    CHECK(hipDeviceSynchronize());
  }
  int counted = 0;
  CHECK(hipMemcpy(&counted, done, sizeof counted, hipMemcpyDeviceToHost));
  timeval now{};
  gettimeofday(&now, nullptr);
  std::printf("%d rounds in 50 ms, %d kernels in all; ended at %ld.%06ld, day %ld\n", rounds, counted, now.tv_sec,
              now.tv_usec, std::time(nullptr) / 86400);
  if (counted != rounds + 2) std::exit(1);
}

void host_memory() {
  hipStream_t stream = new_stream(hipStreamNonBlocking);
  hipEvent_t event = new_event();

  int* mapped = pinned_array<int>(kCount);
  std::iota(mapped, mapped + kCount, variant("other-input") ? 1 : 0);
  add<<<kGrid, kBlock, 0, stream>>>(mapped, 10);
  CHECK(hipStreamSynchronize(stream));
  verify("mapped", mapped, [](int i) { return i + 10; });

  std::vector<int> owned(kCount, 2);
  int* registered = nullptr;
  CHECK(hipHostRegister(owned.data(), kCount * sizeof(int), hipHostRegisterMapped));
  CHECK(hipHostGetDevicePointer(reinterpret_cast<void**>(&registered), owned.data(), 0));
  add<<<kGrid, kBlock, 0, stream>>>(registered, 20);
  while (hipStreamQuery(stream) == hipErrorNotReady) continue;
  verify("registered", owned.data(), [](int) { return 22; });

  // The kernel finds the registered memory through a table on the device.
  auto* table = device_array<Indirect>(1);
  const Indirect entry{registered};
  CHECK(hipMemcpyWithStream(table, &entry, sizeof entry, hipMemcpyHostToDevice, stream));
  add_through<<<kGrid, kBlock, 0, stream>>>(table, 1);
  CHECK(hipHostUnregister(owned.data()));
  verify("through a table", owned.data(), [](int) { return 23; });

  int* managed = nullptr;
  CHECK(hipMallocManaged(&managed, kCount * sizeof(int)));
  for (int round = 0; round < 2; ++round) {  // The second leaves the very bytes that the first did.
    std::fill_n(managed, kCount, 1);
    add<<<kGrid, kBlock, 0, stream>>>(managed, 2);
    total<<<kGrid, kBlock, 0, stream>>>(managed);
    CHECK(hipEventRecord(event, stream));
    CHECK(hipEventSynchronize(event));
    verify("managed", managed, [](int) { return 3; });
  }
  std::printf("managed variable: %d\n", managed_total);

  // The download is on one stream, and the host waits on another that is ordered after it.
  int* device = device_array<int>(kCount);
  hipStream_t other = new_stream(hipStreamNonBlocking);
  CHECK(hipMemcpyAsync(device, mapped, kCount * sizeof(int), hipMemcpyHostToDevice, stream));
  add<<<kGrid, kBlock, 0, stream>>>(device, 100);
  CHECK(hipMemcpyAsync(mapped, device, kCount * sizeof(int), hipMemcpyDeviceToHost, stream));
  CHECK(hipEventRecord(event, stream));
  CHECK(hipStreamWaitEvent(other, event, 0));
  CHECK(hipStreamSynchronize(other));
  verify("asynchronous download", mapped, [](int i) { return i + 110; });
}

// The host fills one half of a mapped buffer while a kernel is at work on the other.
void double_buffer() {
  int* done = device_array<int>(1);
  int* halves = pinned_array<int>(2 * kCount);
  const int seed = static_cast<int>(std::random_device()() % 1000);
  const auto input = [&](int round) { return seed + round + (round == 3 && variant("other-input") ? 1 : 0); };
  const hipEvent_t finished[] = {new_event(), new_event()};
  for (int round = 0; round < 6; ++round) {
    int* half = halves + static_cast<std::ptrdiff_t>(round % 2 * kCount);
    CHECK(hipEventSynchronize(finished[round % 2]));
    if (round >= 2) verify("half", half, [&](int) { return input(round - 2) + 10; });
    std::fill_n(half, kCount, input(round));
    spin<<<1, 1>>>(cycles_for(round % 3 * 1ms), done);
    add<<<kGrid, kBlock>>>(half, 10);
    CHECK(hipEventRecord(finished[round % 2]));
  }
  CHECK(hipDeviceSynchronize());
}

struct Relay {
  int* staging;
  int stage = 0;
  std::mutex mutex;
  std::condition_variable changed;
};

// Checks what has just been downloaded, and leaves the next upload's data.
void pass_on(hipStream_t, hipError_t status, void* pointer) {
  auto& relay = *static_cast<Relay*>(pointer);
  const std::scoped_lock lock(relay.mutex);
  ++relay.stage;
  std::printf("callback %d, %s; ", relay.stage, hipGetErrorName(status));
  verify("staged", relay.staging, [&](int) { return (2 << relay.stage) - 3; });
  std::transform(relay.staging, relay.staging + kCount, relay.staging, [](int value) { return 2 * value + 2; });
  relay.changed.notify_all();
}

void callbacks() {
  hipStream_t stream = new_stream();
  Relay relay{pinned_array<int>(kCount), 0, {}, {}};
  int* device = device_array<int>(kCount);
  std::fill_n(relay.staging, kCount, 0);
  for (int stage = 0; stage < 3; ++stage) {
    CHECK(hipMemcpyAsync(device, relay.staging, kCount * sizeof(int), hipMemcpyHostToDevice, stream));
    add<<<kGrid, kBlock, 0, stream>>>(device, 1);
    CHECK(hipMemcpyAsync(relay.staging, device, kCount * sizeof(int), hipMemcpyDeviceToHost, stream));
    CHECK(hipStreamAddCallback(stream, pass_on, &relay, 0));
  }
  std::unique_lock lock(relay.mutex);
  const bool arrived = relay.changed.wait_for(lock, 600s, [&] { return relay.stage == 3; });
  std::printf("all three %s\n", arrived ? "arrived" : "are late");
  lock.unlock();
  CHECK(hipStreamDestroy(stream));
}

// Each thread has its own stream and buffers, and a slice of one buffer that all share.
void threads() {
  constexpr int kThreads = 4;
  constexpr int kRounds = 20;
  int* shared = pinned_array<int>(kThreads * kCount);
  std::fill_n(shared, kThreads * kCount, 0);
  std::once_flag first;
  std::atomic<int> wrong = 0;
  std::vector<std::jthread> workers;
  workers.reserve(kThreads);
  for (int id = 0; id < kThreads; ++id) {
    workers.emplace_back([&, id] {
      if (variant("reversed")) std::this_thread::sleep_for((kThreads - id) * 5ms);
      std::call_once(first, [] { CHECK(hipMemcpyToSymbol(HIP_SYMBOL(launches_seen), &kCount, sizeof(int))); });
      hipStream_t stream = new_stream(hipStreamNonBlocking);
      int* own = pinned_array<int>(kCount);
      int* slice = shared + id * kCount;
      for (int round = 1; round <= kRounds; ++round) {
        int* device = device_array<int>(kCount);
        CHECK(hipMemsetD32Async(device, round, kCount, stream));
        add<<<kGrid, kBlock, 0, stream>>>(device, id);
        add<<<kGrid, kBlock, 0, stream>>>(slice, id + 1);
        CHECK(hipMemcpyAsync(own, device, kCount * sizeof(int), hipMemcpyDeviceToHost, stream));
        CHECK(hipStreamSynchronize(stream));
        wrong += kCount - static_cast<int>(std::count(own, own + kCount, round + id));
        wrong += kCount - static_cast<int>(std::count(slice, slice + kCount, round * (id + 1)));
        CHECK(hipFree(device));
      }
      CHECK(hipStreamDestroy(stream));
      CHECK(hipHostFree(own));
    });
  }
  workers.clear();
  std::printf("%d threads, %d rounds, %d wrong\n", kThreads, kRounds, wrong.load());
  if (wrong > 0) std::exit(1);
}

void out_of_memory() {
  std::size_t free = 0;
  std::size_t total = 0;
  CHECK(hipMemGetInfo(&free, &total));
  int* values = nullptr;
  std::size_t size = total * 4;
  for (; hipMalloc(&values, size) != hipSuccess; size /= 2) {
    std::printf("%zu MiB: %s\n", size >> 20, hipGetErrorName(hipGetLastError()));
  }
  const std::size_t count = size / sizeof(int);
  int* last = values + (count - kCount);
  CHECK(hipMemset(last, 0, kCount * sizeof(int)));
  add<<<kGrid, kBlock>>>(last, 4);
  std::vector<int> host(kCount);
  CHECK(hipMemcpy(host.data(), last, kCount * sizeof(int), hipMemcpyDeviceToHost));
  std::printf("%zu MiB of %zu free; ", size >> 20, free >> 20);
  verify("its end", host.data(), [](int) { return 4; });
  CHECK(hipFree(values));
}

void cu_mask() {
  const std::uint32_t asked = (1U << 20) - 1;
  hipStream_t stream = nullptr;
  CHECK(hipExtStreamCreateWithCUMask(&stream, 1, &asked));
  std::uint32_t granted[16] = {};
  CHECK(hipExtStreamGetCUMask(stream, 16, granted));
  int count = 0;
  for (const std::uint32_t word : granted) count += __builtin_popcount(word);

  // The default stream's set and copy are ordered with the masked stream, which is a blocking one.
  int* units = device_array<int>(kCount);
  CHECK(hipMemset(units, 0xff, kCount * sizeof(int)));
  note_compute_unit<<<kCount, 1024, 0, stream>>>(units);
  std::vector<int> host(kCount);
  CHECK(hipMemcpy(host.data(), units, kCount * sizeof(int), hipMemcpyDeviceToHost));
  const std::set<int> used(host.begin(), host.end());
  std::printf("20 CUs asked for, %d granted, %zu used\n", count, used.size());
  if (used.contains(-1) || std::ssize(used) > count) std::exit(1);

  int* done = pinned_array<int>(1);
  *done = 0;
  spin<<<1, 1, 0, stream>>>(cycles_for(20ms), done);
  CHECK(hipDeviceSynchronize());
  std::printf("a wait for the device covers it: %d\n", *done);
  if (*done != 1) std::exit(1);
}

void long_wait() {
  int* done = device_array<int>(1);
  const Clock::time_point began = Clock::now();
  spin<<<1, 1>>>(cycles_for(5s), done);
  CHECK(hipDeviceSynchronize());
  spin<<<1, 1>>>(cycles_for(5s), done);
  while (hipStreamQuery(nullptr) == hipErrorNotReady) usleep(10'000);
  std::printf("waited %.3f ms\n", milliseconds_since(began));
}

void fault() {
  add<<<kGrid, kBlock>>>(reinterpret_cast<int*>(0x1000), 1);
  std::printf("launch: %s\n", hipGetErrorName(hipGetLastError()));
  std::fflush(stdout);
  std::printf("wait: %s\n", hipGetErrorName(hipDeviceSynchronize()));
  void* more = nullptr;
  std::printf("reset: %s\n", hipGetErrorName(hipDeviceReset()));
  CHECK(hipMalloc(&more, 1));
}

}  // namespace

int main(int count, char** words) {
  return run_scenario(
      count, words,
      {SCENARIO(results), SCENARIO(timing), SCENARIO(host_memory), SCENARIO(double_buffer), SCENARIO(callbacks),
       SCENARIO(threads), SCENARIO(out_of_memory), SCENARIO(cu_mask), SCENARIO(long_wait), SCENARIO(fault)});
}
