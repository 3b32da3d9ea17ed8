#include "replay/inject/site_finder.hpp"

#include <unwind.h>

#include <algorithm>
#include <set>

#include "replay/capture/stack.hpp"

namespace hiptape {
namespace {

constexpr std::size_t kMaxReturns = 64;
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

// It reads other functions' frames.
[[gnu::no_sanitize_address]] Address stack_word(Address slot) { return *pointer_to<const volatile Address>(slot); }

}  // namespace

// On x86-64 a return address lies just below the frame address of the function that returns to it.
[[gnu::noinline]] std::vector<SiteFinder::Return> SiteFinder::unwind() {
  std::vector<Return> returns;
  _Unwind_Backtrace(
      [](_Unwind_Context* context, void* list) {
        auto& found = *static_cast<std::vector<Return>*>(list);
        const Return step{_Unwind_GetCFA(context) - sizeof(Address), _Unwind_GetIP(context)};
        if (step.address != 0) found.push_back(step);
        return found.size() < kMaxReturns ? _URC_NO_REASON : _URC_END_OF_STACK;
      },
      &returns);
  return returns;
}

[[gnu::noinline]] SiteTable::Site& SiteFinder::find(const Call& call, SiteTable& table) {
  const Api& api = call.api;
  const Address here = address_of(call.args);  // In the frame of the export.
  const auto is_in_place = [](const Return& step) { return stack_word(step.slot) == step.address; };
  std::vector<KnownStack>& candidates = known_[here ^ Word{api.index} << kIdBits];
  for (const KnownStack& known : candidates) {
    if (std::ranges::all_of(known.returns, is_in_place)) return *known.site;
  }

  const std::vector<StackFrame> stack = program_stack();
  SiteTable::Site& site = table.find_or_add(site_id(api, stack), api.id, stack);
  std::vector<Return> returns = unwind();
  std::erase_if(returns, [&](const Return& step) { return step.slot < here; });
  // A signal's frame is laid out otherwise, and has to be unwound each time.
  if (std::ranges::all_of(returns, is_in_place)) candidates.push_back({std::move(returns), &site});
  return site;
}

}  // namespace hiptape
