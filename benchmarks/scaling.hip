// The jobs that benchmarks/scaling.py times at two sizes.   scaling SCENARIO COUNT [VARIANT...]
#include <algorithm>
#include <fstream>
#include <iterator>
#include <latch>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "tests/programs/scenarios.hpp"

extern "C" {
void* __hipRegisterFatBinary(const void*);
void __hipRegisterFunction(void*, void*, const char*, const char*, int, void*, void*, void*, void*, void*);
void __hipRegisterVar(void*, void*, const char*, const char*, int, std::size_t, int, int);
void __hipUnregisterFatBinary(void*);
}

extern "C" __global__ void plain(int*, int, float) {}

__global__ void typed(int*, int, float) {}

__global__ void pair(int*, int*) {}

namespace {

int count() { return static_cast<int>(std::strtol(command_line[2], nullptr, 10)); }

void launch(hipStream_t stream, int* buffer = nullptr, int number = 0) {
  typed<<<1, 64, 0, stream>>>(buffer, number, static_cast<float>(number % 16));
}

template <class Maker>
auto many(int number, Maker make) {
  std::vector<decltype(make())> made(static_cast<std::size_t>(number));
  std::ranges::generate(made, make);
  return made;
}

std::vector<hipStream_t> new_streams(int number) {
  return many(number, [] { return new_stream(); });
}

void order(hipStream_t later, hipStream_t earlier, hipEvent_t event) {
  CHECK(hipEventRecord(event, earlier));
  CHECK(hipStreamWaitEvent(later, event, 0));
}

// ---- Traces for the tools ----

// Ten calls a round. The variants differ from it in one early allocation, and in one call of every round.
void mixed_calls(hipStream_t stream, int rounds) {
  hipEvent_t event = new_event();
  int host[16] = {};
  if (variant("early")) CHECK(hipFree(device_array<int>(1)));
  const int shift = variant("often") ? 1 : 0;
  for (int round = 0; round < rounds; ++round) {
    int* buffer = device_array<int>(1024);
    CHECK(hipMemcpyAsync(buffer, host, sizeof host, hipMemcpyHostToDevice, stream));
    launch(stream, buffer, round + shift * rounds);
    for (int i = 0; i < 3; ++i) launch(stream, buffer + i, i);
    CHECK(hipEventRecord(event, stream));
    CHECK(hipMemcpyAsync(host, buffer, sizeof host, hipMemcpyDeviceToHost, stream));
    CHECK(hipStreamSynchronize(stream));
    CHECK(hipFree(buffer));
  }
  CHECK(hipEventDestroy(event));
}

void mixed() { mixed_calls(nullptr, count() / 10); }

void threads() {
  std::latch all_started(count());
  many(count(), [&] {
    return std::jthread([&] {
      all_started.arrive_and_wait();
      mixed_calls(hipStreamPerThread, 200);
    });
  });
}

void short_threads() {
  for (int left = count(); left > 0; --left) std::jthread([] { mixed_calls(hipStreamPerThread, 1); });
}

// ---- Graphs ----

hipGraphExec_t instantiate(hipGraph_t graph) {
  hipGraphExec_t executable = nullptr;
  CHECK(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
  return executable;
}

void launch_and_destroy(hipGraph_t graph, hipGraphExec_t executable, int launches) {
  for (; launches > 0; --launches) {
    CHECK(hipGraphLaunch(executable, nullptr));
    CHECK(hipStreamSynchronize(nullptr));
  }
  CHECK(hipGraphExecDestroy(executable));
  CHECK(hipGraphDestroy(graph));
}

template <class Work>
hipGraph_t capture(hipStream_t stream, Work work) {
  hipGraph_t graph = nullptr;
  CHECK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  work();
  CHECK(hipStreamEndCapture(stream, &graph));
  return graph;
}

hipGraph_t capture_chain(int length) {
  return capture(hipStreamPerThread, [&] {
    for (int i = 0; i < length; ++i) launch(hipStreamPerThread, nullptr, i);
  });
}

void graph_chain() {
  hipGraph_t graph = capture_chain(count());
  hipGraphExec_t executable = instantiate(graph);
  hipGraphNode_t culprit = nullptr;
  hipGraphExecUpdateResult result{};
  CHECK(hipGraphExecUpdate(executable, capture_chain(count()), &culprit, &result));
  launch_and_destroy(graph, executable, 10);
}

void graph_launches() {
  hipGraph_t graph = capture_chain(20);
  launch_and_destroy(graph, instantiate(graph), count());
}

// Each branch is captured on a stream of its own, and ends in a download.
void graph_fan() {
  hipEvent_t event = new_event();
  int* device = device_array<int>(1);
  int* host = pinned_array<int>(static_cast<std::size_t>(count()));
  const std::vector<hipStream_t> branches = new_streams(count());
  hipGraph_t graph = capture(hipStreamPerThread, [&] {
    launch(hipStreamPerThread);
    for (hipStream_t branch : branches) {
      order(branch, hipStreamPerThread, event);
      launch(branch, device);
      CHECK(hipMemcpyAsync(host++, device, sizeof(int), hipMemcpyDeviceToHost, branch));
    }
    for (hipStream_t branch : branches) order(hipStreamPerThread, branch, event);
  });
  launch_and_destroy(graph, instantiate(graph), 3);
}

// A fan that is built, looked up in a clone, changed and taken apart, node by node.
void graph_nodes() {
  int* buffer = nullptr;
  int number = 0;
  float real = 0;
  void* arguments[] = {&buffer, &number, &real};
  const hipKernelNodeParams kernel{64, nullptr, reinterpret_cast<void*>(typed), 1, arguments, 0};
  hipGraph_t graph = nullptr;
  CHECK(hipGraphCreate(&graph, 0));
  const auto add_node = [&] {
    hipGraphNode_t node = nullptr;
    CHECK(hipGraphAddKernelNode(&node, graph, nullptr, 0, &kernel));
    return node;
  };
  hipGraphNode_t root = add_node();
  hipGraphNode_t sink = add_node();
  const std::vector<hipGraphNode_t> nodes = many(count(), add_node);
  for (hipGraphNode_t node : nodes) {
    CHECK(hipGraphAddDependencies(graph, &root, &node, 1));
    CHECK(hipGraphAddDependencies(graph, &node, &sink, 1));
  }
  hipGraph_t clone = nullptr;
  CHECK(hipGraphClone(&clone, graph));
  hipGraphExec_t executable = instantiate(graph);
  for (hipGraphNode_t node : nodes) {
    hipGraphNode_t copy = nullptr;
    CHECK(hipGraphNodeFindInClone(&copy, node, clone));
    CHECK(hipGraphExecKernelNodeSetParams(executable, node, &kernel));
    CHECK(hipGraphDestroyNode(copy));
  }
  launch_and_destroy(graph, executable, 3);
}

// Many small graphs, each with memory of its own.
void graph_memory() {
  const std::vector<hipGraph_t> graphs = many(count(), [] {
    return capture(hipStreamPerThread, [] {
      void* scratch = nullptr;
      CHECK(hipMallocAsync(&scratch, 4096, hipStreamPerThread));
      launch(hipStreamPerThread, static_cast<int*>(scratch));
      CHECK(hipFreeAsync(scratch, hipStreamPerThread));
    });
  });
  for (hipGraph_t graph : graphs) launch_and_destroy(graph, instantiate(graph), 1);
}

// ---- Memory ----

// Ten times over, `count` rows go up, across and down, and are set. They are half as wide as their pitch.
void rows() {
  const std::size_t width = variant("narrow") ? 8 : 1024;
  const std::size_t pitch = 2 * width;
  const auto height = static_cast<std::size_t>(count());
  std::vector<char> host(pitch * height, 1);
  char* first = device_array<char>(host.size());
  char* second = device_array<char>(host.size());
  const auto copy = [&](char* to, char* from) {
    if (!variant("3d")) return hipMemcpy2D(to, pitch, from, pitch, width, height, hipMemcpyDefault);
    hipMemcpy3DParms params{};
    params.dstPtr = {to, pitch, width, 100};
    params.srcPtr = {from, pitch, width, 100};
    params.extent = {width, 100, height / 100};
    params.kind = hipMemcpyDefault;
    return hipMemcpy3D(&params);
  };
  for (int round = 0; round < 10; ++round) {
    CHECK(copy(first, host.data()));
    CHECK(copy(second, first));
    CHECK(copy(host.data(), second));
    CHECK(variant("3d") ? hipMemset3D({first, pitch, width, 100}, round, {width, 100, height / 100})
                        : hipMemset2D(first, pitch, round, width, height));
  }
}

// The baseline for `rows`: the same with the C library, row by row.
void host_rows() {
  const volatile std::size_t width = variant("narrow") ? 8 : 1024;
  const std::size_t size = 2 * width * static_cast<std::size_t>(count());
  std::vector<char> buffers[] = {std::vector<char>(size, 1), std::vector<char>(size), std::vector<char>(size)};
  for (int round = 0; round < 10; ++round) {
    for (std::size_t from = 0; from < 3; ++from) {
      for (std::size_t at = 0; at < size; at += 2 * width) {
        std::memcpy(&buffers[(from + 1) % 3][at], &buffers[from][at], width);
      }
    }
    for (std::size_t at = 0; at < size; at += 2 * width) std::memset(&buffers[1][at], round, width);
    asm volatile("" : : "r"(buffers[0].data()) : "memory");
  }
}

void pool_blocks() {
  hipStream_t stream = new_stream();
  const std::vector<void*> blocks = many(count(), [&] {
    void* block = nullptr;
    CHECK(hipMallocAsync(&block, 1024, stream));
    launch(stream, static_cast<int*>(block));
    return block;
  });
  for (void* block : blocks) CHECK(hipFreeAsync(block, stream));
  CHECK(hipStreamDestroy(stream));
}

// A buffer that grows page by page, as a cache of keys and values does.
void mappings() {
  constexpr std::size_t kPage = 64 << 10;
  const hipMemAllocationProp properties{.location = {hipMemLocationTypeDevice, 0}, .type = hipMemAllocationTypePinned};
  const hipMemAccessDesc access{properties.location, hipMemAccessFlagsProtReadWrite};
  const std::size_t size = kPage * static_cast<std::size_t>(count());
  void* base = nullptr;
  CHECK(hipMemAddressReserve(&base, size, 0, nullptr, 0));
  for (std::size_t at = 0; at < size; at += kPage) {
    char* page = static_cast<char*>(base) + at;
    hipMemGenericAllocationHandle_t memory{};
    CHECK(hipMemCreate(&memory, kPage, &properties, 0));
    CHECK(hipMemMap(page, kPage, 0, memory, 0));
    CHECK(hipMemSetAccess(page, kPage, &access, 1));
    CHECK(hipMemRelease(memory));
    CHECK(hipMemsetAsync(page, 1, 64));
  }
  CHECK(hipMemUnmap(base, size));
  CHECK(hipMemAddressFree(base, size));
}

// Each launch is given one of the buffers, and all share one in device memory if that variant is named.
void host_buffers() {
  int* shared = variant("shared") ? device_array<int>(1) : nullptr;
  const std::vector<int*> buffers = many(count(), [] {
    int* buffer = nullptr;
    CHECK(variant("managed") ? hipMallocManaged(&buffer, 4096) : hipHostMalloc(&buffer, 4096));
    return buffer;
  });
  for (const bool waits : {false, true}) {
    for (int* buffer : buffers) {
      pair<<<1, 64>>>(buffer, shared);
      if (waits) CHECK(hipDeviceSynchronize());
    }
  }
  for (int* buffer : buffers) CHECK(variant("managed") ? hipFree(buffer) : hipHostFree(buffer));
  CHECK(hipFree(shared));
}

// All are under way at once: from the device to one pinned buffer, and back from another part of it.
void small_copies() {
  int* device = device_array<int>(1);
  int* host = pinned_array<int>(static_cast<std::size_t>(count()) + 1);
  for (int i = 1; i <= count(); ++i) {
    CHECK(hipMemcpyAsync(host + i, device, sizeof(int), hipMemcpyDeviceToHost));
    if (variant("both_ways")) CHECK(hipMemcpyAsync(device, host, sizeof(int), hipMemcpyHostToDevice));
  }
  CHECK(hipDeviceSynchronize());
}

// ---- Streams, events, code and devices ----

// Each stream downloads: beside the others, after the one before it, or with the device idle.
void streams() {
  hipEvent_t event = new_event();
  int* device = device_array<int>(1);
  int* host = pinned_array<int>(static_cast<std::size_t>(count()));
  hipStream_t earlier = nullptr;
  const std::vector<hipStream_t> all = new_streams(count());
  for (hipStream_t stream : all) {
    if (variant("chained")) order(stream, std::exchange(earlier, stream), event);
    launch(stream, device);
    CHECK(hipMemcpyAsync(host++, device, sizeof(int), hipMemcpyDeviceToHost, stream));
    if (variant("synchronised")) CHECK(hipDeviceSynchronize());
  }
  for (hipStream_t stream : all) CHECK(hipStreamSynchronize(stream));
  for (hipStream_t stream : all) CHECK(hipStreamDestroy(stream));
}

void events() {
  const std::vector<hipEvent_t> all = many(count(), new_event);
  for (hipEvent_t event : all) {
    launch(nullptr);
    CHECK(hipEventRecord(event));
  }
  for (hipEvent_t event : all) {
    float milliseconds = 0;
    CHECK(hipEventSynchronize(event));
    CHECK(hipEventElapsedTime(&milliseconds, all.front(), event));
  }
  for (hipEvent_t event : all) CHECK(hipEventDestroy(event));
}

void callbacks() {
  const std::vector<hipStream_t> all = new_streams(4);
  for (int i = 0; i < count(); ++i) {
    hipStream_t stream = all[static_cast<std::size_t>(i) % all.size()];
    launch(stream);
    CHECK(hipStreamAddCallback(
        stream, [](hipStream_t, hipError_t, void*) {}, nullptr, 0));
  }
  CHECK(hipDeviceSynchronize());
}

// The program's own fat binary.
const char* own_code() {
  static const std::string program(std::istreambuf_iterator<char>(std::ifstream("/proc/self/exe").rdbuf()), {});
  static const char* const code = &program.at(program.find(std::string("__CLANG_OFFLOAD_") + "BUNDLE__"));
  return code;
}

// As if the program had so many source files, each with a kernel and a variable.
void kernels() {
  const struct {
    int magic = 0x48495046, version = 1;
    const char* code = own_code();
    void* unused = nullptr;
  } wrapper;
  std::vector<char> keys(static_cast<std::size_t>(count()));
  std::vector<void*> binaries;
  for (char& key : keys) {
    binaries.push_back(__hipRegisterFatBinary(&wrapper));
    __hipRegisterFunction(binaries.back(), &key, "plain", "plain", -1, nullptr, nullptr, nullptr, nullptr, nullptr);
    __hipRegisterVar(binaries.back(), &key, "variable", "variable", 0, 1, 0, 0);
  }
  long zero = 0;
  void* arguments[] = {&zero, &zero, &zero};
  for (char& key : keys) CHECK(hipLaunchKernel(&key, 1, 64, arguments));
  for (void* binary : binaries) __hipUnregisterFatBinary(binary);
}

void modules() {
  const std::vector<hipModule_t> all = many(count(), [&] {
    hipModule_t module = nullptr;
    CHECK(hipModuleLoadData(&module, own_code()));
    return module;
  });
  for (hipModule_t module : all) {
    hipFunction_t function = nullptr;
    long zero = 0;
    void* arguments[] = {&zero, &zero, &zero};
    CHECK(hipModuleGetFunction(&function, module, "plain"));
    CHECK(hipModuleLaunchKernel(function, 1, 1, 1, 64, 1, 1, 0, nullptr, arguments, nullptr));
  }
  for (hipModule_t module : all) CHECK(hipModuleUnload(module));
}

// A ring: each device computes, and passes its buffer on to the next.
void devices() {
  struct Member {
    hipStream_t stream;
    hipEvent_t event;
    int* buffer;
  };
  int size = 0;
  CHECK(hipGetDeviceCount(&size));
  std::vector<Member> ring;
  for (int device = 0; device < size; ++device) {
    CHECK(hipSetDevice(device));
    ring.push_back({new_stream(), new_event(), device_array<int>(1024)});
  }
  for (int step = 0; step < count(); ++step) {
    const int from = step % size;
    const int to = (from + 1) % size;
    const Member& own = ring[static_cast<std::size_t>(from)];
    const Member& next = ring[static_cast<std::size_t>(to)];
    CHECK(hipSetDevice(from));
    launch(own.stream, own.buffer, step);
    CHECK(hipMemcpyPeerAsync(next.buffer, to, own.buffer, from, 4096, own.stream));
    order(next.stream, own.stream, own.event);
  }
  for (const Member& member : ring) CHECK(hipStreamSynchronize(member.stream));
}

// One call from each of `count` places, of at most 100, for a sweep.
template <int Site = 0>
void sites() {
  CHECK(hipStreamSynchronize(nullptr));
  if constexpr (Site < 99) {
    if (Site + 1 < count()) sites<Site + 1>();
  }
}

// ---- Loops of one call, for the cost of rules ----

void one_call() {
  int* buffer = device_array<int>(1024);
  hipStream_t stream = variant("stream") ? new_stream() : nullptr;
  const auto repeat = [](const char* name, auto call) {
    for (int left = variant(name) ? count() : 0; left > 0; --left) call();
  };
  int device = 0;
  repeat("hipGetDevice", [&] { CHECK(hipGetDevice(&device)); });
  repeat("launch", [&] { launch(stream, buffer); });
  repeat("hipMemsetAsync", [&] { CHECK(hipMemsetAsync(buffer, 0, 64, stream)); });
  repeat("hipMalloc", [] { CHECK(hipFree(device_array<char>(4096))); });
}

}  // namespace

int main(int words_count, char** words) {
  // Leaving by exit keeps --check from calling a leak what the jobs have not released.
  std::exit(
      run_scenario(words_count, words,
                   {SCENARIO(mixed),        SCENARIO(threads),        SCENARIO(short_threads), SCENARIO(graph_chain),
                    SCENARIO(graph_fan),    SCENARIO(graph_launches), SCENARIO(graph_nodes),   SCENARIO(graph_memory),
                    SCENARIO(rows),         SCENARIO(host_rows),      SCENARIO(pool_blocks),   SCENARIO(mappings),
                    SCENARIO(host_buffers), SCENARIO(small_copies),   SCENARIO(streams),       SCENARIO(events),
                    SCENARIO(callbacks),    SCENARIO(kernels),        SCENARIO(modules),       SCENARIO(devices),
                    SCENARIO(sites),        SCENARIO(one_call)}));
}
