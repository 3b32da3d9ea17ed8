#pragma once

#include <optional>

#include "device/mock/kernel_time.hpp"
#include "device/mock/memory.hpp"
#include "device/mock/timeline.hpp"
#include "device/runtime/engine.hpp"

namespace hiptape {

struct MockOptions {
  // Gives the devices when the program first needs one. By then it has registered its code.
  std::function<std::vector<Profile>(const Runtime&)> devices;
  std::vector<KernelTime> kernel_times = {};  // The last that matches counts.
  // A dormant mock only hands out addresses. It stands behind a replay, which has the trace's answers.
  bool dormant = false;
  bool may_wake = false;  // Then it keeps what is put in device memory meanwhile.
  // Gives a host function to run in place of a kernel, if there is one.
  std::function<std::optional<HostCall>(const Launch&)> stand_in = {};
};

// A GPU on the host alone: it keeps real bytes for copies and sets, skips kernels, and models how long each takes.
class MockEngine final : public Engine {
 public:
  explicit MockEngine(MockOptions options) : options_(std::move(options)) {}

  // From now on it does the work. Needs the Runtime's lock.
  void wake() { options_.dormant = false; }

  std::vector<Profile> start(Runtime& runtime) override;
  void after_fork() override;

  Error allocate(Allocation& allocation) override;
  Error release(Allocation& allocation) override;
  Error memory_info(int device, MemoryInfo& info) override;
  Error place_variable(Allocation& allocation, std::string_view name, Bytes initial_value) override;
  Error release_in_order(Stream& stream, Allocation& allocation) override;

  Error create(PhysicalMemory& memory) override { return memory_.create(memory, !options_.dormant); }
  Error release(PhysicalMemory& memory) override;
  Error map(PhysicalMemory& memory, Address address, std::uint64_t size) override;
  Error unmap(PhysicalMemory& memory, Address address, std::uint64_t size) override;

  Error share(Allocation& allocation, SharedName& name) override { return memory_.share(allocation, name); }
  Error attach(Allocation& allocation, const SharedName& name) override { return memory_.attach(allocation, name); }
  Error share(Event& event, SharedName& name) override;
  Error attach(Event& event, const SharedName& name) override;
  Error share(PhysicalMemory& memory, int& descriptor) override { return MockMemory::share(memory, descriptor); }
  Error attach(PhysicalMemory& memory, int descriptor) override { return MockMemory::attach(memory, descriptor); }

  Error open(Stream& stream) override;
  Error open(Event& event) override;

  Error enqueue(Caller& caller, Stream& stream, const Copy& copy) override;
  Error enqueue(Caller& caller, Stream& stream, const Fill& fill) override;
  Error enqueue(Caller& caller, Stream& stream, const Launch& launch) override;
  Error enqueue(Caller& caller, Stream& stream, const HostCall& call) override;
  Error enqueue(Caller& caller, Stream& stream, const ValueWrite& write) override;
  Error enqueue(Caller& caller, Stream& stream, const ValueWait& wait) override;

  Error record(Event& event, Stream& stream) override;
  Error order_after(Stream& stream, Event& event) override;
  Error order_after(Stream& later, Stream& earlier) override;

  Error wait(Caller& caller, Stream& stream) override;
  Error wait(Caller& caller, Event& event) override;
  Error wait(Caller& caller, int device) override;
  Error stall(Caller& caller, Stream& stream) override { return wait(caller, stream); }
  void finish(Caller& caller, int device) override { wait(caller, device); }
  Error query(Stream& stream) override;
  Error query(Event& event) override;
  Error elapsed(Event& start, Event& stop, float& milliseconds) override;

 private:
  struct Activity {
    // The queues that may have work, so that waiting for an idle device is cheap.
    std::vector<std::shared_ptr<Timeline::Queue>> queues;
  };

  Timeline& timeline();
  const Timeline::Marker& latest_marker(const Event& event);
  const std::shared_ptr<Timeline::Queue>& busy_queue(Stream& stream);
  void drop_idle(std::vector<std::shared_ptr<Timeline::Queue>>& queues) const;
  template <class Transfer>
  Error transfer(Caller& caller, Stream& stream, const Transfer& work, bool crosses_bus);
  Nanoseconds duration_of(const Launch& launch, const Stream& stream) const;

  MockOptions options_;
  Runtime* runtime_ = nullptr;
  MockMemory memory_;
  std::optional<Timeline> timeline_;
  std::vector<Activity> activity_;  // By device.
};

}  // namespace hiptape
