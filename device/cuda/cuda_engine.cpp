#include "device/cuda/cuda_engine.hpp"

#include "device/cuda/contexts.hpp"
#include "device/cuda/partitions.hpp"
#include "device/cuda/transfers.hpp"
#include "device/cuda/twins.hpp"
#include "device/runtime/pools.hpp"
#include "device/runtime/signals.hpp"

namespace hiptape {
namespace {

using namespace cuda;

// CUDA's flags and enumerators.
constexpr unsigned kNonBlockingStream = 1;
constexpr unsigned kEventWithoutTiming = 2;
constexpr unsigned kPortableAndMapped = 3;
constexpr unsigned kAttachGlobal = 1;
constexpr int kMaxThreadsAttribute = 0;
constexpr int kSharedSizeAttribute = 1;
constexpr int kLocalSizeAttribute = 3;
constexpr int kRegistersAttribute = 4;

// A driver object that goes with the last user of the stream or event.
template <class Handle>
struct Owned : Attachment {
  Owned(Contexts& owner, Result (*destroyer)(Handle)) : contexts(owner), destroy(destroyer) {}
  ~Owned() override {
    if (handle != nullptr) contexts.defer([destroyer = destroy, doomed = handle] { destroyer(doomed); });
  }
  Contexts& contexts;
  Handle handle = nullptr;
  Result (*destroy)(Handle);
};

struct CudaStream : Owned<StreamHandle> {
  using Owned::Owned;
  bool is_green = false;  // Such a stream takes no part in CUDA's own ordering with the default stream.
};

struct CudaFunction : Attachment {
  std::map<int, FunctionHandle> by_device;
};

struct CudaMemory : Attachment {
  Word handle = 0;
};

MemoryProperties memory_on(int ordinal) { return {.location = {MemoryLocation::kDevice, ordinal}}; }

Word& handle_of(const PhysicalMemory& memory) { return attached<CudaMemory>(memory.native).handle; }
StreamHandle handle_of(const Stream& stream) { return attached<CudaStream>(stream.native).handle; }
EventHandle handle_of(const Event& event) { return attached<Owned<EventHandle>>(event.native).handle; }

class CudaEngine final : public Engine {
 public:
  explicit CudaEngine(std::vector<std::string> twins) : twins_(driver_, std::move(twins)) {}

  bool can_bind_textures() const override { return false; }
  bool can_share() const override { return false; }

  std::vector<Profile> start(Runtime& runtime) override {
    runtime_ = &runtime;
    return contexts_.start(runtime);
  }

  Error allocate(Allocation& allocation) override {
    return contexts_.call(allocation.device, [&] {
      Address& address = allocation.address;
      if (allocation.reservation) {
        return driver_.reserve_addresses(&address, allocation.size, allocation.reservation->alignment, 0, 0);
      }
      if (allocation.kind == MemoryKind::device) return driver_.allocate(&address, allocation.size);
      if (allocation.kind == MemoryKind::managed)
        return driver_.allocate_managed(&address, allocation.size, kAttachGlobal);
      if (allocation.kind == MemoryKind::registered) {
        return driver_.register_host(pointer_to(address), allocation.size, kPortableAndMapped);
      }
      void* pinned = nullptr;
      const Result result = driver_.allocate_pinned(&pinned, allocation.size, kPortableAndMapped);
      address = address_of(pinned);
      return result;
    });
  }

  Error release(Allocation& allocation) override {
    if (allocation.is_variable) return Error::Success;
    return contexts_.call(allocation.device, [&] {
      if (allocation.kind == MemoryKind::pinned) return driver_.free_pinned(pointer_to(allocation.address));
      if (allocation.kind == MemoryKind::registered) return driver_.unregister_host(pointer_to(allocation.address));
      if (allocation.reservation) return driver_.free_addresses(allocation.address, allocation.size);
      return driver_.free(allocation.address);
    });
  }

  // Every pool draws on the driver's default one for its device.
  Error allocate_in_order(Stream& stream, Allocation& allocation) override {
    if (stream.device != allocation.device) return allocate(allocation);
    return contexts_.call(stream.device, [&] {
      return driver_.allocate_in_order(&allocation.address, allocation.size, handle_of(stream));
    });
  }

  Error release_in_order(Stream& stream, Allocation& allocation) override {
    return contexts_.call(stream.device, [&] { return driver_.free_in_order(allocation.address, handle_of(stream)); });
  }

  std::uint64_t granularity() override {
    std::size_t size = kPageSize;
    const MemoryProperties properties = memory_on(contexts_.ordinal(0));
    contexts_.call(0, [&] { return driver_.granularity(&size, &properties, 0); });
    return size;
  }

  Error create(PhysicalMemory& memory) override {
    memory.native = std::make_shared<CudaMemory>();
    const MemoryProperties properties = memory_on(contexts_.ordinal(memory.device));
    return contexts_.call(memory.device,
                          [&] { return driver_.create_memory(&handle_of(memory), memory.size, &properties, 0); });
  }

  Error release(PhysicalMemory& memory) override {
    return contexts_.call(memory.device, [&] { return driver_.release_memory(handle_of(memory)); });
  }

  Error map(PhysicalMemory& memory, Address address, std::uint64_t size) override {
    return contexts_.call(memory.device, [&] { return driver_.map(address, size, 0, handle_of(memory), 0); });
  }

  Error unmap(PhysicalMemory& memory, Address address, std::uint64_t size) override {
    return contexts_.call(memory.device, [&] { return driver_.unmap(address, size); });
  }

  Error set_access(Address address, std::uint64_t size, const AccessDescription& access) override {
    const AccessDescription own{{MemoryLocation::kDevice, contexts_.ordinal(access.location.id)}, access.flags};
    return contexts_.call(access.location.id, [&] { return driver_.set_access(address, size, &own, 1); });
  }

  Error memory_info(int device, MemoryInfo& info) override {
    return contexts_.call(device, [&] { return driver_.memory_info(&info.free, &info.total); });
  }

  Error place_variable(Allocation& allocation, std::string_view name, Bytes) override {
    return contexts_.call(allocation.device, [&] {
      allocation.address = twins_.variable(allocation.device, name, allocation.size);
      return Result::success;
    });
  }

  Error open(Stream& stream) override {
    auto native = std::make_shared<CudaStream>(contexts_, driver_.destroy_stream);
    stream.native = native;
    if (stream.is_default) return Error::Success;
    const auto all = static_cast<unsigned>(runtime_->gpu(stream.device).profile.multiProcessorCount);
    return contexts_.call(stream.device, [&] {
      GreenContext green = nullptr;
      const Result result = partitions_.grant(contexts_.ordinal(stream.device), all, stream.cu_mask, green);
      if (result != Result::success) return result;
      native->is_green = green != nullptr;
      if (native->is_green) return driver_.create_green_stream(&native->handle, green, kNonBlockingStream, 0);
      return driver_.create_stream(&native->handle, stream.flags, stream.priority);
    });
  }

  Error open(Event& event) override {
    auto native = std::make_shared<Owned<EventHandle>>(contexts_, driver_.destroy_event);
    event.native = native;
    const unsigned flags = event.flags & (Event::kBlockingSync | Event::kDisableTiming);  // As CUDA's.
    return contexts_.call(event.device, [&] { return driver_.create_event(&native->handle, flags); });
  }

  Error enqueue(Caller&, Stream& stream, const Copy& copy) override {
    return contexts_.call(stream.device, [&] { return issue(driver_, handle_of(stream), copy); });
  }

  Error enqueue(Caller&, Stream& stream, const Fill& fill) override {
    return contexts_.call(stream.device, [&] { return issue(driver_, handle_of(stream), fill); });
  }

  Error enqueue(Caller&, Stream& stream, const Launch& launch) override {
    FunctionHandle function = twin_of(*launch.function, stream.device);
    void** params = launch.arguments.params();
    // CUDA's cooperative launch takes no buffer, so a buffer is always passed as its parts.
    std::vector<std::byte> block;
    std::vector<void*> parts;
    if (params == nullptr) {
      const Kernel& kernel = *launch.function->kernel;
      block.resize(launch.arguments.packed_size(kernel));
      launch.arguments.pack(kernel, block.data());
      for (const KernelArgument& argument : kernel.arguments) parts.push_back(&block[argument.offset]);
      params = parts.data();
    }
    const auto shared = static_cast<unsigned>(launch.shared_bytes);
    const auto start = [&](auto launcher, auto... extra) {
      return launcher(function, launch.grid.x, launch.grid.y, launch.grid.z, launch.block.x, launch.block.y,
                      launch.block.z, shared, handle_of(stream), params, extra...);
    };
    return contexts_.call(stream.device, [&] {
      return launch.cooperative ? start(driver_.launch_cooperative) : start(driver_.launch, nullptr);
    });
  }

  Error enqueue(Caller&, Stream& stream, const HostCall& call) override {
    const auto run = [](void* owned) { std::unique_ptr<HostCall>(static_cast<HostCall*>(owned))->run(); };
    auto owned = std::make_unique<HostCall>(call);
    HIPTAPE_TRY(contexts_.call(stream.device,
                               [&] { return driver_.launch_host_function(handle_of(stream), run, owned.get()); }));
    std::ignore = owned.release();
    return Error::Success;
  }

  Error enqueue(Caller&, Stream& stream, const ValueWrite& write) override {
    return contexts_.call(stream.device, [&] {
      if (write.size == sizeof(Word)) return driver_.write_64(handle_of(stream), write.to.address, write.value, 0);
      return driver_.write_32(handle_of(stream), write.to.address, static_cast<std::uint32_t>(write.value), 0);
    });
  }

  // CUDA has no mask. The two tests of bits can do without one.
  Error enqueue(Caller& caller, Stream& stream, const ValueWait& wait) override {
    const bool is_wide = wait.size == sizeof(Word);
    if (wait.comparison <= Comparison::equal && wait.mask != (is_wide ? UINT64_MAX : UINT32_MAX)) {
      return caller.unmodelled();
    }
    const Word value = wait.comparison == Comparison::any_bit_clear ? wait.value | ~wait.mask : wait.value & wait.mask;
    return contexts_.call(stream.device, [&] {
      if (is_wide) return driver_.wait_64(handle_of(stream), wait.at.address, value, wait.comparison);
      return driver_.wait_32(handle_of(stream), wait.at.address, static_cast<std::uint32_t>(value), wait.comparison);
    });
  }

  Error record(Event& event, Stream& stream) override {
    return contexts_.call(stream.device, [&] { return driver_.record_event(handle_of(event), handle_of(stream)); });
  }

  Error order_after(Stream& stream, Event& event) override {
    return contexts_.call(stream.device, [&] { return driver_.wait_event(handle_of(stream), handle_of(event), 0); });
  }

  Error order_after(Stream& later, Stream& earlier) override {
    if (!attached<CudaStream>(later.native).is_green && !attached<CudaStream>(earlier.native).is_green) {
      return Error::Success;
    }
    Event marker{.device = earlier.device, .flags = kEventWithoutTiming};
    HIPTAPE_TRY(open(marker));
    HIPTAPE_TRY(record(marker, earlier));
    return order_after(later, marker);
  }

  Error wait(Caller&, Stream& stream) override { return call_on(stream, driver_.synchronize_stream); }
  Error wait(Caller&, Event& event) override { return call_on(event, driver_.synchronize_event); }

  // The primary context's wait covers its green contexts too.
  Error wait(Caller&, int device) override { return contexts_.call(device, driver_.synchronize_context); }

  // A fault that the program never waited for is not its concern any more.
  void finish(Caller&, int device) override {
    if (!contexts_.is_in_use(device)) return;
    contexts_.call(device, [&] { return driver_.synchronize_context(), Result::success; });
  }

  Error query(Stream& stream) override { return call_on(stream, driver_.query_stream); }
  Error query(Event& event) override { return call_on(event, driver_.query_event); }

  Error elapsed(Event& start, Event& stop, float& milliseconds) override {
    return contexts_.call(start.device,
                          [&] { return driver_.elapsed_time(&milliseconds, handle_of(start), handle_of(stop)); });
  }

  Error describe(Function& function, int device, FunctionAttributes& attributes) override {
    FunctionHandle twin = twin_of(function, device);
    const auto read = [&](int attribute) {
      int value = 0;
      contexts_.call(device, [&] { return driver_.function_attribute(&value, attribute, twin); });
      return value;
    };
    attributes.maxThreadsPerBlock = std::min(attributes.maxThreadsPerBlock, read(kMaxThreadsAttribute));
    attributes.sharedSizeBytes = to_word(read(kSharedSizeAttribute));
    attributes.localSizeBytes = to_word(read(kLocalSizeAttribute));
    attributes.numRegs = read(kRegistersAttribute);
    return Error::Success;
  }

  Error occupancy(Function& function, int device, int block_size, std::uint64_t shared_bytes, int& blocks) override {
    FunctionHandle twin = twin_of(function, device);
    return contexts_.call(device, [&] { return driver_.occupancy(&blocks, twin, block_size, shared_bytes); });
  }

 private:
  // Another thread may destroy the stream or event meanwhile.
  template <class Scope, class Handle>
  Error call_on(const Scope& scope, Result (*function)(Handle)) {
    return contexts_.call(scope.device,
                          [function, handle = handle_of(scope), kept = scope.native] { return function(handle); });
  }

  FunctionHandle twin_of(Function& function, int device) {
    if (!function.native) function.native = std::make_shared<CudaFunction>();
    FunctionHandle& twin = attached<CudaFunction>(function.native).by_device[device];
    if (twin != nullptr) return twin;
    const std::uint64_t shared_limit = runtime_->gpu(device).profile.sharedMemPerBlock;
    FunctionHandle found = nullptr;
    contexts_.call(device,
                   [&] { return found = twins_.function(device, *function.kernel, shared_limit), Result::success; });
    return twin = found;
  }

  const Driver driver_;
  Twins twins_;
  Contexts contexts_{driver_};
  Partitions partitions_{driver_};
  Runtime* runtime_ = nullptr;
};

}  // namespace

std::unique_ptr<Engine> make_cuda_engine(std::vector<std::string> twins) {
  return std::make_unique<CudaEngine>(std::move(twins));
}

}  // namespace hiptape
