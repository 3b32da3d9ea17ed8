#include "device/code/target.hpp"

#include <charconv>

#include "device/support/text.hpp"

namespace hiptape {
namespace {

std::string_view generic_processor(const Target& target) {
  switch (target.major()) {
    case 9:
      if (target.minor() >= 4) return "gfx9-4-generic";
      return target.processor == "gfx908" || target.processor == "gfx90a" ? "" : "gfx9-generic";
    case 10: return target.minor() == 1 ? "gfx10-1-generic" : "gfx10-3-generic";
    case 11: return "gfx11-generic";
    case 12: return "gfx12-generic";
    default: return "";
  }
}

}  // namespace

Target::Target(std::string_view id) : processor(id.substr(0, id.find(':'))) {
  for (const std::string_view feature : split(id, ':')) {
    if (feature.starts_with("sramecc")) sramecc = feature.ends_with('+');
    if (feature.starts_with("xnack")) xnack = feature.ends_with('+');
  }
}

Target::Fit Target::fit(const Target& code) const {
  if ((code.sramecc && code.sramecc != sramecc) || (code.xnack && code.xnack != xnack)) return Fit::none;
  if (code.processor == processor) return Fit::exact;
  return !code.processor.empty() && code.processor == generic_processor(*this) ? Fit::generic : Fit::none;
}

int Target::number() const {
  if (!is_amd() || processor.size() < 6 || processor.size() > 7) return 0;
  const char* end = processor.data() + processor.size();
  int major = 0;
  int rest = 0;
  std::from_chars(processor.data() + 3, end - 2, major);
  std::from_chars(end - 2, end, rest, 16);
  return major << 8 | rest;
}

}  // namespace hiptape
