#pragma once

#include <map>

#include "replay/capture/stack_cache.hpp"

namespace hiptape {

// A call stack of the program's, and the HIP call at its tip.
struct Site {
  std::size_t number;  // In order of first use.
  const Api* api;
  std::vector<StackFrame> stack;
};

// Keeps each site once, and for good, so that its address can stand for it.
class Sites {
 public:
  const Site& here(const Call& call);
  const Site& here(const Api& api);  // Outside a call. It is slower.

 private:
  std::map<std::pair<const Api*, std::vector<Address>>, Site> sites_;
  StackCache<const Site> known_;
};

}  // namespace hiptape
