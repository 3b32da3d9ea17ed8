// Scenarios for what replay must catch and what it must let pass. Each variant is one change to the program.
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <map>
#include <mutex>
#include <random>
#include <thread>
#include <vector>

#include "tests/programs/scenarios.hpp"

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

struct Padded {
  char tag;
  int* data;
  short count;
};

struct Empty {};

struct WithHostPointer {
  const void* owner;
  int value;
  int unused;
};

struct Factors {
  int count;
  std::size_t values[400];
};

__global__ void with_factors(Factors factors, int* data) { data[0] = factors.count; }
__global__ void fill(int* data, int value) { data[threadIdx.x] = value; }
__global__ void other_fill(int* data, int value) { data[threadIdx.x] = -value; }
__global__ void padded(Padded job) { job.data[0] = job.tag + job.count; }
__global__ void with_functor(Empty, int* data) { data[0] = 1; }
__global__ void with_host_pointers(WithHostPointer job, const int*, int* data) { data[0] = job.value; }

namespace {

void pipeline() {
  std::vector<int> host(256, 7);
  if (variant("byte")) host[100] = 8;
  int* data = device_array<int>(variant("size") ? 512 : 256);
  int* spare = device_array<int>(256);
  hipStream_t stream = new_stream(variant("flags") ? hipStreamNonBlocking : hipStreamDefault);
  if (variant("extra-call")) CHECK(hipMemset(data, 0, 4));
  CHECK(hipMemcpy(data, host.data(), 1024, hipMemcpyHostToDevice));
  (variant("kernel") ? other_fill : fill)<<<variant("grid") ? 2 : 1, variant("block") ? 32 : 64,
                                            variant("shared") ? 16 : 0, variant("stream") ? nullptr : stream>>>(
      variant("pointer") ? spare : data, variant("argument") ? 2 : 1);
  CHECK(hipMemcpy(host.data(), data + (variant("offset") ? 1 : 0), 512, hipMemcpyDeviceToHost));
  std::printf("%d at %p\n", host[0], static_cast<void*>(data));
  if (!variant("no-free")) CHECK(hipFree(data));
  if (variant("one-more")) CHECK(hipFree(spare));
}

void padding() {
  Padded job;
  std::memset(&job, variant("other-rubbish") ? 0x55 : 0x11, sizeof job);
  job.tag = 'a';
  job.data = device_array<int>(1);
  job.count = variant("member") ? 3 : 2;
  void* arguments[] = {&job};
  CHECK(hipLaunchKernel(reinterpret_cast<const void*>(padded), 1, 1, arguments, 0, nullptr));
}

void functor() {
  int* data = device_array<int>(1);
  char rubbish = variant("other-rubbish") ? 1 : 2;
  void* arguments[] = {&rubbish, &data};
  CHECK(hipLaunchKernel(reinterpret_cast<const void*>(with_functor), 1, 1, arguments, 0, nullptr));
}

[[gnu::noinline]] void launch_with_unused_factors(int* data) {
  Factors factors;
  factors.count = 1;
  factors.values[0] = 16;
  void* arguments[] = {&factors, &data};
  CHECK(hipLaunchKernel(reinterpret_cast<const void*>(with_factors), 1, 1, arguments, 0, nullptr));
}

[[gnu::noinline]] void clear_stack() {
  char area[16384];
  explicit_bzero(area, sizeof area);
}

// The argument's unused end holds whatever the calls before it have left on the stack.
void stack_rubbish() {
  const auto work = [] {
    for (int round = 0; round < 3; ++round) {
      int* data = device_array<int>(1);
      CHECK(hipMemcpy(data, &round, sizeof round, hipMemcpyHostToDevice));
      if (round > 0) launch_with_unused_factors(data);
      clear_stack();  // Of the dynamic linker's rubbish, and the last launch's.
    }
  };
  work();
  std::thread(work).join();
}

void random_input() {
  const auto work = [] {
    for (int i = 0; i < (variant("fewer-readings") ? 0 : 300); ++i) Clock::now();
    const unsigned seed = std::random_device()();
    CHECK(hipMemcpy(device_array<unsigned>(1), &seed, sizeof seed, hipMemcpyHostToDevice));
    std::printf("%u\n", seed);
  };
  work();
  variant("on-one-thread") ? work() : std::thread(work).join();
  if (variant("more")) std::random_device()();
}

// A timer's signals arrive while another signal's handler reads the clock, and both are on the alternate stack.
void signal_stack() {
  static std::atomic<int> ticks;
  static std::atomic<bool> is_damaged;
  static char area[1 << 18];
  const stack_t stack{area, 0, sizeof area};
  sigaltstack(&stack, nullptr);
  struct sigaction action {};
  action.sa_flags = SA_ONSTACK | SA_RESTART;
  action.sa_handler = [](int) {
    clear_stack();
    ++ticks;
  };
  sigaction(SIGALRM, &action, nullptr);
  action.sa_handler = [](int) {
    const volatile int guard = 42;
    for (int i = 0; i < 100; ++i) Clock::now();
    if (guard != 42) is_damaged = true;
  };
  sigaction(SIGUSR1, &action, nullptr);
  ualarm(500, 500);
  while (ticks < 50) std::raise(SIGUSR1);
  ualarm(0, 0);
  std::puts(is_damaged ? "damaged" : "intact");
}

void host_addresses() {
  const std::vector<int> heap(variant("moved") ? 100'000 : 10);
  const WithHostPointer job{&heap, variant("member") ? 2 : 1, 0};
  int* data = device_array<int>(64);
  with_host_pointers<<<1, 1>>>(job, heap.data(), data);
  const WithHostPointer uploaded{heap.data(), variant("uploaded-member") ? 2 : 1, 0};
  CHECK(hipMemcpy(data, &uploaded, sizeof uploaded, hipMemcpyHostToDevice));
}

void pointer_round_trip() {
  const std::vector<int> heap(variant("moved") ? 100'000 : 10, 42);
  WithHostPointer job{heap.data(), 1, 0};
  auto* device = device_array<WithHostPointer>(1);
  CHECK(hipMemcpy(device, &job, sizeof job, hipMemcpyHostToDevice));
  job = {};
  CHECK(hipMemcpy(&job, device, sizeof job, hipMemcpyDeviceToHost));
  std::printf("%d\n", *static_cast<const int*>(job.owner));
}

// One half of a pinned buffer is uploaded while the other is being downloaded.
void halves() {
  int* pinned = pinned_array<int>(32);
  int* data = device_array<int>(32);
  CHECK(hipMemcpyAsync(pinned, data, 64, hipMemcpyDeviceToHost, new_stream()));
  pinned[16] = variant("byte") ? 2 : 1;
  CHECK(hipMemcpyAsync(data + 16, pinned + 16, 64, hipMemcpyHostToDevice, new_stream()));
  CHECK(hipDeviceSynchronize());
}

// The first hipFree is the wait that brings the download.
void releases() {
  std::vector<int*> blocks{device_array<int>(1), device_array<int>(2), device_array<int>(3)};
  int* pinned = pinned_array<int>(1);
  hipEvent_t event = new_event();
  CHECK(hipMemsetD32(blocks[0], 42, 1));
  CHECK(hipMemcpyAsync(pinned, blocks[0], sizeof(int), hipMemcpyDeviceToHost));
  if (variant("reversed")) CHECK(hipEventDestroy(event));
  if (variant("reversed")) std::reverse(blocks.begin(), blocks.end());
  if (variant("leak")) blocks.erase(blocks.begin() + 1);
  if (variant("early")) CHECK(hipHostFree(pinned));
  for (int* block : blocks) {
    CHECK(hipFree(block));
    std::printf("%d\n", *pinned);
  }
  if (!variant("reversed")) CHECK(hipEventDestroy(event));
  if (!variant("leak")) CHECK(hipDeviceSynchronize());
  if (!variant("leak")) CHECK(hipHostFree(pinned));
}

void many_releases() {
  std::vector<int*> blocks(50'000);
  for (int*& block : blocks) block = device_array<int>(1);
  if (variant("reversed")) std::reverse(blocks.begin(), blocks.end());
  for (int* block : blocks) CHECK(hipFree(block));
}

void untimed() {
  hipEvent_t start = new_event();
  hipEvent_t stop = new_event();
  CHECK(hipEventRecord(start));
  fill<<<1, 1>>>(nullptr, 0);
  CHECK(hipEventRecord(stop));
  CHECK(hipEventSynchronize(stop));
  float elapsed = 1;
  if (variant("timed")) CHECK(hipEventElapsedTime(&elapsed, start, stop));
  std::puts(elapsed > 0 ? "some time" : "no time");
}

void queries() {
  const bool more = variant("more");
  const bool fewer = variant("fewer");
  int* data = device_array<int>(64);
  int* pinned = pinned_array<int>(1);
  hipEvent_t start = new_event();
  hipEvent_t stop = new_event();
  hipDeviceProp_t device{};
  hipPointerAttribute_t attributes{};
  int rounds = 0;
  CHECK(hipMemsetD32(data, 42, 1));
  for (const Clock::time_point end = Clock::now() + 20ms; Clock::now() < end; ++rounds) {
    if (!fewer) CHECK(hipGetDeviceProperties(&device, 0));
    CHECK(hipEventRecord(start));
    fill<<<1, 64>>>(data + 1, 0);
    if (more) CHECK(hipPointerGetAttributes(&attributes, data));
    if (more && Clock::now() > end + 1h) std::abort();
    if (!fewer) CHECK(hipGetLastError());
    CHECK(hipEventRecord(stop));
    while (!fewer && hipEventQuery(stop) == hipErrorNotReady) continue;
    if (more) CHECK(hipEventQuery(stop));
    CHECK(hipEventSynchronize(stop));
  }
  float elapsed = 0;
  for (int i = 0; i < (more ? 3 : 1); ++i) CHECK(hipEventElapsedTime(&elapsed, start, stop));
  CHECK(hipGetDeviceProperties(&device, 0));

  CHECK(hipMemcpyAsync(pinned, data, sizeof(int), hipMemcpyDeviceToHost, nullptr));
  while (more && hipStreamQuery(nullptr) == hipErrorNotReady) continue;
  const int early = more ? *pinned : 42;
  CHECK(hipStreamSynchronize(nullptr));
  std::printf("%s: %d rounds, %f ms, %d %d\n", device.name, rounds, elapsed, early, *pinned);
}

// Whichever thread is free takes the next job, and each job has a buffer of its own size.
void job_queue() {
  constexpr int kJobs = 40;
  std::atomic<int> next = 0;
  std::atomic<long> sum = 0;
  std::mutex mutex;
  std::map<void*, int> owners;  // As a caching allocator keeps: it breaks if two live blocks share an address.
  const auto work = [&](bool is_slow) {
    for (int job = next++; job < kJobs; job = next++) {
      int* data = device_array<int>(static_cast<std::size_t>(job) + 1);
      if (const std::scoped_lock lock(mutex); !owners.emplace(data, job).second) std::abort();
      if (is_slow) std::this_thread::sleep_for(2ms);
      int value = job * job;
      CHECK(hipMemcpy(data, &value, sizeof value, hipMemcpyHostToDevice));
      CHECK(hipMemcpy(&value, data, sizeof value, hipMemcpyDeviceToHost));
      sum += value;
      if (const std::scoped_lock lock(mutex); owners.erase(data) != 1) std::abort();
      CHECK(hipFree(data));
    }
  };
  std::thread first(work, variant("first-slow"));
  std::thread second(work, variant("second-slow"));
  first.join();
  second.join();
  std::printf("%ld\n", sum.load());
}

// The thread is still making calls when the process ends.
void background_thread() {
  std::atomic<bool>& started = *new std::atomic<bool>;
  std::thread([&started] {
    for (int i = 0; i < 3; ++i) CHECK(hipDeviceSynchronize());
    started = true;
    if (variant("goes-on")) CHECK(hipDeviceSynchronize());
    pause();
  }).detach();
  while (!started) std::this_thread::yield();
  std::this_thread::sleep_for(20ms);
  std::puts("done");
}

void secret() {
  std::vector<unsigned> weights(1024);
  for (unsigned i = 0; i < weights.size(); ++i) weights[i] = i * i * 2654435761U;
  unsigned* managed = nullptr;
  CHECK(hipMallocManaged(&managed, 4096));
  CHECK(hipMemcpy(device_array<unsigned>(1024), weights.data(), 4096, hipMemcpyHostToDevice));
  CHECK(hipMemcpy(managed, weights.data(), 4096, hipMemcpyHostToDevice));
  fill<<<1, 1>>>(reinterpret_cast<int*>(managed), 0);
  CHECK(hipDeviceSynchronize());
  std::printf("%u\n", managed[1023]);
}

}  // namespace

int main(int count, char** words) {
  return run_scenario(count, words,
                      {SCENARIO(pipeline), SCENARIO(padding), SCENARIO(functor), SCENARIO(host_addresses),
                       SCENARIO(queries), SCENARIO(job_queue), SCENARIO(background_thread), SCENARIO(secret),
                       SCENARIO(pointer_round_trip), SCENARIO(halves), SCENARIO(untimed), SCENARIO(stack_rubbish),
                       SCENARIO(random_input), SCENARIO(many_releases), SCENARIO(signal_stack), SCENARIO(releases)});
}
