// Scenarios in which the host writes memory that unfinished kernels, copies or callbacks have too.
#include <atomic>
#include <numeric>
#include <vector>

#include "tests/programs/scenarios.hpp"

__global__ void fill(int* data, int value) { data[threadIdx.x] = value; }

namespace {

struct Job {
  const void* owner;
  int value;
  int unused;
};

struct [[gnu::packed]] PackedJob {
  int value;
  const void* owner;
};

std::atomic<bool> may_return;

int value() { return variant("value") ? 2 : 1; }

// The callback does its work once the program has called release_callback.
void hold_stream(hipStream_t stream, int* values = nullptr) {
  const auto callback = [](hipStream_t, hipError_t, void* pointer) {
    may_return.wait(false);
    if (pointer == nullptr) return;
    static_cast<int*>(pointer)[0] = variant("elsewhere") ? 2 : 1;
    static_cast<int*>(pointer)[4] = value();
  };
  CHECK(hipStreamAddCallback(stream, callback, values, 0));
}

void release_callback() {
  may_return = true;
  may_return.notify_all();
}

// The host fills the second half of a buffer while a kernel has the first.
void beside_kernel() {
  auto* shared = pinned_array<Job>(2);
  const std::vector<int> heap(variant("moved") ? 100'000 : 10);
  fill<<<1, 1>>>(&shared[0].value, 0);
  shared[1] = {heap.data(), value(), variant("elsewhere") ? 1 : 0};
  if (variant("as-kernel")) shared[0].value = 7;
  fill<<<1, 1>>>(&shared[1].value, 0);
  if (variant("after-the-last")) shared[0].unused = 1;
  CHECK(hipDeviceSynchronize());
  std::printf("%d %d\n", shared[0].value, shared[1].owner == heap.data() ? 1 : 0);
}

// One pointer is unaligned, and the other's target has gone by the wait.
void odd_pointers() {
  auto* shared = pinned_array<PackedJob>(2);
  fill<<<1, 1>>>(reinterpret_cast<int*>(shared), 0);
  shared[0].owner = &shared;
  {
    const std::vector<char> large(64 << 20);
    shared[1].owner = large.data();
  }
  CHECK(hipDeviceSynchronize());
  std::printf("%d\n", shared[0].owner == &shared ? 1 : 0);
}

void result_like_a_pointer() {
  auto* shared = pinned_array<std::uintptr_t>(1);
  fill<<<1, 1>>>(reinterpret_cast<int*>(shared), 0);
  if (variant("as-kernel")) *shared = reinterpret_cast<std::uintptr_t>(&shared);
  CHECK(hipDeviceSynchronize());
  std::printf("%zx\n", *shared);
}

void pointers_swapped_by_a_kernel() {
  auto* shared = pinned_array<const char*>(2);
  shared[0] = "zero";
  shared[1] = "one";
  fill<<<1, 1>>>(reinterpret_cast<int*>(shared), 0);
  if (variant("as-kernel")) std::swap(shared[0], shared[1]);
  CHECK(hipDeviceSynchronize());
  std::printf("%s %s\n", shared[0], shared[1]);
}

// Pairs of those numbers look like addresses.
void pointer_after_numbers() {
  struct {
    int result = 0;
    int numbers[201];
    const char* label = "label";
  } shared;
  std::iota(std::begin(shared.numbers), std::end(shared.numbers), 5000);
  CHECK(hipHostRegister(&shared, sizeof shared, 0));
  fill<<<1, 1>>>(&shared.result, 0);
  if (variant("as-kernel")) shared.result = 7;
  CHECK(hipHostUnregister(&shared));
  std::printf("%d %s\n", shared.result, shared.label);
}

// A set overwrites the host's value, and has landed by the time that the kernel is waited for.
void overwritten_by_set() {
  int* shared = pinned_array<int>(2);
  hipStream_t stream = new_stream(hipStreamNonBlocking);
  fill<<<1, 1, 0, stream>>>(shared, 0);
  shared[1] = -1;
  CHECK(hipMemsetAsync(shared + 1, 0x11, sizeof(int), new_stream(hipStreamNonBlocking)));
  CHECK(hipStreamSynchronize(stream));
  CHECK(hipDeviceSynchronize());
  std::printf("%x\n", shared[1]);
}

// The callback runs while the host is half-way through counting in the kernel's buffer.
void counting_beside_callback() {
  static std::atomic<bool> has_run;
  int* shared = pinned_array<int>(1024);
  const auto count = [&] {
    for (int i = 1; i < 1024; ++i) std::atomic_ref(shared[i]).fetch_add(1, std::memory_order_relaxed);
  };
  fill<<<1, 1>>>(shared, 0);
  CHECK(hipStreamAddCallback(
      nullptr, [](hipStream_t, hipError_t, void*) { has_run = true; }, nullptr, 0));
  int rounds = 0;
  for (; variant("until-it-runs") ? !has_run : rounds < 10; ++rounds) count();
  count();
  CHECK(hipDeviceSynchronize());
  std::puts(std::accumulate(shared + 1, shared + 1024, 0L) == 1023L * (rounds + 1) ? "right" : "wrong");
}

void input_beside_callback() {
  int* shared = pinned_array<int>(1);
  hold_stream(new_stream(hipStreamNonBlocking));
  *shared = value();
  fill<<<1, 1>>>(shared, 0);
  release_callback();
  CHECK(hipDeviceSynchronize());
}

// A callback prepares what the copy behind it uploads.
void staged_by_callback() {
  int* staging = pinned_array<int>(8);
  int* data = device_array<int>(8);
  hold_stream(nullptr, staging);
  if (variant("pitched")) {
    CHECK(hipMemcpy2DAsync(data, 8, staging + 1, 12, 4, 2, hipMemcpyHostToDevice));
  } else {
    CHECK(hipMemcpyAsync(data, staging + 4, 16, hipMemcpyHostToDevice));
  }
  if (variant("and-back")) CHECK(hipMemcpyAsync(staging, data, 32, hipMemcpyDeviceToHost));
  release_callback();
  CHECK(hipDeviceSynchronize());
}

void upload_behind_callback() {
  int* data = device_array<int>(1);
  int pageable = value();
  int* pinned = pinned_array<int>(1);
  *pinned = value();
  hipStream_t stream = new_stream();
  hold_stream(stream);
  release_callback();  // The mock runs it once the copy waits.
  if (variant("pageable")) CHECK(hipMemcpyAsync(data, &pageable, sizeof(int), hipMemcpyHostToDevice, stream));
  if (variant("blocking")) CHECK(hipMemcpy(data, pinned, sizeof(int), hipMemcpyHostToDevice));
  CHECK(hipDeviceSynchronize());
}

}  // namespace

int main(int count, char** words) {
  return run_scenario(count, words,
                      {SCENARIO(beside_kernel), SCENARIO(odd_pointers), SCENARIO(pointers_swapped_by_a_kernel),
                       SCENARIO(pointer_after_numbers), SCENARIO(result_like_a_pointer), SCENARIO(overwritten_by_set),
                       SCENARIO(counting_beside_callback), SCENARIO(input_beside_callback),
                       SCENARIO(staged_by_callback), SCENARIO(upload_behind_callback)});
}
