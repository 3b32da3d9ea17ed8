#pragma once

#include "replay/capture/stack_cache.hpp"
#include "replay/link/site_table.hpp"

namespace hiptape {

// Tells one thread's call sites apart.
class SiteFinder {
 public:
  // The site of the call that this thread is in.
  SiteTable::Site& find(const Call& call, SiteTable& table);

 private:
  StackCache<SiteTable::Site> known_;
};

}  // namespace hiptape
