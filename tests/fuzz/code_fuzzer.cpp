// The readers of offload bundles, code objects and their metadata.
#include <functional>

#include "device/code/bundle.hpp"
#include "device/code/metadata.hpp"
#include "device/support/format.hpp"

using namespace hiptape;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const Bytes image = std::as_bytes(std::span(data, size));
  const std::function<void()> readers[] = {[&] { bundle_targets(image); }, [&] { first_code_objects(image); },
                                           [&] { load_code(image, Target("gfx90a:sramecc+:xnack-")); },
                                           [&] { read_metadata(image); }};
  for (const auto& read : readers) {
    try {
      read();
    } catch (const Failure&) {
      continue;
    }
  }
  return 0;
}
