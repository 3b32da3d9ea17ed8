#pragma once

#include <array>
#include <atomic>
#include <string>

#include "device/api/call.hpp"

namespace hiptape {

// Calls `function` with the call's arguments, and keeps its result.
void forward_to(void* function, Call& call);

// One of ROCm's own libraries, loaded beside its stand-in. It is never unloaded.
class RealLibrary {
 public:
  // `request` is kRealHip or kRealSmi. An empty path means the one that the program would have loaded.
  RealLibrary(std::string_view request, const std::string& path);

  bool is_loaded() const { return handle_ != nullptr; }
  const std::string& load_error() const { return load_error_; }
  void* symbol(const char* name) const;

  // Makes the very call that the program made. Throws Failure if the library lacks it.
  void forward(Call& call);

 private:
  void* handle_;
  std::string load_error_;
  std::array<std::array<std::atomic<void*>, 2>, kApiCount> functions_{};  // By API, then by whether it is _spt.
};

}  // namespace hiptape
