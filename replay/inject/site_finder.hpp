#pragma once

#include <unordered_map>

#include "device/api/call.hpp"
#include "replay/link/site_table.hpp"

namespace hiptape {

// Tells one thread's call sites apart. It unwinds a stack once, and knows it again by the words that hold its return
// addresses, so a call from a known site costs a few loads.
class SiteFinder {
 public:
  // The site of the call that this thread is in.
  SiteTable::Site& find(const Call& call, SiteTable& table);

 private:
  struct Return {
    Address slot, address;
  };

  struct KnownStack {
    std::vector<Return> returns;  // Innermost first.
    SiteTable::Site* site;
  };

  static std::vector<Return> unwind();

  std::unordered_map<Word, std::vector<KnownStack>> known_;  // By API and stack pointer.
};

}  // namespace hiptape
