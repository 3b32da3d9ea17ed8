#pragma once

#include <pthread.h>

#include <algorithm>
#include <map>

#include "device/api/call.hpp"
#include "replay/capture/stack.hpp"

namespace hiptape {

// Keeps a value for each call stack. It unwinds a stack once, and knows it again by the words that hold its return
// addresses, so a call from a known one costs a few loads.
template <class T>
class StackCache {
 public:
  // The value for the call that this thread is in. make() gives a reference to it the first time.
  T& find(const Call& call, auto make) {
    // The arguments' address stands for the stack pointer. Another thread's stack may have been unmapped.
    std::vector<Known>& candidates = known_[{address_of(call.args) ^ Word{call.api.index} << 48, pthread_self()}];
    for (const Known& known : candidates) {
      if (std::ranges::all_of(known.returns, &Return::is_in_place)) return *known.value;
    }
    T& value = make();
    std::vector<Return> returns = program_returns();
    // A signal's frame is laid out otherwise, and has to be unwound each time.
    if (std::ranges::all_of(returns, &Return::is_in_place)) candidates.push_back({std::move(returns), &value});
    return value;
  }

 private:
  struct Known {
    std::vector<Return> returns;
    T* value;
  };

  std::map<std::pair<Word, pthread_t>, std::vector<Known>> known_;
};

}  // namespace hiptape
