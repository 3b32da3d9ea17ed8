// The loops that benchmarks/run.py times.   overheads SCENARIO COUNT [VARIANT...]
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <random>
#include <thread>
#include <utility>
#include <vector>

#include "tests/programs/scenarios.hpp"

__global__ void empty(int*, int, float) {}

__global__ void scale(float* values, float factor) { values[blockIdx.x * blockDim.x + threadIdx.x] *= factor; }

namespace {

constexpr std::size_t kTransferSize = std::size_t{64} << 20;

long count() { return std::strtol(command_line[2], nullptr, 10); }

// The machine's own time: a system call goes past the clocks that hiptape moves and replays.
double seconds() {
  timespec now{};
  syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

template <class Work>
void print_seconds_for(Work work) {
  const double start = seconds();
  work();
  std::printf("%.9f\n", seconds() - start);
}

void launch_many(int* buffer, hipStream_t stream) {
  for (int i = 0, end = static_cast<int>(count()); i < end; ++i) {
    empty<<<1, 64, 0, stream>>>(buffer + i % 1024, i, static_cast<float>(i % 16));
  }
  CHECK(hipStreamSynchronize(stream));
}

void launches() {
  int* buffer = device_array<int>(1024);
  if (variant("idle-pinned")) pinned_array<char>(std::size_t{1} << 30);
  empty<<<1, 64>>>(buffer, 0, 0);
  CHECK(hipDeviceSynchronize());
  print_seconds_for([&] { launch_many(buffer, nullptr); });
}

void two_threads() {
  print_seconds_for([] {
    const std::jthread other([] { launch_many(nullptr, hipStreamPerThread); });
    launch_many(nullptr, hipStreamPerThread);
  });
}

// It frees the block that it has just got; or with "oldest" or "random", another in exchange for it.
void allocations() {
  std::vector<char*> live(variant("crowded") ? 1'000'000 : 1);
  for (char*& block : live) block = device_array<char>(256);
  std::minstd_rand random(1);  // NOLINT(bugprone-random-generator-seed): the same order on every run.
  const bool frees_oldest = variant("oldest");
  const bool frees_any = variant("random");
  print_seconds_for([&] {
    for (std::size_t i = 0, end = static_cast<std::size_t>(count()); i < end; ++i) {
      char* block = device_array<char>(4096);
      if (frees_oldest || frees_any) std::swap(block, live[(frees_any ? random() : i) % live.size()]);
      CHECK(hipFree(block));
    }
  });
}

// Normally distributed values, as f32, f16 or bf16.
std::vector<unsigned char> noise(std::size_t size) {
  std::vector<unsigned char> bytes(size);
  std::minstd_rand engine(1);  // NOLINT(bugprone-random-generator-seed): the same data on every run.
  const std::size_t width = variant("f16") || variant("bf16") ? 2 : 4;
  const bool is_half = variant("f16");
  std::normal_distribution<float> normal;
  for (std::size_t i = 0; i < size; i += width) {
    const auto bits = __builtin_bit_cast(std::uint32_t, normal(engine));
    const int exponent = std::max(static_cast<int>(bits >> 23 & 0xff) - 112, 0);
    const std::uint32_t half =
        (bits >> 16 & 0x8000) | static_cast<std::uint32_t>(exponent) << 10 | (bits >> 13 & 0x3ff);
    const std::uint32_t value = width == 4 ? bits : is_half ? half : bits >> 16;
    std::memcpy(&bytes[i], &value, width);
  }
  return bytes;
}

void write_noise() { std::fwrite(noise(kTransferSize).data(), 1, kTransferSize, stdout); }

void uploads() {
  const std::vector<unsigned char> data = noise(kTransferSize);
  std::vector<unsigned char> copy(kTransferSize);
  auto* device = device_array<char>(kTransferSize);
  CHECK(hipMemcpy(device, data.data(), kTransferSize, hipMemcpyHostToDevice));
  print_seconds_for([&] {
    for (long left = count(); left > 0; --left) {
      if (variant("memcpy")) {
        std::memcpy(copy.data(), data.data(), kTransferSize);
        asm volatile("" : : "r"(copy.data()) : "memory");
      } else {
        CHECK(hipMemcpy(device, data.data(), kTransferSize, hipMemcpyHostToDevice));
      }
    }
  });
}

// Each download starts a little further on, so that none of its pieces has been seen before.
void downloads() {
  const std::size_t step = variant("repeated") ? 0 : 8;
  std::vector<unsigned char> data = noise(kTransferSize);
  auto* device = device_array<char>(kTransferSize + static_cast<std::size_t>(count()) * step);
  CHECK(hipMemcpy(device, data.data(), kTransferSize, hipMemcpyHostToDevice));
  print_seconds_for([&] {
    for (std::size_t i = 0; std::cmp_less(i, count()); ++i) {
      CHECK(hipMemcpy(data.data(), device + i * step, kTransferSize, hipMemcpyDeviceToHost));
    }
  });
}

// For a real GPU: prints what events say that COUNT kernels took.
void event_timed() {
  constexpr unsigned kElements = 16U << 20;
  auto* values = device_array<float>(kElements);
  hipEvent_t start = new_event();
  hipEvent_t stop = new_event();
  float milliseconds = 0;
  for (int pass = 0; pass < 2; ++pass) {
    CHECK(hipEventRecord(start));
    for (long left = count(); left > 0; --left) scale<<<kElements / 256, 256>>>(values, 1);
    CHECK(hipEventRecord(stop));
    CHECK(hipEventSynchronize(stop));
    CHECK(hipEventElapsedTime(&milliseconds, start, stop));
  }
  std::printf("%.9f\n", milliseconds / 1000);
}

// The yardstick: a library call that does next to nothing.
void library_calls() {
  print_seconds_for([] {
    for (long left = count(); left > 0; --left) {
      const char* volatile text = "";
      if (std::strlen(text) == 2) std::abort();
    }
  });
}

void start_up() { CHECK(hipInit(0)); }

}  // namespace

int main(int words_count, char** words) {
  return run_scenario(
      words_count, words,
      {SCENARIO(launches), SCENARIO(two_threads), SCENARIO(allocations), SCENARIO(write_noise), SCENARIO(uploads),
       SCENARIO(downloads), SCENARIO(event_timed), SCENARIO(library_calls), SCENARIO(start_up)});
}
