#pragma once

#include <set>

#include "src/debug/code_index.hpp"
#include "src/debug/elf_file.hpp"
#include "src/debug/type_index.hpp"

namespace hiptape::debug {

// One executable or shared library, with its separate debug file and the device code inside it. Each index is built
// when it is first needed.
class Module {
 public:
  explicit Module(const std::string& path);

  // As CodeIndex::frames_at, with the symbol tables' help.
  std::vector<Frame> frames_at(std::uint64_t address);

  // The definition of a class or an enumeration in the host's debug information.
  std::optional<Dwarf_Die> find_class(std::string_view qualified_name);

  // The parameter types of each kernel of this name that the device code's debug information describes.
  std::vector<std::vector<Dwarf_Die>> kernel_parameter_types(std::string_view mangled_name);

 private:
  struct HostCode {
    CodeIndex index;
    AddressMap<std::string_view> symbols;
  };
  struct CodeObject {
    ElfFile file;
    CodeIndex index{file.dwarf()};
  };
  struct DeviceFunction {
    std::size_t code_object;
    std::uint64_t address;

    auto operator<=>(const DeviceFunction&) const = default;
  };
  struct DeviceCode {
    std::vector<CodeObject> code_objects;
    std::map<std::string_view, std::set<DeviceFunction>> functions;
  };

  Dwarf* host_dwarf() const { return file_.dwarf() ? file_.dwarf() : debug_file_.dwarf(); }
  HostCode read_host_code() const;
  DeviceCode read_device_code() const;

  ElfFile file_;
  ElfFile debug_file_;
  std::optional<HostCode> host_code_;
  std::optional<TypeIndex> host_types_;
  std::optional<DeviceCode> device_code_;
};

}  // namespace hiptape::debug
