// A rule of --inject: CALLS:EFFECT[:SELECTOR...]. docs/faults.md describes the language.
#pragma once

#include <bitset>
#include <optional>

#include "device/api/api.hpp"
#include "device/support/pattern.hpp"

namespace hiptape {

// Names a call stack and the API at its top, alike in every run of one build.
using SiteId = Word;

// FIRST[..LAST][+[STEP]], as in strace.
struct NumberSet {
  std::uint64_t first = 0, last = UINT64_MAX, step = 1;

  bool spans(std::uint64_t number) const { return number >= first && number <= last; }
  bool contains(std::uint64_t number) const { return spans(number) && (step == 1 || (number - first) % step == 0); }
};

struct InjectRule {
  enum class Effect : std::uint8_t { delay, error, fault, flip };

  static constexpr std::size_t kMaxLength = kKiB;
  static constexpr std::uint64_t kMaxFlips = 64 * kKiB;

  static InjectRule parse(std::string_view text);  // Throws Failure.

  bool names_site() const { return site || from_site; }

  std::bitset<kApiCount> apis;  // By Api::index.

  Effect effect = Effect::delay;
  Error error = Error::Success;  // What the call returns, or what the fault comes as.
  Nanoseconds delay = 0;         // Of the call, or of the fault.
  std::uint64_t flips = 0;

  // Which calls are counted,
  std::optional<KernelPattern> kernel;
  std::optional<NumberSet> device, size;
  std::optional<SiteId> site, from_site;
  // and which of those are hit.
  NumberSet when;
  std::optional<double> percent;
  Word seed = 0;
};

}  // namespace hiptape
