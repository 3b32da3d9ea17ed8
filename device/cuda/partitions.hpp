#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "device/cuda/driver.hpp"

namespace hiptape::cuda {

// CU masks, as green contexts. CUDA confines a stream to a number of multiprocessors, rounded up to its own steps, but
// not to chosen ones.
class Partitions {
 public:
  explicit Partitions(const Driver& driver) : driver_(driver) {}

  // The mask grows by its lowest clear bits to what was granted, out of `all`. `green` stays null for the whole GPU.
  Result grant(int ordinal, unsigned all, std::vector<std::uint32_t>& mask, GreenContext& green);

 private:
  struct Partition {
    GreenContext context = nullptr;
    unsigned multiprocessors = 0;
  };

  Result make(int ordinal, unsigned asked, Partition& partition) const;

  const Driver& driver_;
  std::mutex mutex_;
  std::map<std::pair<int, unsigned>, Partition> partitions_;  // By ordinal and number asked for.
};

}  // namespace hiptape::cuda
