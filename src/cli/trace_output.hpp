#pragma once

#include <string>

#include "device/support/file.hpp"

namespace hiptape::cli {

// Where a recording goes. An earlier trace of that name stays as it is until the new one is whole.
class TraceOutput {
 public:
  explicit TraceOutput(const std::string& path);

  File open() const;  // Throws Failure.

  // The recording is whole. If the program failed, the earlier trace may be the better one, and is kept beside it.
  void keep(bool program_failed) const;
  // It is not. What there is stays, if it holds anything.
  void abandon(bool holds_calls) const;

 private:
  std::string path_;
  std::string draft_;  // The same, if there is no earlier trace.
  bool is_special_;    // A pipe or a device.
};

}  // namespace hiptape::cli
