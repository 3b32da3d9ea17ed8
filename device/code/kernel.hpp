#pragma once

#include <string>
#include <vector>

#include "device/support/bytes.hpp"

namespace hiptape {

struct KernelArgument {
  std::uint32_t offset, size;
  bool is_pointer;
};

// What a code object says about one kernel.
struct Kernel {
  static constexpr std::uint32_t kMaxArgumentBytes = 64 * kKiB;

  std::string name;                       // Mangled.
  Word identity = 0;                      // identity_of(name).
  std::vector<KernelArgument> arguments;  // Those that the caller passes, not the hidden ones.
  std::uint32_t argument_bytes = 0;       // Where the last of them ends.
  std::uint32_t max_block_size = 1024;
  std::uint32_t static_lds = 0;
  std::uint32_t private_bytes = 0;
  std::uint32_t vgprs = 0;
  std::uint32_t sgprs = 0;
  std::uint32_t wave_size = 64;
  bool needs_uniform_blocks = false;
  bool wgp_mode = true;
  std::uint64_t code_size = 0;
  Word code_digest = 0;
};

// A number for the name of a kernel or variable that is the same in every build, and never 0 or 1.
Word identity_of(std::string_view name);

// A kernel's arguments as a launch passes them: pointers to each, or one buffer inside `extra`.
class KernelArguments {
 public:
  KernelArguments(void** params, void** extra) : params_(params), extra_(extra) {}

  void** params() const { return params_; }
  bool has_extra() const { return extra_ != nullptr; }
  bool extra_is_well_formed() const;
  Bytes extra_buffer() const;  // Empty unless it is well formed.

  // The size of the block that pack() fills. For a kernel whose metadata lists no arguments, that of the buffer.
  std::size_t packed_size(const Kernel& kernel) const;

  // Lays the arguments out as the kernel reads them. `block` starts as zeros, and the gaps stay so.
  void pack(const Kernel& kernel, std::byte* block) const;

 private:
  void** params_;
  void** extra_;
};

}  // namespace hiptape
