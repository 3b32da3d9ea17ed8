#include "replay/format/ignore.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "device/support/format.hpp"
#include "device/support/quantity.hpp"
#include "device/support/text.hpp"

namespace hiptape {
namespace {

const Param& find_param(const Api& api, std::string_view name) {
  std::vector<std::string> names;
  for (const Param& param : api.params) {
    if (equal_ignoring_case(param.name, name)) return param;
    names.emplace_back(param.name);
  }
  throw Failure("{} has no parameter '{}'; it has {}", api.name, name, names.empty() ? "none" : join(names, ", "));
}

// Takes ":KEY=VALUE" off the end of `selectors`. A kernel's pattern comes first, since it may hold colons itself.
std::optional<std::string_view> take_last(std::string_view& selectors, std::string_view key) {
  const std::size_t colon = selectors.rfind(':');
  if (colon == std::string_view::npos || !selectors.substr(colon + 1).starts_with(key)) return std::nullopt;
  return std::exchange(selectors, selectors.substr(0, colon)).substr(colon + 1 + key.size());
}

}  // namespace

IgnoreRules::IgnoreRules(std::span<const std::string> rules) {
  for (const std::string& rule : rules) {
    try {
      add(trim(rule));
    } catch (const Failure& failure) {
      throw Failure("--ignore {}: {}", rule, failure.what());
    }
  }
}

void IgnoreRules::add(std::string_view rule) {
  const std::string_view kind = rule.substr(0, rule.find(':'));
  const std::string_view selectors = rule.substr(kind.size());
  std::vector<std::string_view> known = {"kernel-args", "launch-shape"};
  if (equal_ignoring_case(kind, known[0])) return arguments_.push_back(parse_selectors(selectors, true));
  if (equal_ignoring_case(kind, known[1])) return shapes_.push_back(parse_selectors(selectors, false));
  for (const auto& [name, flag] : {std::pair<std::string_view, bool*>{"uploads", &uploads_},
                                   {"concurrent-writes", &concurrent_writes_},
                                   {"missing-calls", &missing_calls_},
                                   {"kernel-code", &kernel_code_}}) {
    known.push_back(name);
    if (!equal_ignoring_case(kind, name)) continue;
    if (!selectors.empty()) throw Failure("{} takes nothing after it", name);
    *flag = true;
    return;
  }
  for (const Api& api : all_apis()) {
    known.push_back(api.name);
    if (!equal_ignoring_case(kind, api.name)) continue;
    if (selectors.empty()) throw Failure("name a parameter too, as in hipStreamCreateWithFlags:flags");
    return parameters_.push_back(&find_param(api, selectors.substr(1)));
  }
  throw Failure("'{}' is neither a kind of difference nor a call{}", kind, suggestion(kind, known));
}

IgnoreRules::KernelRule IgnoreRules::parse_selectors(std::string_view selectors, bool takes_argument) {
  KernelRule rule;
  for (bool took = takes_argument; took;) {
    const auto bytes = take_last(selectors, "bytes=");
    const auto argument = take_last(selectors, "arg=");
    if (argument) rule.argument = parse_size(*argument);
    if (bytes) {
      const std::size_t dash = bytes->find('-');
      rule.bytes = {parse_size(bytes->substr(0, dash)), parse_size(bytes->substr(dash + 1))};
      if (rule.bytes.first > rule.bytes.last) throw Failure("bytes={} runs backwards", *bytes);
    }
    took = bytes || argument;
  }
  constexpr std::string_view kKernel = ":kernel=";
  if (selectors.starts_with(kKernel) && selectors.find('=', kKernel.size()) == std::string_view::npos) {
    rule.kernels.emplace(selectors.substr(kKernel.size()));
  } else if (!selectors.empty()) {
    throw Failure("expected [:kernel=REGEX]{}, not '{}'", takes_argument ? "[:arg=N][:bytes=FIRST-LAST]" : "",
                  selectors);
  }
  return rule;
}

bool IgnoreRules::parameter(const Param& param) const { return std::ranges::count(parameters_, &param) > 0; }

bool IgnoreRules::launch_shape(const Kernel& kernel) const {
  return std::ranges::any_of(shapes_, [&](const KernelRule& rule) { return rule.covers(kernel); });
}

std::vector<IgnoreRules::ByteRange> IgnoreRules::argument_bytes(const Kernel& kernel, std::size_t argument) const {
  std::vector<ByteRange> ranges;
  for (const KernelRule& rule : arguments_) {
    if (rule.argument.value_or(argument) == argument && rule.covers(kernel)) ranges.push_back(rule.bytes);
  }
  return ranges;
}

std::string IgnoreRules::rule_for(const Kernel& kernel, std::size_t argument, ByteRange bytes) {
  std::string pattern = kernel.name;
  // A dot matches whatever else the name holds, and means nothing to a shell.
  std::ranges::replace_if(
      pattern, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; }, '.');
  return formatted("'kernel-args:kernel=^{}$:arg={}:bytes={}-{}'", pattern, argument, bytes.first, bytes.last);
}

}  // namespace hiptape
