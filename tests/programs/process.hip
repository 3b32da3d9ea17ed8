// Scenarios about the program as a process: its time, its children, its memory and its death.
#include <pthread.h>
#include <semaphore.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <csignal>
#include <future>
#include <random>
#include <thread>
#include <vector>

#include "tests/programs/scenarios.hpp"

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

__global__ void work(int*) {}

namespace {

long long since(Clock::time_point start, auto unit) { return (Clock::now() - start) / unit; }

void huge() {
  constexpr std::size_t kSize = std::size_t{75} << 30;
  char* first = device_array<char>(2 * kSize);
  char* second = device_array<char>(kSize / 4);
  CHECK(hipMemset(first, 0x5a, 2 * kSize));
  CHECK(hipMemcpy(first + kSize, "hello", 5, hipMemcpyHostToDevice));
  CHECK(hipMemcpy(second, first + kSize - 1, kSize / 4, hipMemcpyDeviceToDevice));
  char text[8] = {};
  CHECK(hipMemcpy(text, second, 7, hipMemcpyDeviceToHost));
  void* more = nullptr;
  std::printf("%s, then %s\n", text, hipGetErrorName(hipMalloc(&more, kSize)));
}

// The mock is told that the kernel takes 1000 s.
void clocks() {
  const Clock::time_point began = Clock::now();
  const std::time_t began_at = std::time(nullptr);
  hipEvent_t start = new_event();
  hipEvent_t stop = new_event();
  CHECK(hipEventRecord(start));
  work<<<1, 1>>>(nullptr);
  CHECK(hipEventRecord(stop));
  float elapsed = 0;
  std::printf("early: %s\n", hipGetErrorName(hipEventElapsedTime(&elapsed, start, stop)));
  CHECK(hipEventSynchronize(stop));
  CHECK(hipEventElapsedTime(&elapsed, start, stop));
  timeval now{};
  gettimeofday(&now, nullptr);
  std::printf("events: %.0f ms; host: %lld and %ld ks\n", elapsed, since(began, 1000s), (now.tv_sec - began_at) / 1000);
  std::printf("exactly %lld ns, clock() %ld\n", since(began, 1ns), std::clock());
}

// Each of these would take 1000 s if its deadline went to the kernel as it is.
void timed_waits() {
  work<<<1, 1>>>(nullptr);
  CHECK(hipDeviceSynchronize());
  const Clock::time_point began = Clock::now();
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable never;
  int timeouts = never.wait_for(lock, 5ms, [] { return false; }) ? 0 : 1;
  timeouts += never.wait_until(lock, std::chrono::system_clock::now() + 5ms, [] { return false; }) ? 0 : 1;
  std::promise<void> promise;
  timeouts += promise.get_future().wait_for(5ms) == std::future_status::timeout ? 1 : 0;
  std::this_thread::sleep_until(Clock::now() + 5ms);

  const auto soon = [](clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    const long nanoseconds = time.tv_nsec + 5'000'000;
    return timespec{time.tv_sec + nanoseconds / 1'000'000'000, nanoseconds % 1'000'000'000};
  };
  sem_t semaphore;
  sem_init(&semaphore, 0, 0);
  timespec deadline = soon(CLOCK_REALTIME);
  timeouts += sem_timedwait(&semaphore, &deadline) != 0 ? 1 : 0;
  deadline = soon(CLOCK_REALTIME);
  timeouts += pthread_cond_timedwait(never.native_handle(), mutex.native_handle(), &deadline) == ETIMEDOUT ? 1 : 0;
  deadline = soon(CLOCK_MONOTONIC);
  clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &deadline, nullptr);
  std::printf("%d timeouts, %s\n", timeouts, since(began, 1ms) >= 35 ? "none early" : "some early");
}

// The mock is told that the kernel takes 20 ms.
void readiness() {
  work<<<1, 1>>>(nullptr);
  for (const Clock::time_point end = Clock::now() + 40ms; Clock::now() < end;) continue;
  std::printf("after working: %s\n", hipGetErrorName(hipStreamQuery(nullptr)));
  std::this_thread::sleep_for(20ms);
  std::printf("after sleeping: %s\n", hipGetErrorName(hipStreamQuery(nullptr)));
}

int echo(int value) {
  int* data = device_array<int>(1);
  CHECK(hipMemcpy(data, &value, sizeof value, hipMemcpyHostToDevice));
  CHECK(hipMemcpy(&value, data, sizeof value, hipMemcpyDeviceToHost));
  CHECK(hipFree(data));
  return value;
}

void leaf() { std::printf("leaf %d at %lld\n", echo(static_cast<int>(std::strlen(command_line[2]))), since({}, 1ns)); }

void children() {
  std::printf("parent %d\n", echo(1));
  std::fflush(stdout);
  std::vector<pid_t> pids;
  for (int number = 1; number <= 3; ++number) {
    pids.push_back(fork());
    if (pids.back() != 0) continue;
    if (number == 3) execl(command_line[0], command_line[0], "leaf", "exec", nullptr);
    if (variant("reversed") && number == 1) std::this_thread::sleep_for(20ms);
    _exit(echo(variant("changed") ? 9 : number * 10));
  }
  for (const pid_t pid : pids) {
    int status = 0;
    waitpid(pid, &status, 0);
    std::fprintf(stderr, "child %d\n", WEXITSTATUS(status));
  }
  std::printf("parent %d\n", echo(2));
}

void dies() {
  for (int i = 0; i < 1000; ++i) work<<<1, 1>>>(nullptr);
  std::printf("%d\n", echo(5));
  std::fflush(stdout);
  if (variant("killed")) std::raise(SIGKILL);
  if (variant("inside")) CHECK(hipMemcpy(device_array<int>(1), reinterpret_cast<void*>(8), 4, hipMemcpyHostToDevice));
  if (variant("in-callback")) {
    CHECK(hipStreamAddCallback(
        nullptr, [](hipStream_t, hipError_t, void*) { std::abort(); }, nullptr, 0));
    CHECK(hipDeviceSynchronize());
  }
  if (variant("exits-in-callback")) {
    CHECK(hipStreamAddCallback(
        nullptr, [](hipStream_t, hipError_t, void*) { std::exit(7); }, nullptr, 0));
    CHECK(hipDeviceSynchronize());
  }
  std::printf("%d\n", echo(6));
}

// Makes calls until the file that it is given exists, then many more.
void lasts() {
  for (int round = 0; access(command_line[2], F_OK) != 0; ++round) {
    echo(round);
    usleep(1000);
    if (round == 500) std::puts("under way");
    std::fflush(stdout);
  }
  for (int i = 0; i < 100'000; ++i) work<<<1, 1>>>(nullptr);
  std::puts("finished");
}

// Prints its process id, then a dot for each launch that has returned, until it is killed.
void counts() {
  CHECK(hipInit(0));
  std::printf("%d\n", getpid());
  std::fflush(stdout);
  do {
    work<<<1, 1>>>(nullptr);
  } while (write(STDOUT_FILENO, ".", 1) == 1);
}

void downloads() {
  std::vector<float> values(1 << 20);
  std::minstd_rand engine(1);  // NOLINT(bugprone-random-generator-seed): the same data on every run.
  for (float& value : values) value = std::normal_distribution<float>()(engine);
  auto* data = device_array<float>(values.size());
  CHECK(hipMemcpy(data, values.data(), values.size() * sizeof(float), hipMemcpyHostToDevice));
  for (int i = 0; i < 8; ++i) {
    std::vector<float> back(values.size() - 1);
    CHECK(hipMemcpy(back.data(), data, back.size() * sizeof(float), hipMemcpyDeviceToHost));
    std::printf("%s\n", std::equal(back.begin(), back.end(), values.begin()) ? "same" : "other");
  }
}

void describes() {
  int count = -1;
  const hipError_t counted = hipGetDeviceCount(&count);
  std::printf("%s: %d\n", hipGetErrorName(counted), count);
  hipDeviceProp_t device;
  CHECK(hipGetDeviceProperties(&device, count - 1));
  std::printf("%s, %s, %d CUs, %zu MiB, warp %d\n", device.name, device.gcnArchName, device.multiProcessorCount,
              device.totalGlobalMem >> 20, device.warpSize);
  work<<<1, 1>>>(nullptr);
  std::printf("launch: %s\n", hipGetErrorName(hipGetLastError()));
}

void unmodelled() { std::printf("%s\n", hipGetErrorName(hipGraphicsUnregisterResource(nullptr))); }

}  // namespace

int main(int count, char** words) {
  return run_scenario(count, words,
                      {SCENARIO(huge), SCENARIO(clocks), SCENARIO(timed_waits), SCENARIO(readiness), SCENARIO(leaf),
                       SCENARIO(children), SCENARIO(dies), SCENARIO(lasts), SCENARIO(counts), SCENARIO(downloads),
                       SCENARIO(describes), SCENARIO(unmodelled)});
}
