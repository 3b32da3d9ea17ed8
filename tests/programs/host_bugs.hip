// Kinds of host bug that ROCm projects have had. The variant "mended" is each one's correct twin.
#include <hip/hip_ext.h>

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include "tests/programs/scenarios.hpp"

// The bug is that the result is dropped.
#define CHECK_IF_MENDED(call)                \
  do {                                       \
    const hipError_t unchecked = (call);     \
    if (variant("mended")) CHECK(unchecked); \
  } while (false)

__global__ void work(float* data) { data[threadIdx.x] *= 2; }

namespace {

constexpr std::size_t kCount = 64;
constexpr std::size_t kGiB = 1 << 30;

void launch(float* data, unsigned blocks = 1, hipStream_t stream = nullptr) {
  work<<<blocks, kCount, 0, stream>>>(data);
  CHECK(hipGetLastError());
}

hipDeviceProp_t properties() {
  hipDeviceProp_t device{};
  CHECK(hipGetDeviceProperties(&device, 0));
  return device;
}

class Timer {
 public:
  Timer() { CHECK(hipEventRecord(start_, nullptr)); }

  float stop(bool waits = true) const {
    CHECK(hipEventRecord(stop_, nullptr));
    if (waits) CHECK(hipEventSynchronize(stop_));
    float milliseconds = 0;
    CHECK(hipEventElapsedTime(&milliseconds, start_, stop_));
    return milliseconds;
  }

  float stop_carelessly() const {
    CHECK(hipEventRecord(stop_, nullptr));
    CHECK_IF_MENDED(hipEventSynchronize(stop_));
    float milliseconds = 0;
    CHECK_IF_MENDED(hipEventElapsedTime(&milliseconds, start_, stop_));
    return milliseconds;
  }

 private:
  hipEvent_t start_ = new_event(), stop_ = new_event();
};

void timer_ignores_errors() {
  float* data = device_array<float>(kCount);
  const Timer timer;
  launch(data);
  std::printf("%f ms\n", timer.stop_carelessly());
}

void launch_is_unchecked() {
  float* data = device_array<float>(kCount);
  const Timer timer;
  work<<<1, kCount>>>(data);  // Site: unchecked launch.
  if (variant("mended")) CHECK(hipGetLastError());
  std::printf("%f TFLOP/s\n", 1 / timer.stop());
}

// The input is zeros, and so is the right answer, so an output that nothing wrote passes.
void verifies_nothing() {
  float* data = device_array<float>(kCount);
  CHECK(hipMemset(data, 0, kCount * sizeof(float)));
  work<<<1, kCount>>>(data);  // Site: unverified launch.
  if (variant("mended")) CHECK(hipGetLastError());
  std::vector<float> result(kCount);
  CHECK_IF_MENDED(hipMemcpy(result.data(), data, kCount * sizeof(float), hipMemcpyDeviceToHost));
  std::puts(std::count(result.begin(), result.end(), 0.0F) == kCount ? "PASS" : "FAIL");
}

void swallows_allocation() {
  float milliseconds = 0;
  try {
    float* data = nullptr;
    if (hipMalloc(&data, 2 * kGiB) != hipSuccess) throw std::bad_alloc();  // Site: swallowed allocation.
    const Timer timer;
    launch(data);
    milliseconds = timer.stop();
  } catch (const std::bad_alloc&) {
    if (variant("mended")) std::exit(1);
  }
  std::printf("row,%f\n", milliseconds);
}

void leaves_stale_error() {
  float* data = nullptr;
  if (hipMalloc(&data, 1024 * kGiB) != hipSuccess) {
    if (variant("mended")) static_cast<void>(hipGetLastError());
    data = device_array<float>(kCount);
  }
  launch(data);
}

void hard_codes_cu_count() {
  const int actual = properties().multiProcessorCount;
  launch(device_array<float>(kCount), static_cast<unsigned>(variant("mended") ? actual : 104));
}

void overlooks_cu_mask() {
  const std::uint32_t wanted = 0xff;
  hipStream_t stream = nullptr;
  CHECK(hipExtStreamCreateWithCUMask(&stream, 1, &wanted));
  std::uint32_t granted[16] = {};
  CHECK(hipExtStreamGetCUMask(stream, std::size(granted), granted));
  int usable = 0;
  for (const std::uint32_t word : granted) usable += __builtin_popcount(word);
  const int all = properties().multiProcessorCount;
  launch(device_array<float>(kCount), static_cast<unsigned>(variant("mended") ? usable : all), stream);
}

void keeps_size_in_32_bits() {
  const std::size_t bytes = 3 * kGiB;
  const std::size_t kept = variant("mended") ? bytes : static_cast<std::size_t>(static_cast<std::int32_t>(bytes));
  CHECK(hipMemset(device_array<char>(kept), 1, bytes));
}

// The batches overlap, so the last reaches past stride × batches.
void sizes_by_stride() {
  constexpr std::size_t kLeading = 64, kColumns = 32, kBatches = 4, kStride = 16;
  const std::vector<float> matrix(kLeading * kColumns);
  float* data = device_array<float>(variant("mended") ? kStride * (kBatches - 1) + matrix.size() : kStride * kBatches);
  for (std::size_t batch = 0; batch < kBatches; ++batch) {
    CHECK(hipMemcpy(data + batch * kStride, matrix.data(), matrix.size() * sizeof(float), hipMemcpyHostToDevice));
  }
}

void reads_time_early() {
  float* data = device_array<float>(kCount);
  const Timer timer;
  launch(data);
  std::printf("%f ms\n", timer.stop(variant("mended")));
}

// The names of the tests depend on the device.
void lists_tests() {
  const std::string suffix = variant("mended") ? "" : std::string("/") + properties().gcnArchName;
  std::printf("Convolution.Forward%s\n", suffix.c_str());
}

void tests_host_code() {
  if (!variant("mended")) new_stream();  // A fixture that all tests share.
  std::puts(std::to_string(6 * 7) == "42" ? "PASS" : "FAIL");
}

}  // namespace

int main(int count, char** words) {
  return run_scenario(count, words,
                      {SCENARIO(timer_ignores_errors), SCENARIO(launch_is_unchecked), SCENARIO(verifies_nothing),
                       SCENARIO(swallows_allocation), SCENARIO(leaves_stale_error), SCENARIO(hard_codes_cu_count),
                       SCENARIO(overlooks_cu_mask), SCENARIO(keeps_size_in_32_bits), SCENARIO(sizes_by_stride),
                       SCENARIO(reads_time_early), SCENARIO(lists_tests), SCENARIO(tests_host_code)});
}
