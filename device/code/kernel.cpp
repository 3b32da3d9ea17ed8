#include "device/code/kernel.hpp"

#include <algorithm>

#include "device/support/digest.hpp"

namespace hiptape {

Word identity_of(std::string_view name) {
  // To a static name clang may add a hash of the source file's path.
  for (const std::string_view suffix : {".intern.", ".static.", "__intern__", "__static__"}) {
    name = name.substr(0, name.find(suffix));
  }
  return hash64(name) | 2;
}

bool KernelArguments::extra_is_well_formed() const {
  constexpr Address kBuffer = 1;
  constexpr Address kSize = 2;
  constexpr Address kEnd = 3;
  return address_of(extra_[0]) == kBuffer && address_of(extra_[2]) == kSize && address_of(extra_[4]) == kEnd;
}

Bytes KernelArguments::extra_buffer() const {
  if (extra_ == nullptr || !extra_is_well_formed() || extra_[1] == nullptr || extra_[3] == nullptr) return {};
  return {static_cast<const std::byte*>(extra_[1]),
          std::min<std::size_t>(load<std::size_t>(extra_[3]), Kernel::kMaxArgumentBytes)};
}

[[gnu::hot]] std::size_t KernelArguments::packed_size(const Kernel& kernel) const {
  return kernel.arguments.empty() ? extra_buffer().size() : kernel.argument_bytes;
}

[[gnu::hot]] void KernelArguments::pack(const Kernel& kernel, std::byte* block) const {
  if (params_ != nullptr) {
    void** next = params_;
    for (const KernelArgument& argument : kernel.arguments) {
      const void* value = *next++;
      if (value == nullptr) continue;
      switch (argument.size) {  // Fixed sizes compile to one move.
        case 4: std::memcpy(block + argument.offset, value, 4); break;
        case 8: std::memcpy(block + argument.offset, value, 8); break;
        default: std::memcpy(block + argument.offset, value, argument.size);
      }
    }
    return;
  }
  const Bytes buffer = extra_buffer();
  if (kernel.arguments.empty()) std::ranges::copy(buffer, block);
  for (const KernelArgument& argument : kernel.arguments) {
    if (argument.offset >= buffer.size()) continue;
    const std::size_t size = std::min<std::size_t>(argument.size, buffer.size() - argument.offset);
    std::ranges::copy(buffer.subspan(argument.offset, size), block + argument.offset);
  }
}

}  // namespace hiptape
