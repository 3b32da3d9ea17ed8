// The things that a HIP program makes, and the work that it asks for.
#pragma once

#include <memory>
#include <vector>

#include "device/api/abi.hpp"
#include "device/code/kernel.hpp"

namespace hiptape {

struct Advice;
struct Capture;
struct CapturedPoint;
struct Function;
struct Pool;
struct Reservation;

// State that an engine or a layer hangs on an object that it does not own.
struct Attachment {
  virtual ~Attachment() = default;
};

template <class T>
T& attached(const std::shared_ptr<Attachment>& attachment) {
  return static_cast<T&>(*attachment);
}

enum class MemoryKind : std::uint8_t { device, pinned, registered, managed };

struct Allocation {
  Address address = 0;
  std::uint64_t size = 0;
  MemoryKind kind = MemoryKind::device;
  bool is_variable = false;  // It belongs to a module.
  int device = 0;
  std::uint32_t flags = 0;
  bool syncs_memops = true;
  std::shared_ptr<Advice> advice = {};  // From hipMemAdvise and prefetches.
  std::uint64_t serial = 0;             // Counts allocations from 1.
  Address mirror = 0;                   // Where kernels see host memory, if not at `address`.
  std::uint64_t rows = 0;               // Of a pitched allocation.
  std::shared_ptr<Attachment> native = {};
  std::shared_ptr<Pool> pool = {};                // If it came from one.
  std::shared_ptr<Reservation> reservation = {};  // If it is only addresses, for the program to map.

  bool is_host_visible() const { return kind >= MemoryKind::pinned; }
};

// The fault of a kernel that has been made to fail. No work behind that kernel runs, and a wait for any brings the
// fault.
struct Doom {
  Error error = Error::Success;
  Nanoseconds due = 0;  // On the machine's monotonic clock. Until then the kernel seems to be running.

  explicit operator bool() const { return error != Error::Success; }
};

struct Stream {
  static constexpr std::uint32_t kNonBlocking = 1;

  // Whether it and the default stream wait for each other.
  bool is_blocking() const { return !is_default && (flags & kNonBlocking) == 0; }

  Handle handle = Handle::null;
  int device = 0;
  std::uint32_t flags = 0;
  int priority = 0;
  int synchronization_policy = 1;           // A hipSynchronizationPolicy. It changes only how the host waits.
  std::vector<std::uint32_t> cu_mask = {};  // Empty: every CU. Else only bits of CUs that exist, and at least one.
  bool is_default = false;
  // For ordering against the default stream.
  bool has_unseen_work = false;
  std::uint64_t default_work_seen = 0;
  Doom doom = {};
  std::shared_ptr<Attachment> native = {};
  std::shared_ptr<Capture> capture = {};  // That its work goes to.
};

struct Event {
  static constexpr std::uint32_t kBlockingSync = 1;
  static constexpr std::uint32_t kDisableTiming = 2;
  static constexpr std::uint32_t kInterprocess = 4;

  Handle handle = Handle::null;
  int device = 0;
  std::uint32_t flags = 0;
  bool recorded = false;
  Doom doom = {};
  std::shared_ptr<Attachment> native = {};
  std::shared_ptr<CapturedPoint> captured = {};  // If it was last recorded in a capture.
};

// One side of a copy, or the target of a fill.
struct Place {
  Allocation* allocation = nullptr;  // Null for pageable host memory.
  Address address = 0;
  std::uint64_t pitch = 0;  // From row to row.
  std::uint64_t slice = 0;  // From slice to slice.

  bool is_pageable() const { return allocation == nullptr; }
  bool is_on_host() const { return allocation == nullptr || allocation->is_host_visible(); }
  std::uint64_t offset() const { return address - allocation->address; }

  bool is_contiguous(const Extent& extent) const {
    return (extent.height == 1 || pitch == extent.width) &&
           (extent.depth == 1 || slice == extent.width * extent.height);
  }
};

// Calls visit(address in a, address in b, size) for each stretch of `extent` that is contiguous in both places.
template <class Visitor>
void for_each_row(const Place& a, const Place& b, const Extent& extent, Visitor visit) {
  if (a.is_contiguous(extent) && b.is_contiguous(extent)) return visit(a.address, b.address, extent.volume());
  for (std::uint64_t z = 0; z < extent.depth; ++z) {
    for (std::uint64_t y = 0; y < extent.height; ++y) {
      visit(a.address + z * a.slice + y * a.pitch, b.address + z * b.slice + y * b.pitch, extent.width);
    }
  }
}

template <class Visitor>
void for_each_row(const Place& place, const Extent& extent, Visitor visit) {
  for_each_row(place, place, extent, [&](Address row, Address, std::uint64_t size) { visit(row, size); });
}

struct Copy {
  Place to, from;
  Extent extent;
};

struct Fill {
  Place to;
  Extent extent;
  std::uint32_t pattern;       // The element, repeated to four bytes.
  std::uint32_t element_size;  // 1, 2 or 4.
};

struct Launch {
  Function* function;
  Dim3 grid, block;  // The grid counts blocks.
  std::uint64_t shared_bytes;
  KernelArguments arguments;
  bool cooperative = false;
};

// A function of the program's, to be run in stream order. It has one of the two forms.
struct HostCall {
  StreamCallback stream_callback = nullptr;
  HostFunction host_function = nullptr;
  void* user_data = nullptr;
  Handle stream = Handle::null;  // As the program named it.

  void run(Error status = Error::Success) const;
};

}  // namespace hiptape
