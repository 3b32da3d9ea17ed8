#pragma once

#include <functional>
#include <span>

#include "device/mock/pages.hpp"
#include "device/profile/profile.hpp"
#include "device/runtime/engine.hpp"

namespace hiptape {

// The mock's memory: how much of it is left, and the bytes in it.
class MockMemory {
 public:
  using Transfer = std::function<void()>;

  void start(std::span<const Profile> devices);

  Error allocate(Allocation& allocation, bool check_capacity);
  void release(Allocation& allocation);
  // Its room is free at once, and its bytes go when the result is called.
  std::function<void()> release_later(const Allocation& allocation);

  // Virtual memory is shared host memory, so that its mappings are views of the same bytes.
  Error create(PhysicalMemory& memory, bool check_capacity);
  void release(PhysicalMemory& memory);
  static bool map(const PhysicalMemory& memory, Address address, std::uint64_t size);

  // As the Engine's. Shared device memory takes RAM wherever it is touched.
  Error share(Allocation& allocation, SharedName& name) const;
  Error attach(Allocation& allocation, const SharedName& name);
  static Error share(PhysicalMemory& memory, int& descriptor);
  static Error attach(PhysicalMemory& memory, int descriptor);

  MemoryInfo info(int device) const;

  // Does the work now.
  static void run(const Copy& copy);
  static void run(const Fill& fill);

  // The same work for later. It keeps what it needs: a copy of a pageable source, and each allocation's contents.
  static Transfer defer(const Copy& copy);
  static Transfer defer(const Fill& fill);

 private:
  struct Budget {
    std::uint64_t total, used;
    bool host_can_touch;  // An APU, or a GPU with a large BAR.
  };

  bool is_mapped(const Allocation& allocation) const;
  Budget* budget_of(const Allocation& allocation);

  Pages pages_;
  std::vector<Budget> devices_;
  Budget pinned_{};
};

}  // namespace hiptape
