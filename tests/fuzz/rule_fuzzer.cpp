// The parsers of --inject, --ignore, --kernel-time and --set.
#include <functional>

#include "device/mock/kernel_time.hpp"
#include "device/profile/catalogue.hpp"
#include "replay/format/ignore.hpp"
#include "replay/format/inject_rule.hpp"

using namespace hiptape;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const Profile device = common_profile();
  const std::string rule(data, data + size);
  const std::function<void()> parsers[] = {[&] { InjectRule::parse(rule); },
                                           [&] {
                                             IgnoreRules({&rule, 1}).uploads();
                                           },
                                           [&] { KernelTime::parse(rule).kernels.matches("_Z4gemmPfi"); },
                                           [&] { Profile(device).set(rule); }};
  for (const auto& parse : parsers) {
    try {
      parse();
    } catch (const Failure&) {
      continue;
    }
  }
  return 0;
}
