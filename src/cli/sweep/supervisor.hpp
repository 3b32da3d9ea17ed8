#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "device/support/bytes.hpp"

namespace hiptape::cli {

// For the child of a fork: runs hiptape with `arguments`, and ends with its status as a shell gives it. Before that it
// kills whatever is left of the run, daemons included. It does so early if `limit` passes, or the sweep ends.
[[noreturn]] void supervise(const std::vector<std::string>& arguments, int sweep, Nanoseconds limit,
                            std::atomic<bool>& timed_out);

}  // namespace hiptape::cli
