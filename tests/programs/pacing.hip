// Threads and callbacks that nothing keeps in step. With the variant `upset`, the one that was first is last.
#include <pthread.h>

#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>

#include "tests/programs/scenarios.hpp"

// slow_runtime gives it its effect.
__global__ void mix(unsigned char* to, const unsigned char* /*from*/, unsigned salt) {
  for (int i = 0; i < 8; ++i) to[i] = static_cast<unsigned char>(salt);
}

namespace {

using namespace std::chrono_literals;

constexpr std::size_t kOthersPart = 100;  // Of a block that a kernel has.

void come_second() {
  if (!variant("upset")) std::this_thread::sleep_for(100ms);
}

// A slow machine's thread is busy, not asleep.
void come_first() {
  for (std::atomic<int> left = variant("upset") ? 1'000'000 : 0; left > 0;) --left;
}

void call_hip() { CHECK(hipSetDevice(0)); }

int* use_an_address() {
  int* block = device_array<int>(1);
  CHECK(hipFree(block));
  return block;
}

void await_unless_upset(const std::atomic<int*>& address) {
  while (!variant("upset") && address == nullptr) std::this_thread::yield();
}

void reused_address() {
  std::atomic<int*> first = nullptr;
  std::jthread other([&] {
    come_first();
    first = use_an_address();
  });
  await_unless_upset(first);
  const int* second = device_array<int>(1);
  other.join();
  std::printf("%d\n", static_cast<int>(first == second));
}

// Here the recorded order of the two cannot come about.
void address_reused_under_a_lock() {
  std::mutex mutex;
  std::unique_lock held(mutex, std::defer_lock);
  if (variant("upset")) held.lock();
  std::atomic<int*> first = nullptr;
  std::jthread other([&] {
    call_hip();
    const std::scoped_lock lock(mutex);
    first = use_an_address();
  });
  await_unless_upset(first);
  if (!held) held.lock();
  const int* second = use_an_address();
  held.unlock();
  other.join();
  std::printf("%d\n", static_cast<int>(first == second));
}

class Block {
 public:
  Block() { std::memset(bytes_, 0, 2 * kOthersPart); }

  unsigned char& others_part() const { return bytes_[kOthersPart]; }
  const void*& others_pointer() const { return reinterpret_cast<const void**>(bytes_)[2]; }
  unsigned char& kernels_part() const { return bytes_[0]; }
  void launch() const { mix<<<1, 1>>>(bytes_, bytes_, 7); }
  void print() const { std::printf("%d %d\n", kernels_part(), others_part()); }

 private:
  unsigned char* bytes_ = pinned_array<unsigned char>(2 * kOthersPart);
};

void write_by_a_thread_that_ends() {
  const Block block;
  std::jthread other([&] {
    call_hip();
    come_first();
    block.others_part() = 1;
  });
  come_second();
  block.launch();
  CHECK(hipDeviceSynchronize());
  other.join();
  block.print();
}

void update_beside_a_kernel() {
  const Block block;
  block.launch();
  std::jthread other([&] {
    call_hip();
    if (variant("asleep")) std::this_thread::sleep_for(20ms);
    if (variant("waiting")) std::jthread([] { std::this_thread::sleep_for(20ms); }).join();
    come_first();
    ++block.others_part();
  });
  come_second();
  CHECK(hipDeviceSynchronize());
  other.join();
  block.print();
}

// In replay the write comes before the launch.
void pointer_written_after_a_launch() {
  const Block block;
  const auto* const own = &block;
  std::jthread other([&] {
    call_hip();
    come_second();
    come_second();
    block.others_pointer() = own;
    call_hip();
  });
  come_second();
  block.launch();
  other.join();
  CHECK(hipDeviceSynchronize());
  std::printf("%d\n", static_cast<int>(block.others_pointer() == own));
}

void update_after_spinning() {
  const Block block;
  std::atomic<bool> is_released = false;
  std::jthread other([&] {
    call_hip();
    while (!is_released) continue;
    call_hip();
    come_first();
    ++block.others_part();
  });
  for (int i = 0; i < 12; ++i) {
    block.launch();
    CHECK(hipDeviceSynchronize());
  }
  block.launch();
  is_released = true;
  come_second();
  CHECK(hipDeviceSynchronize());
  other.join();
  block.print();
}

void write_undone_after_a_wait() {
  const Block block;
  block.launch();
  std::jthread other([&] {
    call_hip();
    block.others_part() = 5;
    come_second();
    come_second();
    static_cast<void>(hipSetDevice(variant("failing") ? -1 : 0));
    block.others_part() = 0;
  });
  come_second();
  come_first();
  CHECK(hipDeviceSynchronize());
  other.join();
  block.print();
}

// The wait is on a second thread, since replay then lets the host's writes stand against a patch.
void launch_during_a_callback() {
  struct State {
    Block block;
    std::atomic<bool> is_launched = false;
  } state;
  const auto callback = [](hipStream_t, hipError_t, void* pointer) {
    State& shared = *static_cast<State*>(pointer);
    come_first();
    shared.block.kernels_part() = shared.block.others_part() = 1;
    shared.is_launched.wait(false);
  };
  CHECK(hipStreamAddCallback(nullptr, callback, &state, 0));
  come_second();
  state.block.launch();
  state.is_launched = true;
  state.is_launched.notify_all();
  std::jthread([] { CHECK(hipDeviceSynchronize()); }).join();
  state.block.print();
}

// With slow_runtime, the main thread's callback runs before the one that was given first.
void upload_behind_an_overtaken_callback() {
  int* source = pinned_array<int>(1);
  int* target = device_array<int>(1);
  *source = 0;
  const std::jthread slow([&] {
    const auto fill = [](hipStream_t, hipError_t, void* pointer) {
      if (!variant("upset")) std::this_thread::sleep_for(200ms);  // Longer than slow_runtime holds the call.
      *static_cast<int*>(pointer) = 7;
    };
    pthread_setname_np(pthread_self(), "slow");
    CHECK(hipStreamAddCallback(nullptr, fill, source, 0));
    pthread_setname_np(pthread_self(), "quick");
    if (variant("upset")) std::this_thread::sleep_for(100ms);
    CHECK(hipMemcpyAsync(target, source, sizeof(int), hipMemcpyHostToDevice, nullptr));
    int result = 0;
    CHECK(hipMemcpy(&result, target, sizeof(int), hipMemcpyDeviceToHost));
    std::printf("%d\n", result);
  });
  std::this_thread::sleep_for(20ms);
  CHECK(hipStreamAddCallback(
      nullptr, [](hipStream_t, hipError_t, void*) {}, nullptr, 0));
}

void thread_that_is_not_joined() {
  static std::atomic<bool> has_finished = false;
  call_hip();
  std::thread([] {
    come_first();
    std::puts("finishing");
    call_hip();
    has_finished = true;
  }).detach();
  while (!variant("upset") && !has_finished) std::this_thread::yield();
}

// Only their first calls differ. The threads take turns call by call, each with the other's job if upset.
void jobs_that_are_alike() {
  std::atomic<int> turn = 0;
  const auto run_job = [&](int thread) {
    const auto in_turn = [&](const auto& call) {
      while (turn % 2 != thread) std::this_thread::yield();
      call();
      ++turn;
    };
    const int job = variant("upset") ? 1 - thread : thread;
    int* data = nullptr;
    hipStream_t stream = nullptr;
    in_turn([&] { data = device_array<int>(job == 0 ? 1 : 2); });
    in_turn([&] { stream = new_stream(); });
    in_turn([&] { CHECK(hipMemsetAsync(data, job, sizeof(int), stream)); });
  };
  const std::jthread other(run_job, 1);
  run_job(0);
}

}  // namespace

int main(int count, char** words) {
  return run_scenario(
      count, words,
      {SCENARIO(reused_address), SCENARIO(address_reused_under_a_lock), SCENARIO(write_by_a_thread_that_ends),
       SCENARIO(update_beside_a_kernel), SCENARIO(pointer_written_after_a_launch), SCENARIO(update_after_spinning),
       SCENARIO(thread_that_is_not_joined), SCENARIO(jobs_that_are_alike), SCENARIO(write_undone_after_a_wait),
       SCENARIO(launch_during_a_callback), SCENARIO(upload_behind_an_overtaken_callback)});
}
