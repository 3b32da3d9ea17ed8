// AMDGPU target ids, such as gfx90a:sramecc+:xnack-.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace hiptape {

struct Target {
  enum class Fit { none, generic, exact };

  explicit Target(std::string_view id);

  bool is_amd() const { return processor.starts_with("gfx"); }

  // How well code built for `code` suits this device.
  Fit fit(const Target& code) const;

  // gfx90a is 9, 0, 10. All are 0 for a processor that is not AMD's.
  int major() const { return number() >> 8; }
  int minor() const { return number() >> 4 & 15; }
  int stepping() const { return number() & 15; }

  std::string processor;
  std::optional<bool> sramecc, xnack;  // Unset: either, or the processor has no such feature.

 private:
  int number() const;
};

}  // namespace hiptape
