// Graphs, pools, virtual memory and stream values, with kernels whose results show the order that they ran in.
#include <vector>

#include "tests/programs/scenarios.hpp"

constexpr int kCount = 4096;
constexpr std::size_t kBytes = kCount * sizeof(int);

__global__ void affine(int* out, const int* in, int scale, int shift) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i] * scale + shift;
}

__global__ void sum(int* out, const int* a, const int* b) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = a[i] + b[i];
}

namespace {

const dim3 kGrid(kCount / 256);
const dim3 kBlock(256);

void print(const char* label, const int* values) { std::printf("%s: %d %d\n", label, values[0], values[kCount - 1]); }

void print_device(const char* label, const int* values) {
  std::vector<int> host(kCount);
  CHECK(hipMemcpy(host.data(), values, kBytes, hipMemcpyDeviceToHost));
  print(label, host.data());
}

void order(hipStream_t later, hipStream_t earlier) {
  hipEvent_t event = new_event();
  CHECK(hipEventRecord(event, earlier));
  CHECK(hipStreamWaitEvent(later, event, 0));
}

hipGraphExec_t instantiate(hipGraph_t graph) {
  hipGraphExec_t executable = nullptr;
  CHECK(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
  return executable;
}

// host = scale * host + (host + 1), on two branches.
void captured() {
  hipStream_t stream = new_stream();
  hipStream_t side = new_stream();
  int* host = pinned_array<int>(kCount);
  int* in = device_array<int>(kCount);
  int* left = device_array<int>(kCount);
  int* right = device_array<int>(kCount);
  const auto capture = [&](int scale) {
    hipGraph_t graph = nullptr;
    CHECK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    CHECK(hipMemcpyAsync(in, host, kBytes, hipMemcpyHostToDevice, stream));
    order(side, stream);
    affine<<<kGrid, kBlock, 0, stream>>>(left, in, scale, 0);
    affine<<<kGrid, kBlock, 0, side>>>(right, in, 1, 1);
    order(stream, side);
    sum<<<kGrid, kBlock, 0, stream>>>(left, left, right);
    CHECK(hipMemcpyAsync(host, left, kBytes, hipMemcpyDeviceToHost, stream));
    CHECK(hipStreamEndCapture(stream, &graph));
    return graph;
  };
  hipGraphExec_t executable = instantiate(capture(2));
  for (int i = 0; i < kCount; ++i) host[i] = variant("other_input") ? 1 : i;
  for (int i = 0; i < 2; ++i) CHECK(hipGraphLaunch(executable, stream));
  CHECK(hipStreamSynchronize(stream));
  print("launched twice", host);

  hipGraphNode_t culprit = nullptr;
  hipGraphExecUpdateResult result{};
  CHECK(hipGraphExecUpdate(executable, capture(9), &culprit, &result));
  CHECK(hipGraphLaunch(executable, stream));
  CHECK(hipStreamSynchronize(stream));
  print("updated", host);
}

// The kernel writes straight to pinned memory, which a host node then reads.
void built() {
  int* in = device_array<int>(kCount);
  int* out = pinned_array<int>(kCount);
  int scale = variant("other_argument") ? 4 : 3;
  int shift = 1;
  void* arguments[] = {&out, &in, &scale, &shift};
  const hipMemsetParams fill{in, sizeof(int), 1, 0, 5, kCount};
  const hipKernelNodeParams kernel{kBlock, nullptr, reinterpret_cast<void*>(affine), kGrid, arguments, 0};
  const hipHostNodeParams report{[](void* values) { print("host node", static_cast<int*>(values)); }, out};

  hipGraph_t graph = nullptr;
  hipGraphNode_t nodes[3];
  CHECK(hipGraphCreate(&graph, 0));
  CHECK(hipGraphAddMemsetNode(&nodes[0], graph, nullptr, 0, &fill));
  CHECK(hipGraphAddKernelNode(&nodes[1], graph, &nodes[0], 1, &kernel));
  CHECK(hipGraphAddHostNode(&nodes[2], graph, &nodes[1], 1, &report));
  hipGraphNodeType type{};
  CHECK(hipGraphNodeGetType(nodes[2], &type));
  std::printf("is a host node: %s\n", type == hipGraphNodeTypeHost ? "yes" : "no");

  hipGraphExec_t executable = instantiate(graph);
  for (shift = 1; shift <= 2; ++shift) {
    CHECK(hipGraphExecKernelNodeSetParams(executable, nodes[1], &kernel));
    CHECK(hipGraphLaunch(executable, nullptr));
    CHECK(hipDeviceSynchronize());
  }
}

void pooled() {
  hipStream_t stream = new_stream();
  int* total = device_array<int>(kCount);
  CHECK(hipMemsetAsync(total, 0, kBytes, stream));
  for (int round = 1; round <= 4; ++round) {
    int* scratch = nullptr;
    CHECK(hipMallocAsync(reinterpret_cast<void**>(&scratch), kBytes, stream));
    CHECK(hipMemsetD32Async(scratch, round, kCount, stream));
    sum<<<kGrid, kBlock, 0, stream>>>(total, total, scratch);
    CHECK(hipFreeAsync(scratch, stream));
  }
  print_device("total", total);
}

// What is written through one mapping is read through another.
void mapped() {
  hipMemAllocationProp properties{};
  properties.type = hipMemAllocationTypePinned;
  properties.location = {hipMemLocationTypeDevice, 0};
  std::size_t size = 0;
  CHECK(hipMemGetAllocationGranularity(&size, &properties, hipMemAllocationGranularityMinimum));
  size *= (kBytes + size - 1) / size;
  hipMemGenericAllocationHandle_t memory{};
  void* base = nullptr;
  CHECK(hipMemCreate(&memory, size, &properties, 0));
  CHECK(hipMemAddressReserve(&base, 2 * size, 0, nullptr, 0));
  int* views[] = {static_cast<int*>(base), reinterpret_cast<int*>(static_cast<char*>(base) + size)};
  for (int* view : views) CHECK(hipMemMap(view, size, 0, memory, 0));
  const hipMemAccessDesc access{properties.location, hipMemAccessFlagsProtReadWrite};
  CHECK(hipMemSetAccess(base, 2 * size, &access, 1));
  CHECK(hipMemsetD32(views[0], 6, kCount));
  affine<<<kGrid, kBlock>>>(views[0], views[0], 7, 0);
  print_device("other view", views[1]);
  CHECK(hipMemUnmap(base, 2 * size));
  CHECK(hipMemRelease(memory));
  CHECK(hipMemAddressFree(base, 2 * size));
}

void signalled() {
  hipStream_t producer = new_stream(hipStreamNonBlocking);
  hipStream_t consumer = new_stream(hipStreamNonBlocking);
  int* values = device_array<int>(kCount);
  int* host = pinned_array<int>(kCount);
  auto* flag = pinned_array<std::uint64_t>(1);
  *flag = 0;
  CHECK(hipMemsetD32Async(values, 2, kCount, producer));
  affine<<<kGrid, kBlock, 0, producer>>>(values, values, 5, 1);
  CHECK(hipStreamWaitValue64(consumer, flag, 1, hipStreamWaitValueEq));
  CHECK(hipMemcpyAsync(host, values, kBytes, hipMemcpyDeviceToHost, consumer));
  std::printf("before the write: %s\n", hipGetErrorName(hipStreamQuery(consumer)));
  CHECK(hipStreamWriteValue64(producer, flag, 1, 0));
  CHECK(hipStreamSynchronize(consumer));
  print("after it", host);
}

void all() {
  for (const auto scenario : {captured, built, pooled, mapped, signalled}) scenario();
}

}  // namespace

int main(int count, char** words) {
  return run_scenario(count, words, {SCENARIO(captured), SCENARIO(built), SCENARIO(all)});
}
