#include "replay/format/inject_rule.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "device/support/format.hpp"
#include "device/support/quantity.hpp"
#include "device/support/text.hpp"

namespace hiptape {
namespace {

using Effect = InjectRule::Effect;

constexpr Nanoseconds kHangUntilReset = 10 * kSecond;
constexpr Nanoseconds kLongestDelay = kSecond * 60 * 60 * 24;

constexpr std::string_view kKeys[] = {"error", "fault", "delay", "flip", "kernel",  "device",
                                      "size",  "site",  "from",  "when", "percent", "seed"};

constexpr Enumerator named(Error error, std::string_view name) { return {static_cast<int>(error), name}; }

constexpr Enumerator kFaults[] = {named(Error::IllegalAddress, "illegal-address"), named(Error::LaunchFailure, "trap"),
                                  named(Error::ECCNotCorrectable, "ecc"), named(Error::LaunchTimeOut, "hang")};
constexpr Enumerator kOlderErrorNames[] = {named(Error::OutOfMemory, "hipErrorMemoryAllocation"),
                                           named(Error::NotInitialized, "hipErrorInitializationError"),
                                           named(Error::MapFailed, "hipErrorMapBufferObjectFailed"),
                                           named(Error::InvalidHandle, "hipErrorInvalidResourceHandle")};

// Every way to name a call.
std::vector<std::pair<std::string_view, const Api*>> spellings() {
  std::vector<std::pair<std::string_view, const Api*>> all{
#define HIPTAPE_ALIAS_ROW(name, symbol, node) {#symbol, &api_at(ApiIndex::name)},
#define HIPTAPE_SPT_ROW(spt_node, id, name, ...) {#name "_spt", &api_at(ApiIndex::name)},
#include "device/api/table.inc"
  };
  for (const Api& api : all_apis()) {
    all.emplace_back(api.name, &api);
    // HIP's header renames these.
    if (api.name.ends_with("R0600")) all.emplace_back(api.name.substr(0, api.name.rfind('R')), &api);
  }
  return all;
}

bool can_suffer(const Api& api, Effect effect) {
  if (api.returns != Returns::status || api.is(trait::Local)) return false;
  const bool runs_graph = api.name == "hipGraphLaunch";
  if (effect == Effect::fault) return api.family == Family::launch || runs_graph;
  return effect != Effect::flip || api.family == Family::copy || runs_graph;
}

void add_calls(InjectRule& rule, const std::string& word) {
  const auto is_group = [&](const Api& api) {
    if (equal_ignoring_case(word, name_of(api.family))) return true;
    if (equal_ignoring_case(word, "all")) return api.family != Family::error;
    // A graph's kernels are launched too.
    return equal_ignoring_case(word, "launch") && rule.effect == Effect::fault && can_suffer(api, rule.effect);
  };
  std::vector<std::string_view> known{"all"};
  bool is_known = false;
  std::bitset<kApiCount> added;
  for (const auto& [name, api] : spellings()) {
    known.insert(known.end(), {name, name_of(api->family)});
    if (!is_group(*api) && fnmatch(word.c_str(), std::string(name).c_str(), FNM_CASEFOLD) != 0) continue;
    is_known = true;
    if (can_suffer(*api, rule.effect)) added.set(api->index);
  }
  if (!is_known) throw Failure("'{}' is no HIP call or family of calls{}", word, suggestion(word, known));
  rule.apis |= added;
  if (added.any()) return;
  if (rule.effect == Effect::fault) throw Failure("fault= is for launches, and {} launches no kernel", word);
  if (rule.effect == Effect::flip) throw Failure("flip= is for copies, and {} downloads nothing", word);
  throw Failure("nothing can be injected into {}: it is the compiler's, or returns no hipError_t", word);
}

template <class Number, class... Base>
Number parse_number(std::string_view text, Base... base) {
  text = trim(text);
  Number number{};
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), number, base...);
  if (error != std::errc() || rest != text.end()) throw Failure("'{}' is not a number that fits here", text);
  return number;
}

std::uint64_t parse_count(std::string_view text) { return parse_number<std::uint64_t>(text); }

NumberSet parse_set(std::string_view text, std::uint64_t (*parse)(std::string_view)) {
  const std::size_t plus = text.find('+');
  const std::string_view range = text.substr(0, plus);
  const std::size_t dots = range.find("..");
  NumberSet set{parse(range.substr(0, dots))};
  if (dots != std::string_view::npos) {
    set.last = parse(range.substr(dots + 2));
  } else if (plus == std::string_view::npos) {
    set.last = set.first;
  }
  if (plus != std::string_view::npos && plus + 1 < text.size()) set.step = parse(text.substr(plus + 1));
  if (set.last < set.first || set.step == 0) throw Failure("'{}' holds no number", text);
  return set;
}

Error parse_error(std::string_view text) {
  std::vector<std::string_view> known;
  for (const auto names : {std::span(kErrorNames).subspan(1), std::span<const Enumerator>(kOlderErrorNames)}) {
    for (const auto& [code, name] : names) {
      if (equal_ignoring_case(text, name) || equal_ignoring_case(formatted("hipError{}", text), name) ||
          text == std::to_string(code)) {
        return static_cast<Error>(code);
      }
      known.push_back(name);
    }
  }
  const bool has_prefix = equal_ignoring_case(text.substr(0, 3), "hip") || text.starts_with("cuda");
  throw Failure("'{}' is no HIP error{}", text,
                suggestion(formatted("{}{}", has_prefix ? "" : "hipError", text), known));
}

Error parse_fault(std::string_view text) {
  std::vector<std::string_view> known;
  for (const auto& [code, name] : kFaults) {
    if (equal_ignoring_case(text, name)) return static_cast<Error>(code);
    known.push_back(name);
  }
  throw Failure("'{}' is none of the faults illegal-address, trap, ecc and hang{}", text, suggestion(text, known));
}

class Options {
 public:
  // A colon that no KEY= follows is part of a kernel's name.
  explicit Options(std::span<const std::string_view> pieces) {
    std::string* kernel = nullptr;
    for (const std::string_view piece : pieces) {
      const std::size_t equals = piece.find('=');
      if (kernel != nullptr && equals == std::string_view::npos) {
        *kernel += formatted(":{}", piece);
        continue;
      }
      const std::string_view typed = trim(piece.substr(0, equals));
      const auto* key = std::ranges::find_if(kKeys, [&](auto known) { return equal_ignoring_case(typed, known); });
      if (key == std::end(kKeys)) throw Failure("'{}' is no effect or selector{}", typed, suggestion(typed, kKeys));
      const std::string_view value = equals == std::string_view::npos ? "" : trim(piece.substr(equals + 1));
      if (value.empty() && *key != "kernel") throw Failure("{0} needs a value, as in {0}=VALUE", *key);
      const auto [entry, is_new] = values_.emplace(*key, value);
      if (!is_new) throw Failure("{}= is given twice", *key);
      kernel = *key == "kernel" ? &entry->second : nullptr;
    }
  }

  const std::string* find(std::string_view key) const {
    const auto found = values_.find(key);
    return found == values_.end() ? nullptr : &found->second;
  }

 private:
  std::map<std::string_view, std::string> values_;
};

void read_effect(InjectRule& rule, const Options& options) {
  const std::string* error = options.find("error");
  const std::string* fault = options.find("fault");
  const std::string* flip = options.find("flip");
  const std::string* delay = options.find("delay");
  if (std::ranges::count(std::array{error, fault, flip}, nullptr) < 2 || (flip != nullptr && delay != nullptr)) {
    throw Failure("it has two effects; give each a rule of its own");
  }
  if (error != nullptr) {
    rule.effect = Effect::error;
    rule.error = parse_error(*error);
  } else if (fault != nullptr) {
    rule.effect = Effect::fault;
    rule.error = parse_fault(*fault);
    if (rule.error == Error::LaunchTimeOut) rule.delay = kHangUntilReset;
  } else if (flip != nullptr) {
    rule.effect = Effect::flip;
    rule.flips = parse_count(*flip);
    if (rule.flips == 0 || rule.flips > InjectRule::kMaxFlips) {
      throw Failure("flip= must be from 1 to {}", InjectRule::kMaxFlips);
    }
  } else if (delay == nullptr) {
    throw Failure("it has no effect; add :error=, :fault=, :delay= or :flip=");
  }
  if (delay != nullptr) rule.delay = parse_duration(*delay);
  if (rule.delay > kLongestDelay) throw Failure("delay= must be at most a day");
}

void read_selectors(InjectRule& rule, const Options& options) {
  if (const std::string* text = options.find("kernel")) {
    if (text->empty()) throw Failure("kernel needs a value, as in kernel=REGEX");
    rule.kernel.emplace(*text);
  }
  if (const std::string* text = options.find("device")) rule.device = parse_set(*text, parse_count);
  if (const std::string* text = options.find("size")) rule.size = parse_set(*text, parse_size);
  if (const std::string* text = options.find("site")) rule.site = parse_number<SiteId>(*text, 16);
  if (const std::string* text = options.find("from")) rule.from_site = parse_number<SiteId>(*text, 16);
  if (const std::string* text = options.find("seed")) rule.seed = parse_count(*text);
  if (const std::string* text = options.find("when")) {
    rule.when = parse_set(*text, parse_count);
    if (rule.when.first == 0) throw Failure("when= counts from 1");
  }
  if (const std::string* text = options.find("percent")) {
    const double percent = parse_number<double>(text->substr(0, text->size() - (text->ends_with('%') ? 1 : 0)));
    if (std::isnan(percent) || percent < 0 || percent > 100) throw Failure("percent= must be from 0 to 100");
    rule.percent = percent;
  }
}

}  // namespace

InjectRule InjectRule::parse(std::string_view text) {
  if (text.size() > kMaxLength) throw Failure("it is longer than the limit of {} characters", kMaxLength);
  const std::vector<std::string_view> pieces = split(trim(text), ':');
  if (pieces.empty() || trim(pieces.front()).empty() || pieces.front().find('=') != std::string_view::npos) {
    throw Failure("it must start with a call, as in hipMalloc:error=hipErrorOutOfMemory");
  }
  const Options options{std::span(pieces).subspan(1)};
  InjectRule rule;
  read_effect(rule, options);
  for (const std::string_view word : split(pieces.front(), ',')) add_calls(rule, std::string(trim(word)));
  read_selectors(rule, options);
  return rule;
}

}  // namespace hiptape
