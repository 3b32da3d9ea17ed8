#include "src/bench/health.hpp"

#include <fmt/format.h>

#include <cstdio>

namespace hiptape::bench {

void check(hipError_t result, std::string_view call, std::source_location where) {
  if (result == hipSuccess) return;
  const std::string_view path = where.file_name();
  throw std::runtime_error(fmt::format("{} failed with {} ({}:{})", call.substr(0, call.find('(')),
                                       hipGetErrorName(result), path.substr(path.rfind('/') + 1), where.line()));
}

void complain(std::string_view message) { std::fputs(fmt::format("hiptape-bench: {}\n", message).c_str(), stderr); }

void Health::fail(std::string_view subject, std::string_view reason) {
  failed_ = true;
  complain(fmt::format("{}: {}", subject, reason));
  if (device_lost_) return;
  // No list of fatal errors stays right, so the device itself is asked.
  if (const hipError_t answer = hipDeviceSynchronize(); answer != hipSuccess) {
    device_lost_ = true;
    complain(fmt::format("stopping: the device answers {}", hipGetErrorName(answer)));
  }
}

void Release::operator()(void* memory) const {
  if (!health->device_lost()) health->attempt("cleaning up", [=] { HIP_CHECK(hipFree(memory)); });
}

void Release::operator()(hipStream_t stream) const {
  if (!health->device_lost()) health->attempt("cleaning up", [=] { HIP_CHECK(hipStreamDestroy(stream)); });
}

void Release::operator()(hipEvent_t event) const {
  if (!health->device_lost()) health->attempt("cleaning up", [=] { HIP_CHECK(hipEventDestroy(event)); });
}

}  // namespace hiptape::bench
