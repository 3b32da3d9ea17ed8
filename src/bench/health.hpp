// Checked HIP calls, and what follows from a failure.
#pragma once

#include <hip/hip_runtime_api.h>

#include <memory>
#include <source_location>
#include <stdexcept>
#include <string_view>
#include <type_traits>

namespace hiptape::bench {

/// Throws std::runtime_error, naming the call, the error and the place, unless `result` is hipSuccess.
void check(hipError_t result, std::string_view call, std::source_location where = std::source_location::current());

#define HIP_CHECK(call) ::hiptape::bench::check(call, #call)

/// Writes a line to stderr.
void complain(std::string_view message);

/// Whether anything has failed in this run, and whether the device is still worth talking to.
class Health {
 public:
  /// Runs `work`, and says whether it got to its end. If not, the reason has been reported under `subject`.
  template <typename Work>
  bool attempt(std::string_view subject, Work work) {
    try {
      work();
      return true;
    } catch (const std::bad_alloc&) {
      fail(subject, "out of host memory");
    } catch (const std::exception& error) {
      fail(subject, error.what());
    }
    return false;
  }

  bool failed() const { return failed_; }
  bool device_lost() const { return device_lost_; }

 private:
  void fail(std::string_view subject, std::string_view reason);

  bool failed_ = false;
  bool device_lost_ = false;
};

/// Gives a resource back, with the result checked. A lost device is left alone.
struct Release {
  Health* health;

  void operator()(void* memory) const;
  void operator()(hipStream_t stream) const;
  void operator()(hipEvent_t event) const;
};

template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

}  // namespace hiptape::bench
