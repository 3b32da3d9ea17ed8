#pragma once

#include <memory>

#include "device/runtime/runtime.hpp"
#include "replay/link/arena.hpp"
#include "src/shim/settings.hpp"

namespace hiptape {

struct KernelTime;

// `arena` may be null in all of these. They throw Failure.
RuntimeOptions runtime_options(const Settings& settings, HipVersion version, Arena* arena);
std::vector<KernelTime> kernel_times(const Settings& settings);
std::unique_ptr<Device> make_backend(Backend backend, const Settings& settings, RuntimeOptions options, Arena* arena);

}  // namespace hiptape
