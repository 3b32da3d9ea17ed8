#include "src/debug/elf_file.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace hiptape::debug {
namespace {

Elf* map_file(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) return nullptr;
  elf_version(EV_CURRENT);
  // Private and so writable, because libelf edits the headers of the sections that it decompresses.
  Elf* elf = elf_begin(descriptor, ELF_C_READ_MMAP_PRIVATE, nullptr);
  elf_cntl(elf, ELF_C_FDREAD);
  close(descriptor);
  return elf;
}

// Calls visit(name, symbol, whether it is dynamic).
void for_each_symbol(Elf* elf, auto visit) {
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header) || (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM)) continue;
    Elf_Data* table = elf_getdata(section, nullptr);
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(table, i, &symbol); ++i) {
      const char* name = elf_strptr(elf, header.sh_link, symbol.st_name);
      if (name != nullptr) visit(name, symbol, header.sh_type == SHT_DYNSYM);
    }
  }
}

}  // namespace

ElfFile::ElfFile(const std::string& path) : ElfFile(map_file(path)) {}

ElfFile::ElfFile(std::span<char> image) : ElfFile(elf_memory(image.data(), image.size())) {}

ElfFile::ElfFile(Elf* elf) : elf_(elf) {
  if (elf_kind(elf) == ELF_K_ELF) {
    dwarf_.reset(dwarf_begin_elf(elf, DWARF_C_READ, nullptr));
  } else {
    elf_.reset();
  }
}

std::span<char> ElfFile::section(std::string_view name) const {
  std::size_t names = 0;
  if (elf_getshdrstrndx(elf(), &names) != 0) return {};
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf(), section)) != nullptr;) {
    GElf_Shdr header;
    const char* found = gelf_getshdr(section, &header) ? elf_strptr(elf(), names, header.sh_name) : nullptr;
    if (!found || found != name) continue;
    if (Elf_Data* data = elf_rawdata(section, nullptr); data && data->d_buf) {
      return {static_cast<char*>(data->d_buf), data->d_size};
    }
  }
  return {};
}

std::vector<FunctionSymbol> ElfFile::functions() const {
  std::vector<FunctionSymbol> result;
  for_each_symbol(elf(), [&](const char* name, const GElf_Sym& symbol, bool) {
    if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx == SHN_UNDEF || symbol.st_size == 0) return;
    result.push_back({name, symbol.st_value, symbol.st_value + symbol.st_size});
  });
  return result;
}

std::vector<std::string_view> ElfFile::imports() const {
  std::vector<std::string_view> result;
  for_each_symbol(elf(), [&](const char* name, const GElf_Sym& symbol, bool is_dynamic) {
    if (is_dynamic && symbol.st_shndx == SHN_UNDEF) result.emplace_back(name);
  });
  return result;
}

}  // namespace hiptape::debug
