// Clang's offload bundles, plain and compressed. Everything here throws Failure on a malformed image.
#pragma once

#include <memory>
#include <vector>

#include "device/code/code_object.hpp"
#include "device/code/target.hpp"

namespace hiptape {

inline constexpr std::uint64_t kMaxImageSize = 4 * kGiB;

// HIP passes images without a length. Their own headers say where they end.
inline Bytes image_at(const std::byte* start) { return {start, kMaxImageSize}; }

// The targets that a bundle holds code for. Only its directory is read.
std::vector<Target> bundle_targets(Bytes image);

// The first code object of each uncompressed bundle in a .hip_fatbin section. Malformed bundles are passed over.
std::vector<Bytes> first_code_objects(Bytes section);

// The code that suits `device` best, from a bundle or a bare code object; null if none does. A device that is not
// AMD's takes any, since only the metadata is used there.
std::unique_ptr<CodeObject> load_code(Bytes image, const Target& device);

}  // namespace hiptape
