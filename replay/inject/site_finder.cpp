#include "replay/inject/site_finder.hpp"

#include <set>

namespace hiptape {
namespace {

constexpr int kIdBits = 48;  // Few enough to type, and enough never to collide.

// A frame counts once, or each depth of a recursion would be a site.
SiteId site_id(const Api& api, const std::vector<StackFrame>& stack) {
  std::set<Word> seen;
  Word id = hash64(api.name);
  for (const StackFrame& frame : stack) {
    const Word place = hash64(std::string_view(frame.module).substr(frame.module.rfind('/') + 1), frame.offset);
    if (seen.insert(place).second) id = hash64(bytes_of(place), id);
  }
  return id >> (64 - kIdBits) | 1;
}

}  // namespace

SiteTable::Site& SiteFinder::find(const Call& call, SiteTable& table) {
  return known_.find(call, [&]() -> SiteTable::Site& {
    const std::vector<StackFrame> stack = program_stack();
    return table.find_or_add(site_id(call.api, stack), call.api.id, stack);
  });
}

}  // namespace hiptape
