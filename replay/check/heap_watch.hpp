// What the library that --check preloads (src/shim/heap.cpp) shares with the checker.
#pragma once

#include <atomic>

#include "device/support/bytes.hpp"

namespace hiptape {

struct HeapWatch {
  static constexpr const char* kSymbol = "hiptape_heap_watch";

  // Hears, beforehand, of host memory that is freed or unmapped and overlaps [begin, end).
  void (*listener)(void* context, Address address, std::uint64_t size) = nullptr;
  void* context = nullptr;
  std::atomic<Address> begin = UINT64_MAX, end = 0;
};

}  // namespace hiptape
