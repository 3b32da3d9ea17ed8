#pragma once

#include "device/runtime/runtime.hpp"

namespace hiptape {

// What a graph call has to do with a node whose kernel --skip-kernels names.
enum class SkippedNode : std::uint8_t {
  none,
  added,      // Its first four arguments are those of hipGraphAddEmptyNode.
  addressed,  // As only a kernel node can be.
};

// Throws Failure if the call gives a node a skipped kernel for another, or the reverse.
SkippedNode skipped_node_in(Runtime& model, const Call& call);

}  // namespace hiptape
