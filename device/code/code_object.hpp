#pragma once

#include <map>
#include <string>
#include <vector>

#include "device/code/kernel.hpp"
#include "device/code/target.hpp"

namespace hiptape {

struct Variable {
  std::uint64_t size;
  std::vector<std::byte> initial_value;  // Empty if it is all zeros.
};

// The kernels and variables of one AMDGPU ELF file. It keeps no reference to the image.
class CodeObject {
 public:
  explicit CodeObject(Bytes elf);  // Throws Failure.

  const Target& target() const { return target_; }
  const Kernel* kernel(std::string_view name) const { return find(kernels_, name); }
  const Variable* variable(std::string_view name) const { return find(variables_, name); }
  const std::map<std::string, Kernel, std::less<>>& kernels() const { return kernels_; }
  const std::map<std::string, Variable, std::less<>>& variables() const { return variables_; }

 private:
  template <class T>
  static const T* find(const std::map<std::string, T, std::less<>>& map, std::string_view name) {
    const auto found = map.find(name);
    return found == map.end() ? nullptr : &found->second;
  }

  Target target_{""};
  std::map<std::string, Kernel, std::less<>> kernels_;
  std::map<std::string, Variable, std::less<>> variables_;
};

}  // namespace hiptape
