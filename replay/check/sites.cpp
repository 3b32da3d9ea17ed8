#include "replay/check/sites.hpp"

#include "replay/capture/stack.hpp"

namespace hiptape {

const Site& Sites::here(const Call& call) {
  return known_.find(call, [&]() -> const Site& { return here(call.api); });
}

const Site& Sites::here(const Api& api) {
  const auto [entry, is_new] = sites_.try_emplace({&api, return_addresses()});
  // The frames are named now, since a library may be gone by the time that they are reported.
  if (is_new) entry->second = {sites_.size(), &api, frames_of(entry->first.second)};
  return entry->second;
}

}  // namespace hiptape
