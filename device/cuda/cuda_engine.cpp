#include "device/cuda/cuda_engine.hpp"

#include <bit>

#include "device/cuda/describe.hpp"
#include "device/cuda/twins.hpp"
#include "device/runtime/pools.hpp"
#include "device/runtime/signals.hpp"
#include "device/support/format.hpp"

namespace hiptape {
namespace {

using namespace cuda;

// CUDA's flags and enumerators.
constexpr unsigned kNonBlockingStream = 1;
constexpr unsigned kEventWithoutTiming = 2;
constexpr unsigned kPortableAndMapped = 3;
constexpr unsigned kAttachGlobal = 1;
constexpr unsigned kGreenDefaultStream = 1;
constexpr int kMultiprocessorResource = 1;
constexpr int kUnifiedMemoryType = 4;
constexpr int kMaxThreadsAttribute = 0;
constexpr int kSharedSizeAttribute = 1;
constexpr int kLocalSizeAttribute = 3;
constexpr int kRegistersAttribute = 4;

// A driver object that goes with the last user of the stream or event.
template <class Handle>
struct Owned : Attachment {
  explicit Owned(Result (*destroyer)(Handle)) : destroy(destroyer) {}
  ~Owned() override {
    if (handle != nullptr) destroy(handle);
  }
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

// CUDA's structs for virtual memory are laid out as HIP's.
AllocationProperties memory_on(int device) { return {kPinnedAllocation, 0, {MemoryLocation::kDevice, device}, 0, 0}; }

Word& handle_of(const PhysicalMemory& memory) { return attached<CudaMemory>(memory.native).handle; }
StreamHandle handle_of(const Stream& stream) { return attached<CudaStream>(stream.native).handle; }
EventHandle handle_of(const Event& event) { return attached<Owned<EventHandle>>(event.native).handle; }

class CudaEngine final : public Engine {
 public:
  explicit CudaEngine(std::vector<std::string> twins) : twins_(driver_, std::move(twins)) {}

  bool can_bind_textures() const override { return false; }

  std::vector<Profile> start(Runtime& runtime) override {
    runtime_ = &runtime;
    int count = 0;
    Result result = driver_.init(0);
    if (result == Result::success) result = driver_.device_count(&count);
    if (count == 0) throw Failure("the cuda back end finds no NVIDIA GPU: {}", driver_.name_of(result));
    contexts_.resize(static_cast<std::size_t>(count));
    std::vector<Profile> devices;
    devices.reserve(contexts_.size());
    for (int device = 0; device < count; ++device) devices.push_back(describe_device(driver_, device));
    return devices;
  }

  Error allocate(Allocation& allocation) override {
    return unlocked(allocation.device, [&] {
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
    return unlocked(allocation.device, [&] {
      if (allocation.kind == MemoryKind::pinned) return driver_.free_pinned(pointer_to(allocation.address));
      if (allocation.kind == MemoryKind::registered) return driver_.unregister_host(pointer_to(allocation.address));
      if (allocation.reservation) return driver_.free_addresses(allocation.address, allocation.size);
      return driver_.free(allocation.address);
    });
  }

  // Every pool draws on the driver's default one for its device.
  Error allocate_in_order(Stream& stream, Allocation& allocation) override {
    if (stream.device != allocation.device) return allocate(allocation);
    return unlocked(stream.device,
                    [&] { return driver_.allocate_in_order(&allocation.address, allocation.size, handle_of(stream)); });
  }

  Error release_in_order(Stream& stream, Allocation& allocation) override {
    return unlocked(stream.device, [&] { return driver_.free_in_order(allocation.address, handle_of(stream)); });
  }

  std::uint64_t granularity() override {
    std::size_t size = kPageSize;
    const AllocationProperties properties = memory_on(0);
    locked(0, [&] { return driver_.granularity(&size, &properties, 0); });
    return size;
  }

  Error create(PhysicalMemory& memory) override {
    memory.native = std::make_shared<CudaMemory>();
    const AllocationProperties properties = memory_on(memory.device);
    return unlocked(memory.device,
                    [&] { return driver_.create_memory(&handle_of(memory), memory.size, &properties, 0); });
  }

  Error release(PhysicalMemory& memory) override {
    return unlocked(memory.device, [&] { return driver_.release_memory(handle_of(memory)); });
  }

  Error map(PhysicalMemory& memory, Address address, std::uint64_t size) override {
    return locked(memory.device, [&] { return driver_.map(address, size, 0, handle_of(memory), 0); });
  }

  Error unmap(PhysicalMemory& memory, Address address, std::uint64_t size) override {
    return locked(memory.device, [&] { return driver_.unmap(address, size); });
  }

  Error set_access(Address address, std::uint64_t size, const AccessDescription& access) override {
    return locked(access.location.id, [&] { return driver_.set_access(address, size, &access, 1); });
  }

  Error memory_info(int device, MemoryInfo& info) override {
    return locked(device, [&] { return driver_.memory_info(&info.free, &info.total); });
  }

  Error place_variable(Allocation& allocation, std::string_view name, Bytes) override {
    return unlocked(allocation.device, [&] {
      allocation.address = twins_.variable(allocation.device, name, allocation.size);
      return Result::success;
    });
  }

  Error open(Stream& stream) override {
    auto native = std::make_shared<CudaStream>(driver_.destroy_stream);
    stream.native = native;
    if (stream.is_default) return Error::Success;
    return locked(stream.device, [&] {
      GreenContext green = nullptr;
      if (const Result result = grant_mask(stream, green); result != Result::success) return result;
      native->is_green = green != nullptr;
      if (native->is_green) return driver_.create_green_stream(&native->handle, green, kNonBlockingStream, 0);
      return driver_.create_stream(&native->handle, stream.flags, stream.priority);
    });
  }

  Error open(Event& event) override {
    auto native = std::make_shared<Owned<EventHandle>>(driver_.destroy_event);
    event.native = native;
    const unsigned flags = event.flags & (Event::kBlockingSync | Event::kDisableTiming);  // As CUDA's.
    return locked(event.device, [&] { return driver_.create_event(&native->handle, flags); });
  }

  Error enqueue(Caller&, Stream& stream, const Copy& copy) override {
    return by_slices(stream, copy.to, copy.from, copy.extent, [&](Address to, Address from, const Extent& slice) {
      if (slice.height == 1) return driver_.copy(to, from, slice.width, handle_of(stream));
      const Copy2D rows{{.memory_type = kUnifiedMemoryType, .device = from, .pitch = copy.from.pitch},
                        {.memory_type = kUnifiedMemoryType, .device = to, .pitch = copy.to.pitch},
                        slice.width,
                        slice.height};
      return driver_.copy_2d(&rows, handle_of(stream));
    });
  }

  Error enqueue(Caller&, Stream& stream, const Fill& fill) override {
    return by_slices(stream, fill.to, fill.to, fill.extent, [&](Address to, Address, const Extent& slice) {
      StreamHandle queue = handle_of(stream);
      const auto byte = static_cast<unsigned char>(fill.pattern);
      if (slice.height > 1) return driver_.set_2d(to, fill.to.pitch, byte, slice.width, slice.height, queue);
      if (fill.element_size == 1) return driver_.set_8(to, byte, slice.width, queue);
      if (fill.element_size == 4) return driver_.set_32(to, fill.pattern, slice.width / 4, queue);
      return driver_.set_16(to, static_cast<unsigned short>(fill.pattern), slice.width / 2, queue);
    });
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
    return unlocked(stream.device, [&] {
      return launch.cooperative ? start(driver_.launch_cooperative) : start(driver_.launch, nullptr);
    });
  }

  Error enqueue(Caller&, Stream& stream, const HostCall& call) override {
    const auto run = [](void* owned) { std::unique_ptr<HostCall>(static_cast<HostCall*>(owned))->run(); };
    auto owned = std::make_unique<HostCall>(call);
    HIPTAPE_TRY(
        unlocked(stream.device, [&] { return driver_.launch_host_function(handle_of(stream), run, owned.get()); }));
    std::ignore = owned.release();
    return Error::Success;
  }

  Error enqueue(Caller&, Stream& stream, const ValueWrite& write) override {
    return unlocked(stream.device, [&] {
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
    return unlocked(stream.device, [&] {
      if (is_wide) return driver_.wait_64(handle_of(stream), wait.at.address, value, wait.comparison);
      return driver_.wait_32(handle_of(stream), wait.at.address, static_cast<std::uint32_t>(value), wait.comparison);
    });
  }

  Error record(Event& event, Stream& stream) override {
    return unlocked(stream.device, [&] { return driver_.record_event(handle_of(event), handle_of(stream)); });
  }

  Error order_after(Stream& stream, Event& event) override {
    return unlocked(stream.device, [&] { return driver_.wait_event(handle_of(stream), handle_of(event), 0); });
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

  Error wait(Caller&, Stream& stream) override {
    return unlocked(stream.device, [this, queue = handle_of(stream), kept = stream.native] {
      return driver_.synchronize_stream(queue);
    });
  }

  Error wait(Caller&, Event& event) override {
    return unlocked(event.device, [this, marker = handle_of(event), kept = event.native] {
      return driver_.synchronize_event(marker);
    });
  }

  // The primary context's wait covers its green contexts too.
  Error wait(Caller&, int device) override { return unlocked(device, driver_.synchronize_context); }

  // A fault that the program never waited for is not its concern any more.
  void finish(Caller&, int device) override {
    if (contexts_[static_cast<std::size_t>(device)] == nullptr) return;
    unlocked(device, [&] { return driver_.synchronize_context(), Result::success; });
  }

  Error query(Stream& stream) override {
    return locked(stream.device, [&] { return driver_.query_stream(handle_of(stream)); });
  }

  Error query(Event& event) override {
    return locked(event.device, [&] { return driver_.query_event(handle_of(event)); });
  }

  Error elapsed(Event& start, Event& stop, float& milliseconds) override {
    return locked(start.device, [&] { return driver_.elapsed_time(&milliseconds, handle_of(start), handle_of(stop)); });
  }

  Error describe(Function& function, int device, FunctionAttributes& attributes) override {
    FunctionHandle twin = twin_of(function, device);
    const auto read = [&](int attribute) {
      int value = 0;
      driver_.function_attribute(&value, attribute, twin);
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
    return locked(device, [&] { return driver_.occupancy(&blocks, twin, block_size, shared_bytes); });
  }

 private:
  // Makes a driver call in the device's context, with the Runtime's lock held.
  template <class DriverCall>
  Error locked(int device, DriverCall call) {
    enter(device);
    return outcome(call());
  }

  // The same for one that may wait for the GPU, and so for a callback, which may need that lock.
  template <class DriverCall>
  Error unlocked(int device, const DriverCall& call) {
    enter(device);
    runtime_->mutex.unlock();
    Result result{};
    {
      const std::unique_ptr<std::mutex, void (*)(std::mutex*)> relock(&runtime_->mutex,
                                                                      [](std::mutex* m) { m->lock(); });
      result = call();
    }
    return outcome(result);
  }

  void enter(int device) {
    constinit static thread_local Context current = nullptr;
    Context& context = contexts_[static_cast<std::size_t>(device)];
    if (context == nullptr) {
      if (const Result result = driver_.retain_context(&context, device); result != Result::success) {
        throw Failure("cannot use NVIDIA GPU {}: {}", device, driver_.name_of(result));
      }
    }
    if (std::exchange(current, context) != context) driver_.set_context(context);
  }

  Error outcome(Result result) const {
    if (result == Result::success) return Error::Success;
    return is_fault(result) ? runtime_->fault(to_hip(result)) : to_hip(result);
  }

  // CUDA's transfers are of one or two dimensions.
  template <class SliceCall>
  Error by_slices(const Stream& stream, const Place& to, const Place& from, const Extent& extent, SliceCall call) {
    return unlocked(stream.device, [&] {
      if (to.is_contiguous(extent) && from.is_contiguous(extent))
        return call(to.address, from.address, {extent.volume()});
      Result result = Result::success;
      for (std::uint64_t z = 0; z < extent.depth && result == Result::success; ++z) {
        result = call(to.address + z * to.slice, from.address + z * from.slice, {extent.width, extent.height});
      }
      return result;
    });
  }

  FunctionHandle twin_of(Function& function, int device) {
    if (!function.native) function.native = std::make_shared<CudaFunction>();
    FunctionHandle& twin = attached<CudaFunction>(function.native).by_device[device];
    if (twin != nullptr) return twin;
    const std::uint64_t shared_limit = runtime_->gpu(device).profile.sharedMemPerBlock;
    FunctionHandle found = nullptr;
    unlocked(device, [&] { return found = twins_.function(device, *function.kernel, shared_limit), Result::success; });
    return twin = found;
  }

  // CUDA confines a stream to a number of multiprocessors, rounded up to its own steps, but not to chosen ones. The
  // mask grows by its lowest clear bits to what was granted.
  Result grant_mask(Stream& stream, GreenContext& green) {
    unsigned asked = 0;
    for (const std::uint32_t word : stream.cu_mask) asked += static_cast<unsigned>(std::popcount(word));
    const auto all = static_cast<unsigned>(runtime_->gpu(stream.device).profile.multiProcessorCount);
    if (asked == 0 || asked == all) return Result::success;
    Partition& partition = partitions_[{stream.device, asked}];
    if (partition.multiprocessors == 0) {
      if (const Result result = make_partition(stream.device, asked, partition); result != Result::success)
        return result;
    }
    green = partition.context;
    stream.cu_mask.resize(divide_up(all, 32));
    for (unsigned bit = 0; bit < all && asked < partition.multiprocessors; ++bit) {
      const std::uint32_t flag = 1U << bit % 32;
      if ((std::exchange(stream.cu_mask[bit / 32], stream.cu_mask[bit / 32] | flag) & flag) == 0) ++asked;
    }
    return Result::success;
  }

  struct Partition {
    GreenContext context = nullptr;  // Null for the whole device.
    unsigned multiprocessors = 0;
  };

  Result make_partition(int device, unsigned asked, Partition& partition) const {
    Resource whole{};
    Resource part{};
    unsigned parts = 1;
    Result result = driver_.device_resource(device, &whole, kMultiprocessorResource);
    if (result != Result::success) return result;
    if (driver_.split_multiprocessors(&part, &parts, &whole, nullptr, 0, asked) != Result::success || parts == 0) {
      partition.multiprocessors = whole.multiprocessors;  // The next step up is all of them.
      return Result::success;
    }
    ResourceDescriptor descriptor = nullptr;
    result = driver_.describe_resources(&descriptor, &part, 1);
    if (result == Result::success)
      result = driver_.create_green_context(&partition.context, descriptor, device, kGreenDefaultStream);
    if (result == Result::success) partition.multiprocessors = part.multiprocessors;
    return result;
  }

  const Driver driver_;
  Twins twins_;
  Runtime* runtime_ = nullptr;
  std::vector<Context> contexts_;
  std::map<std::pair<int, unsigned>, Partition> partitions_;  // By device and number asked for.
};

}  // namespace

std::unique_ptr<Engine> make_cuda_engine(std::vector<std::string> twins) {
  return std::make_unique<CudaEngine>(std::move(twins));
}

}  // namespace hiptape
