#pragma once

#include <elfutils/libdw.h>
#include <gelf.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hiptape::debug {

struct FunctionSymbol {
  std::string_view name;
  std::uint64_t begin;
  std::uint64_t end;
};

// An ELF image and its DWARF. One that cannot be read is empty. What it returns is valid for as long as it lives.
class ElfFile {
 public:
  ElfFile() = default;
  explicit ElfFile(const std::string& path);
  explicit ElfFile(std::span<char> image);  // borrows `image`

  Elf* elf() const { return elf_.get(); }        // null if empty
  Dwarf* dwarf() const { return dwarf_.get(); }  // null without debug information
  std::span<char> section(std::string_view name) const;
  std::vector<FunctionSymbol> functions() const;  // from both symbol tables
  std::vector<std::string_view> imports() const;  // its undefined dynamic symbols

 private:
  struct Close {
    void operator()(Elf* elf) const { elf_end(elf); }
    void operator()(Dwarf* dwarf) const { dwarf_end(dwarf); }
  };

  explicit ElfFile(Elf* elf);

  std::unique_ptr<Elf, Close> elf_;
  std::unique_ptr<Dwarf, Close> dwarf_;
};

}  // namespace hiptape::debug
