// Misuse of HIP for --check to find. The variant "mended" leaves the bug out. Tests find lines by their [tags].
#include <sys/wait.h>
#include <unistd.h>

#include "tests/programs/scenarios.hpp"

struct View {
  int count;
  float* data;
};

struct Number {
  int count;
  std::size_t value;
};

__global__ void scale(int count, float* data) { data[threadIdx.x % static_cast<unsigned>(count)] *= 2; }
__global__ void scale_view(View view) { view.data[0] *= 2; }
__global__ void take_number(Number) {}

namespace {

constexpr std::size_t kBytes = 1024;
char host[kBytes];

bool buggy() { return !variant("mended"); }

void use_after_free() {
  void* data = nullptr;
  CHECK(hipMalloc(&data, kBytes));    // [used allocation]
  if (buggy()) CHECK(hipFree(data));  // [early free]
  for (int i = 0; i < 3; ++i) (void)hipMemcpy(host, static_cast<char*>(data) + 8, 8, hipMemcpyDeviceToHost);  // [use]
  if (!buggy()) CHECK(hipFree(data));
}

void double_free() {
  float* data = device_array<float>(256);  // [twice freed]
  CHECK(hipFree(data));                    // [first free]
  if (buggy()) (void)hipFree(data);        // [second free]
}

void freed_argument() {
  float* data = device_array<float>(256);
  if (buggy()) CHECK(hipFree(data));  // [argument's free]
  scale<<<1, 64>>>(64, data + 4);     // [launch]
  if (!buggy()) CHECK(hipFree(data));
}

void freed_member() {
  float* data = device_array<float>(256);
  CHECK(hipFree(data));
  if (buggy()) scale_view<<<1, 1>>>({1, data});  // [view]
  take_number<<<1, 1>>>({1, reinterpret_cast<std::size_t>(data)});
}

void destroyed_stream() {
  hipStream_t stream = new_stream();
  if (buggy()) CHECK(hipStreamDestroy(stream));  // [stream's end]
  (void)hipStreamSynchronize(stream);            // [stream's use]
  if (!buggy()) CHECK(hipStreamDestroy(stream));
}

void destroyed_event() {
  hipEvent_t event = new_event();
  CHECK(hipEventDestroy(event));              // [event's end]
  if (buggy()) (void)hipEventDestroy(event);  // [event's second end]
}

// A block of 2048 threads is refused, so the kernel seems to take no time.
void unchecked_launch() {
  float* data = device_array<float>(256);
  scale<<<1, 2048>>>(256, data);  // [refused launch]
  if (!buggy() && hipGetLastError() != hipSuccess) std::puts("skipped: the launch was refused");
  CHECK(hipDeviceSynchronize());
  CHECK(hipFree(data));
}

void dropped_status() {
  void* data = nullptr;
  if (buggy()) {
    (void)hipMalloc(&data, std::size_t{1} << 50);  // [dropped]
  } else if (hipMalloc(&data, std::size_t{1} << 50) != hipSuccess) {
    std::puts("too large");
  }
  std::printf("%p\n", data);
}

void pinned_under_copy() {
  float* data = device_array<float>(256);
  float* staging = pinned_array<float>(256);
  std::memset(staging, 0, kBytes);
  hipStream_t copying = new_stream(hipStreamNonBlocking);
  hipStream_t other = new_stream(hipStreamNonBlocking);
  hipEvent_t copied = new_event();
  CHECK(hipMemcpyAsync(data, staging, kBytes, hipMemcpyHostToDevice, copying));  // [pinned copy]
  CHECK(hipEventRecord(copied, copying));
  if (!buggy()) CHECK(hipStreamWaitEvent(other, copied, 0));
  // Two streams take turns to wait for each other, neither of which is the copy's.
  hipStream_t partner = new_stream(hipStreamNonBlocking);
  for (int i = 0; i < 1000; ++i) {
    CHECK(hipEventRecord(copied, other));
    CHECK(hipStreamWaitEvent(partner, copied, 0));
    std::swap(other, partner);
  }
  CHECK(hipStreamDestroy(partner));
  CHECK(hipStreamSynchronize(other));
  CHECK(hipHostFree(staging));  // [pinned free]
  CHECK(hipEventDestroy(copied));
  CHECK(hipStreamDestroy(copying));
  CHECK(hipStreamDestroy(other));
  CHECK(hipFree(data));
}

void registered_under_copy() {
  float* data = device_array<float>(256);
  char* staging = new char[kBytes]();
  CHECK(hipHostRegister(staging, kBytes, 0));
  CHECK(hipMemcpyAsync(data, staging, kBytes, hipMemcpyHostToDevice, nullptr));  // [registered copy]
  if (!buggy()) CHECK(hipHostUnregister(staging));
  delete[] staging;  // [delete]
  CHECK(hipFree(data));
}

void leaks() {
  for (int i = 0; i < 3; ++i) {
    float* data = device_array<float>(256);  // [lost memory]
    hipStream_t stream = new_stream();       // [lost stream]
    if (!buggy()) CHECK(hipFree(data));
    if (!buggy()) CHECK(hipStreamDestroy(stream));
  }
}

// Nothing here is misuse.
void habits() {
  struct Node {
    Node* next;
    float* data;
  };
  static Node* volatile pool = new Node{new Node{nullptr, device_array<float>(8) + 2}, nullptr};
  static thread_local hipStream_t volatile stream = new_stream();
  static const struct Owner {
    std::size_t disguised = ~reinterpret_cast<std::size_t>(device_array<float>(8));
    ~Owner() { (void)hipFree(reinterpret_cast<void*>(~disguised)); }
  } owner;

  float* data = device_array<float>(256);
  char* pageable = new char[kBytes]();
  CHECK(hipMemcpyAsync(data, pageable, kBytes, hipMemcpyHostToDevice, stream));
  delete[] pageable;
  (void)hipStreamQuery(stream);
  if (const pid_t child = fork(); child != 0) {
    waitpid(child, nullptr, 0);
    CHECK(hipFree(data));
    hipPointerAttribute_t attributes;
    (void)hipPointerGetAttributes(&attributes, data);
    std::printf("%d\n", pool->data == nullptr);
  }
}

void exit_with_locals() {
  device_array<float>(8);
  std::exit(0);
}

}  // namespace

int main(int count, char** words) {
  return run_scenario(count, words,
                      {SCENARIO(use_after_free), SCENARIO(double_free), SCENARIO(freed_argument),
                       SCENARIO(freed_member), SCENARIO(destroyed_stream), SCENARIO(destroyed_event),
                       SCENARIO(unchecked_launch), SCENARIO(dropped_status), SCENARIO(pinned_under_copy),
                       SCENARIO(registered_under_copy), SCENARIO(leaks), SCENARIO(habits), SCENARIO(exit_with_locals)});
}
