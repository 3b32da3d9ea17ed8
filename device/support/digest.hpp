// XXH3, whose values are part of the trace format.
#pragma once

#include "device/support/bytes.hpp"

namespace hiptape {

struct Digest {
  Word low = 0;
  Word high = 0;
  bool operator==(const Digest&) const = default;
};

struct DigestHash {
  std::size_t operator()(const Digest& digest) const noexcept { return digest.low; }
};

Word hash64(Bytes bytes, Word seed = 0);
inline Word hash64(std::string_view text, Word seed = 0) { return hash64(text_bytes(text), seed); }
Digest hash128(Bytes bytes);

}  // namespace hiptape
