// Ways for a download or a callback to come before a wait, or only to seem to. Each scenario prints 7.
#include <pthread.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <thread>

#include "tests/programs/scenarios.hpp"

namespace {

class Download {
 public:
  Download() {
    *host_ = 0;
    CHECK(hipMemsetD32(device_, 7, 1));
    CHECK(hipDeviceSynchronize());
  }

  void issue(hipStream_t stream) { CHECK(hipMemcpyAsync(host_, device_, sizeof(int), hipMemcpyDeviceToHost, stream)); }

  // It cannot land before `release`.
  void issue_held(hipStream_t stream) {
    const auto hold = [](hipStream_t, hipError_t, void* flag) { static_cast<std::atomic<bool>*>(flag)->wait(false); };
    CHECK(hipStreamAddCallback(stream, hold, &is_released_, 0));
    issue(stream);
  }

  void release() {
    is_released_ = true;
    is_released_.notify_all();
    CHECK(hipDeviceSynchronize());
  }

  void print() const { std::printf("%d\n", *host_); }

 private:
  int* device_ = device_array<int>(1);
  int* host_ = pinned_array<int>(1);
  std::atomic<bool> is_released_ = false;
};

// With slow_runtime, the first call is under way for all of the second, and takes effect after it.
void overtake(const auto& first, const auto& second) {
  const std::jthread slow([&] {
    pthread_setname_np(pthread_self(), "slow");
    first();
  });
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  second();
}

void await_event_on(hipStream_t stream) {
  hipEvent_t event = new_event();
  CHECK(hipEventRecord(event, stream));
  CHECK(hipEventSynchronize(event));
}

// One of the two streams is the default one.
void overtaken_download() {
  Download download;
  hipStream_t blocking = new_stream();
  hipStream_t first = variant("default") ? nullptr : blocking;
  hipStream_t second = variant("default") ? blocking : nullptr;
  overtake([&] { download.issue(first); }, [&] { await_event_on(second); });
  await_event_on(second);
  download.print();
}

void overtaken_order() {
  Download download;
  hipStream_t source = new_stream(hipStreamNonBlocking);
  hipStream_t shared = new_stream(hipStreamNonBlocking);
  hipEvent_t event = new_event();
  download.issue_held(source);
  CHECK(hipEventRecord(event, source));
  overtake([&] { CHECK(hipStreamWaitEvent(shared, event, 0)); }, [&] { static_cast<void>(hipStreamQuery(shared)); });
  download.release();
  download.print();
}

void overtaken_record() {
  Download download;
  hipStream_t stream = new_stream();
  hipEvent_t event = new_event();
  CHECK(hipEventRecord(event, stream));
  CHECK(hipEventSynchronize(event));
  download.issue_held(stream);
  overtake([&] { CHECK(hipEventRecord(event, stream)); }, [&] { static_cast<void>(hipEventQuery(event)); });
  download.release();
  download.print();
}

// The consumer waits for a value that the producer writes after its download.
struct Handshake {
  Handshake() { *flag = 0; }
  void wait() const { CHECK(hipStreamWaitValue32(consumer, flag, 1, hipStreamWaitValueEq)); }
  void write(Download& download) const {
    download.issue(producer);
    CHECK(hipStreamWriteValue32(producer, flag, 1, 0));
  }

  hipStream_t producer = new_stream(hipStreamNonBlocking);
  hipStream_t consumer = new_stream(hipStreamNonBlocking);
  std::uint32_t* flag = pinned_array<std::uint32_t>(1);
};

void event_before_the_write() {
  Download download;
  const Handshake handshake;
  hipEvent_t event = new_event();
  handshake.wait();
  CHECK(hipEventRecord(event, handshake.consumer));
  handshake.write(download);
  CHECK(hipEventSynchronize(event));
  download.print();
}

void wait_before_the_write() {
  Download download;
  const Handshake handshake;
  handshake.wait();
  const std::jthread producer([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    handshake.write(download);
  });
  CHECK(hipStreamSynchronize(handshake.consumer));
  download.print();
}

// The recorder forgets idle streams once there are many.
void many_streams_after_the_write() {
  Download download;
  Download other;
  const Handshake handshake;
  handshake.wait();
  handshake.write(download);
  for (int i = 0; i < 200; ++i) {
    hipStream_t stream = new_stream(hipStreamNonBlocking);
    other.issue(stream);
    CHECK(hipStreamSynchronize(stream));
    CHECK(hipStreamDestroy(stream));
  }
  CHECK(hipStreamSynchronize(handshake.consumer));
  download.print();
}

void value_reset_by_the_host() {
  Download downloads[2];
  const Handshake handshake;
  for (Download& download : downloads) {
    *handshake.flag = 0;
    handshake.wait();
    handshake.write(download);
    CHECK(hipStreamSynchronize(handshake.consumer));
  }
  downloads[1].print();
}

// For patient_driver, where the call after each callback waits for it.
void calls_behind_callbacks() {
  int count = 0;
  const auto behind_a_callback = [&](const auto& call) {
    const auto count_it = [](hipStream_t, hipError_t, void* counter) { ++*static_cast<int*>(counter); };
    CHECK(hipStreamAddCallback(nullptr, count_it, &count, 0));
    CHECK(call());
  };
  hipStream_t stream = nullptr;
  hipEvent_t event = nullptr;
  std::size_t bytes = 0;
  behind_a_callback([&] { return hipStreamCreate(&stream); });
  behind_a_callback([&] { return hipEventCreate(&event); });
  behind_a_callback([&] { return hipEventRecord(event, stream); });
  behind_a_callback([&] { return hipEventQuery(event); });
  behind_a_callback([&] { return hipStreamQuery(stream); });
  behind_a_callback([&] { return hipMemGetInfo(&bytes, &bytes); });
  behind_a_callback([&] { return hipEventDestroy(event); });
  CHECK(hipStreamDestroy(stream));
  CHECK(hipDeviceSynchronize());
  std::printf("%d\n", count);
}

}  // namespace

int main(int count, char** words) {
  return run_scenario(
      count, words,
      {SCENARIO(overtaken_download), SCENARIO(overtaken_order), SCENARIO(overtaken_record),
       SCENARIO(event_before_the_write), SCENARIO(wait_before_the_write), SCENARIO(many_streams_after_the_write),
       SCENARIO(value_reset_by_the_host), SCENARIO(calls_behind_callbacks)});
}
