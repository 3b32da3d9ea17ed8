#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "device/api/abi.hpp"
#include "device/code/target.hpp"

namespace hiptape {

// Everything that describes a device. Each member is a property that can be read and set by name, as text.
struct Profile : DeviceProperties {
  std::int32_t wallClockRate;    // kHz.
  std::int32_t numberOfXccs;     // Dies.
  std::int32_t memoryBandwidth;  // GB/s. It times the mock's copies and sets.

  Target target() const { return Target(gcnArchName); }

  // Sets memoryBandwidth from the memory clock and bus, for a real device.
  void estimate_bandwidth();

  // Names may be in any case. The properties that follow from this one are set too. Throws Failure.
  void set(std::string_view property, std::string_view value);
  void set(std::string_view assignment);  // PROPERTY=VALUE.

  // PROPERTY=VALUE for every property, and the way back.
  std::vector<std::string> assignments() const;
  static Profile from_assignments(std::span<const std::string> assignments);
};

// Whether the property's value is text, as against numbers.
bool is_text_property(std::string_view property);

}  // namespace hiptape
