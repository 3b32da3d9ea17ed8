// Source lines and kernel argument layouts, read from ELF files on disk.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hiptape::debug {

struct CodeAddress {
  std::string module;    // path of an ELF file
  std::uint64_t offset;  // a return address minus the module's load bias
};

struct Frame {
  std::string function;  // demangled; empty where unknown
  std::string file;      // empty where unknown
  int line = 0;          // 0 where unknown
  std::string module;
  std::uint64_t offset = 0;
};

// "timer.cpp:88 in Timer::stop()", or "libfoo.so+0x1234 in f()" without line information.
std::string to_string(const Frame& frame);

enum class ByteUse : std::uint8_t { data, padding, pointer, unknown };

struct ArgumentType {
  std::string name;  // demangled; may be empty
  std::vector<ByteUse> bytes;
  // The one byte is called padding only because, without debug information, its type looks like an empty functor.
  bool assumed_empty = false;
};

// Caches the modules it opens. Not thread-safe. A missing, stripped or damaged file gives less detail, never an error.
class DebugInfo {
 public:
  DebugInfo();
  DebugInfo(DebugInfo&&) noexcept;
  DebugInfo& operator=(DebugInfo&&) noexcept;
  ~DebugInfo();

  // Innermost first, like `stack`, with inlined calls expanded.
  std::vector<Frame> frames(std::span<const CodeAddress> stack);

  // The line that made a HIP call: the innermost frame that has a line and is not in a kernel's stub, a HIP or system
  // header, or the C and C++ runtime. Failing that, the innermost such frame without a line, or just the innermost.
  Frame call_site(std::span<const CodeAddress> stack);
  // That frame, and such frames with a line further out: at most `limit` in all.
  std::vector<Frame> call_chain(std::span<const CodeAddress> stack, std::size_t limit);

  // What each byte of each explicit argument holds: one entry per size. `modules` are the files to search.
  std::vector<ArgumentType> kernel_arguments(std::string_view mangled_kernel_name,
                                             std::span<const std::uint32_t> argument_sizes,
                                             std::span<const std::string> modules);

 private:
  class ModuleCache;
  std::unique_ptr<ModuleCache> modules_;
};

}  // namespace hiptape::debug
