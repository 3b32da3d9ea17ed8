#include "device/mock/mock_engine.hpp"

#include <bit>

#include "device/mock/shared_event.hpp"
#include "device/runtime/runtime.hpp"
#include "device/runtime/signals.hpp"

namespace hiptape {
namespace {

// The time model. Its figures are plausible, not measured; docs/mock.md describes it.
constexpr Nanoseconds kLaunchLatency = 5 * kMicrosecond;
constexpr Nanoseconds kTransferLatency = 2 * kMicrosecond;
constexpr std::uint64_t kNanosecondsPerCodeByte = 4;
constexpr std::uint64_t kSimdsPerMultiprocessor = 4;
constexpr std::uint64_t kBusGigabytesPerSecond = 25;
constexpr double kLongestLaunch = 3600.0 * kSecond;
// A real queue is finite too, and makes the host wait when it is full.
constexpr std::size_t kMaxSteps = 16384;

struct MockStream : Attachment {
  std::shared_ptr<Timeline::Queue> queue = std::make_shared<Timeline::Queue>();
  std::uint64_t multiprocessors = 0;
  Nanoseconds dormant_work = 0;  // What its kernels would have taken, for an event time that a trace lacks.
};

struct MockEvent : Attachment {
  Timeline::Marker marker;
  std::optional<SharedEvent> shared;
  Nanoseconds dormant_work = 0;
};

struct MockFunction : Attachment {
  std::optional<Nanoseconds> fixed_duration;
};

const std::shared_ptr<Timeline::Queue>& queue_of(const Stream& stream) {
  return attached<MockStream>(stream.native).queue;
}

Timeline::Marker& marker_of(const Event& event) { return attached<MockEvent>(event.native).marker; }

}  // namespace

std::vector<Profile> MockEngine::start(Runtime& runtime) {
  std::vector<Profile> devices = options_.devices(runtime);
  runtime_ = &runtime;
  memory_.start(devices);
  timeline_.emplace(runtime.mutex);
  activity_.resize(devices.size());
  return devices;
}

void MockEngine::after_fork() {
  if (timeline_) timeline_->after_fork();
}

Timeline& MockEngine::timeline() {
  timeline_->account_for_sleep();
  return *timeline_;
}

Error MockEngine::allocate(Allocation& allocation) { return memory_.allocate(allocation, !options_.dormant); }

Error MockEngine::release(Allocation& allocation) {
  memory_.release(allocation);
  return Error::Success;
}

Error MockEngine::release_in_order(Stream& stream, Allocation& allocation) {
  if (queue_of(stream)->steps.empty()) return release(allocation);
  timeline().add_step(busy_queue(stream), {.effect = memory_.release_later(allocation)});
  return Error::Success;
}

Error MockEngine::release(PhysicalMemory& memory) {
  memory_.release(memory);
  return Error::Success;
}

Error MockEngine::map(PhysicalMemory& memory, Address address, std::uint64_t size) {
  return MockMemory::map(memory, address, size) ? Error::Success : Error::OutOfMemory;
}

Error MockEngine::unmap(PhysicalMemory&, Address address, std::uint64_t size) {
  Pages::close(address, size);
  return Error::Success;
}

Error MockEngine::memory_info(int device, MemoryInfo& info) {
  info = memory_.info(device);
  return Error::Success;
}

Error MockEngine::place_variable(Allocation& allocation, std::string_view, Bytes initial_value) {
  HIPTAPE_TRY(memory_.allocate(allocation, false));
  if (initial_value.empty()) return Error::Success;
  MockMemory::run(
      Copy{{&allocation, allocation.address}, {nullptr, address_of(initial_value.data())}, {initial_value.size()}});
  return Error::Success;
}

Error MockEngine::open(Stream& stream) {
  auto native = std::make_shared<MockStream>();
  for (const std::uint32_t word : stream.cu_mask) native->multiprocessors += to_word(std::popcount(word));
  if (stream.cu_mask.empty())
    native->multiprocessors = to_word(runtime_->gpu(stream.device).profile.multiProcessorCount);
  stream.native = std::move(native);
  return Error::Success;
}

Error MockEngine::open(Event& event) {
  event.native = std::make_shared<MockEvent>();
  return Error::Success;
}

Error MockEngine::share(Event& event, SharedName& name) {
  auto& native = attached<MockEvent>(event.native);
  if (!native.shared) {
    const std::shared_ptr<SharedPages> pages = SharedPages::named(SharedEvent::kSize);
    if (!pages) return Error::OutOfMemory;
    native.shared.emplace(pages);
    if (native.marker.queue) native.shared->announce(timeline(), native.marker);
  }
  name = native.shared->name();
  return Error::Success;
}

Error MockEngine::attach(Event& event, const SharedName& name) {
  const std::shared_ptr<SharedPages> pages = SharedPages::find(name);
  if (!pages) return Error::NotFound;
  attached<MockEvent>(event.native).shared.emplace(pages);
  return pages->is_from_this_process() ? Error::InvalidContext : Error::Success;
}

// An event of several processes may have been recorded by another, or by none.
const Timeline::Marker& MockEngine::latest_marker(const Event& event) {
  auto& native = attached<MockEvent>(event.native);
  if (native.shared) native.shared->catch_up(timeline(), native.marker);
  if (!native.marker.queue) native.marker.queue = std::make_shared<Timeline::Queue>();
  return native.marker;
}

const std::shared_ptr<Timeline::Queue>& MockEngine::busy_queue(Stream& stream) {
  const std::shared_ptr<Timeline::Queue>& queue = queue_of(stream);
  if (!std::exchange(queue->listed, true)) {
    auto& queues = activity_[static_cast<std::size_t>(stream.device)].queues;
    if (queues.size() == queues.capacity()) drop_idle(queues);
    queues.push_back(queue);
  }
  return queue;
}

void MockEngine::drop_idle(std::vector<std::shared_ptr<Timeline::Queue>>& queues) const {
  std::erase_if(queues, [&](const auto& queue) {
    queue->listed = queue->end > timeline_->now() || !queue->steps.empty();
    return !queue->listed;
  });
}

template <class Transfer>
Error MockEngine::transfer(Caller& caller, Stream& stream, const Transfer& work, bool crosses_bus) {
  if (options_.dormant) {
    if (options_.may_wake && !work.to.is_on_host()) MockMemory::run(work);
    return Error::Success;
  }
  Timeline& time = timeline();
  const std::shared_ptr<Timeline::Queue> queue = busy_queue(stream);
  const std::uint64_t rate =
      crosses_bus ? kBusGigabytesPerSecond : to_word(runtime_->gpu(stream.device).profile.memoryBandwidth);
  time.occupy(*queue, kTransferLatency + static_cast<Nanoseconds>(work.extent.volume() / rate));
  // Only the host could tell that work was done early, and a copy to pageable memory is waited for anyway.
  if (queue->steps.empty() && (work.to.is_pageable() || !work.to.is_on_host())) {
    MockMemory::run(work);
    return Error::Success;
  }
  time.add_step(queue, {.effect = MockMemory::defer(work)});
  if (queue->steps.size() > kMaxSteps)
    time.wait(caller.lock, {queue, queue->steps_done + 1, queue->steps.front().time});
  return Error::Success;
}

Error MockEngine::enqueue(Caller& caller, Stream& stream, const Copy& copy) {
  return transfer(caller, stream, copy, copy.to.is_on_host() || copy.from.is_on_host());
}

Error MockEngine::enqueue(Caller& caller, Stream& stream, const Fill& fill) {
  return transfer(caller, stream, fill, fill.to.is_on_host());
}

// Every wave runs through the kernel's code once, and a multiprocessor runs four waves at a time.
Nanoseconds MockEngine::duration_of(const Launch& launch, const Stream& stream) const {
  Function& function = *launch.function;
  if (!function.native) {
    auto native = std::make_shared<MockFunction>();
    for (const KernelTime& rule : options_.kernel_times) {
      if (rule.kernels.matches(function.name)) native->fixed_duration = rule.duration;
    }
    function.native = std::move(native);
  }
  if (const auto fixed = attached<MockFunction>(function.native).fixed_duration) return *fixed;
  const Kernel& kernel = *function.kernel;
  const std::uint32_t threads = launch.block.x * launch.block.y * launch.block.z;
  const std::uint32_t waves_per_block = (threads + kernel.wave_size - 1) >> std::countr_zero(kernel.wave_size);
  const double waves = static_cast<double>(launch.grid.x) * launch.grid.y * launch.grid.z * waves_per_block;
  const auto at_once =
      static_cast<double>(attached<MockStream>(stream.native).multiprocessors * kSimdsPerMultiprocessor);
  const auto pass = static_cast<double>(kernel.code_size * kNanosecondsPerCodeByte);
  return kLaunchLatency + static_cast<Nanoseconds>(std::min(std::max(waves / at_once, 1.0) * pass, kLongestLaunch));
}

Error MockEngine::enqueue(Caller&, Stream& stream, const Launch& launch) {
  if (options_.dormant) {
    attached<MockStream>(stream.native).dormant_work += duration_of(launch, stream);
    return Error::Success;
  }
  timeline().occupy(*busy_queue(stream), duration_of(launch, stream));
  if (const auto call = options_.stand_in ? options_.stand_in(launch) : std::nullopt) {
    timeline().add_step(busy_queue(stream), {.host_call = call});
  }
  runtime_->count_skipped_kernel();
  return Error::Success;
}

Error MockEngine::enqueue(Caller&, Stream& stream, const HostCall& call) {
  if (!options_.dormant) timeline().add_step(busy_queue(stream), {.host_call = call});
  return Error::Success;
}

// It is always a step, since a wait on another stream can tell when it happens.
Error MockEngine::enqueue(Caller&, Stream& stream, const ValueWrite& write) {
  if (options_.dormant) return Error::Success;
  const Copy copy{write.to, {nullptr, address_of(&write.value)}, {write.size}};
  timeline().add_step(busy_queue(stream), {.effect = MockMemory::defer(copy)});
  return Error::Success;
}

Error MockEngine::enqueue(Caller&, Stream& stream, const ValueWait& wait) {
  if (options_.dormant) return Error::Success;
  const auto found = std::make_shared<Word>();
  const auto read = MockMemory::defer(Copy{{nullptr, address_of(found.get())}, wait.at, {wait.size}});
  timeline().add_step(busy_queue(stream), {.gate = [=] { return read(), wait.is_met_by(*found); }});
  return Error::Success;
}

Error MockEngine::record(Event& event, Stream& stream) {
  marker_of(event) = timeline().mark(queue_of(stream));
  if (auto& shared = attached<MockEvent>(event.native).shared) shared->announce(timeline(), marker_of(event));
  attached<MockEvent>(event.native).dormant_work = attached<MockStream>(stream.native).dormant_work;
  return Error::Success;
}

Error MockEngine::order_after(Stream& stream, Event& event) {
  timeline().order_after(busy_queue(stream), latest_marker(event));
  return Error::Success;
}

Error MockEngine::order_after(Stream& later, Stream& earlier) {
  Timeline& time = timeline();
  time.order_after(busy_queue(later), time.mark(queue_of(earlier)));
  return Error::Success;
}

Error MockEngine::wait(Caller& caller, Stream& stream) {
  Timeline& time = timeline();
  time.wait(caller.lock, time.mark(queue_of(stream)));
  return Error::Success;
}

Error MockEngine::wait(Caller& caller, Event& event) {
  timeline().wait(caller.lock, Timeline::Marker(latest_marker(event)));
  return Error::Success;
}

Error MockEngine::wait(Caller& caller, int device) {
  auto& queues = activity_[static_cast<std::size_t>(device)].queues;
  if (queues.empty()) return Error::Success;
  Timeline& time = timeline();
  std::vector<Timeline::Marker> markers;
  markers.reserve(queues.size());
  for (const auto& queue : queues) markers.push_back(time.mark(queue));
  for (const Timeline::Marker& marker : markers) time.wait(caller.lock, marker);
  drop_idle(queues);
  return Error::Success;
}

Error MockEngine::query(Stream& stream) {
  Timeline& time = timeline();
  return time.poll(time.mark(queue_of(stream))) ? Error::Success : Error::NotReady;
}

Error MockEngine::query(Event& event) {
  return timeline().poll(latest_marker(event)) ? Error::Success : Error::NotReady;
}

Error MockEngine::elapsed(Event& start, Event& stop, float& milliseconds) {
  const auto time_of = [](const Event& event) {
    return marker_of(event).time + attached<MockEvent>(event.native).dormant_work;
  };
  milliseconds = static_cast<float>(static_cast<double>(time_of(stop) - time_of(start)) / kMillisecond);
  return Error::Success;
}

}  // namespace hiptape
