#include "src/bench/gpu.hpp"

#include <fmt/format.h>

#include <chrono>

namespace hiptape::bench {
namespace {

hipDeviceProp_t select_device(int device) {
  int count = 0;
  HIP_CHECK(hipGetDeviceCount(&count));
  if (device < 0 || device >= count) {
    throw std::runtime_error(fmt::format("--device {} does not exist: the device count is {}", device, count));
  }
  HIP_CHECK(hipSetDevice(device));
  hipDeviceProp_t properties{};
  HIP_CHECK(hipGetDeviceProperties(&properties, device));
  return properties;
}

hipStream_t create_stream(const CuMask& mask, int device_cus) {
  hipStream_t stream = nullptr;
  if (mask.empty()) {
    HIP_CHECK(hipStreamCreate(&stream));
  } else if (count_cus(mask, device_cus) == 0) {
    // The runtime would take that to mean all of them.
    throw std::runtime_error(fmt::format("--cu-mask selects none of the device's {} CUs", device_cus));
  } else {
    HIP_CHECK(hipExtStreamCreateWithCUMask(&stream, static_cast<std::uint32_t>(mask.size()), mask.data()));
  }
  return stream;
}

unsigned count_usable_cus(hipStream_t stream, int device_cus) {
  CuMask mask(static_cast<std::size_t>(device_cus + 31) / 32);  // Zeroed: the runtime may not write every word.
  HIP_CHECK(hipExtStreamGetCUMask(stream, static_cast<std::uint32_t>(mask.size()), mask.data()));
  const int count = count_cus(mask, device_cus);
  if (count == 0) throw std::runtime_error("hipExtStreamGetCUMask says that the stream may use no CU");
  return static_cast<unsigned>(count);
}

hipEvent_t create_event() {
  hipEvent_t event = nullptr;
  HIP_CHECK(hipEventCreate(&event));
  return event;
}

}  // namespace

Gpu::Gpu(int device, const CuMask& mask, Health& health)
    : health_(health),
      device_(device),
      properties_(select_device(device)),
      stream_(create_stream(mask, properties_.multiProcessorCount), {&health}),
      usable_cus_(count_usable_cus(stream_.get(), properties_.multiProcessorCount)),
      start_(create_event(), {&health}),
      stop_(create_event(), {&health}) {}

std::string Gpu::description() const {
  return fmt::format("Device ID {} : {} {}\nwith {:.1f} GB memory; the stream may use {} of {} CUs", device_,
                     properties_.name, properties_.gcnArchName, static_cast<double>(properties_.totalGlobalMem) / 1e9,
                     usable_cus_, properties_.multiProcessorCount);
}

unsigned Gpu::resident_blocks(const void* kernel, int threads) const {
  int per_cu = 0;
  HIP_CHECK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&per_cu, kernel, threads, 0));
  if (per_cu < 1) throw std::runtime_error("a block of the kernel does not fit on a CU");
  return usable_cus_ * static_cast<unsigned>(per_cu);
}

Owned<void*> Gpu::allocate(std::int64_t bytes) const {
  void* memory = nullptr;
  if (bytes > 0)
    check(hipMalloc(&memory, static_cast<std::size_t>(bytes)), fmt::format("hipMalloc of {} bytes", bytes));
  return {memory, {&health_}};
}

void Gpu::upload(void* destination, std::span<const std::byte> source) const {
  synchronize();
  if (!source.empty()) HIP_CHECK(hipMemcpy(destination, source.data(), source.size(), hipMemcpyHostToDevice));
}

void Gpu::download(std::span<std::byte> destination, const void* source) const {
  synchronize();
  if (!destination.empty()) HIP_CHECK(hipMemcpy(destination.data(), source, destination.size(), hipMemcpyDeviceToHost));
}

void Gpu::synchronize() const { HIP_CHECK(hipStreamSynchronize(stream_.get())); }

double Gpu::time_with_host_clock(const std::function<void()>& enqueue) const {
  synchronize();
  const auto start = std::chrono::steady_clock::now();
  enqueue();
  synchronize();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
}

double Gpu::time_with_events(const std::function<void()>& enqueue) const {
  HIP_CHECK(hipEventRecord(start_.get(), stream_.get()));
  enqueue();
  HIP_CHECK(hipEventRecord(stop_.get(), stream_.get()));
  HIP_CHECK(hipEventSynchronize(stop_.get()));
  float milliseconds = 0;
  HIP_CHECK(hipEventElapsedTime(&milliseconds, start_.get(), stop_.get()));
  return 1e3 * milliseconds;
}

}  // namespace hiptape::bench
