// Calls for the trace tools to show. Each word on the command line changes one thing.
#include <hip/hip_runtime.h>

#include <algorithm>
#include <atomic>
#include <string_view>
#include <thread>
#include <tuple>
#include <vector>

struct View {
  float* data;
  long size;
};

template <class T>
__global__ void scale(View view, T factor, int shift) {
  view.data[threadIdx.x] = view.data[threadIdx.x] * factor + static_cast<float>(shift);
}

static std::vector<std::string_view> words;
static bool has(std::string_view word) { return std::count(words.begin(), words.end(), word) > 0; }

static void work(std::size_t size) {
  void* buffer = nullptr;
  std::ignore = hipMalloc(&buffer, size);
  std::ignore = hipMemset(buffer, 1, size);
  std::ignore = hipFree(buffer);
}

// The two threads start in one order, and reach HIP in either.
static void work_in_threads(int first) {
  std::atomic<int> turn = first;
  const auto take_turn = [&](int own, std::size_t size) {
    while (turn != own) std::this_thread::yield();
    work(size);
    turn = 1 - own;
  };
  std::thread one(take_turn, 0, 100);
  std::thread other(take_turn, 1, 200);
  one.join();
  other.join();
}

int main(int argc, char** argv) {
  words.assign(argv + 1, argv + argc);
  hipStream_t stream = nullptr;
  hipEvent_t event = nullptr;
  std::ignore = hipStreamCreateWithFlags(&stream, hipStreamNonBlocking);
  std::ignore = hipEventCreateWithFlags(&event, hipEventBlockingSync | hipEventDisableTiming);
  work_in_threads(has("reorder") ? 1 : 0);
  if (has("allocate")) work(300);

  float *a = nullptr, *b = nullptr;
  std::ignore = hipMalloc(&a, 4096);
  std::ignore = hipMalloc(&b, 4096);
  std::vector<float> host(256, has("data") ? 2.0F : 1.0F);
  std::ignore = hipMemcpy(a, host.data(), 1024, hipMemcpyHostToDevice);
  for (int i = 0; i < (has("many") ? 400'000 : 3); ++i) {
    const float factor = has("factor") && i == 1 ? 0.25F : 2.0F;
    scale<<<4, 64, 0, stream>>>(View{(has("buffer") ? b : a) + 4, 256}, factor, -1);
  }
  std::ignore = hipStreamAddCallback(
      stream, [](hipStream_t, hipError_t, void*) {}, nullptr, 0);
  std::ignore = hipEventRecord(event, stream);
  for (int i = 0; has("poll") && i < 5; ++i) std::ignore = hipEventQuery(event);
  std::ignore = hipStreamSynchronize(stream);
  std::ignore = hipMemcpy(host.data(), a, 512, hipMemcpyDeviceToHost);
  if (has("text")) {
    hipModule_t module = nullptr;
    std::ignore = hipModuleLoad(&module, "a\"b\\c\x1b \xff \u00e9");
    for (const float factor : {1e-5F, -0.0F, 0.1F, 1e6F, 1e20F}) scale<<<1, 1>>>(View{}, factor, 0);
  }
  std::ignore = hipSetDevice(99);
  std::ignore = hipFree(a);
  std::ignore = hipFree(b);
}
