// elfutils cannot be linked statically into a shared object, and the stand-in brings no libraries, so the little of
// ELF that is needed is read here.
#include "device/code/code_object.hpp"

#include <elf.h>

#include <optional>
#include <set>

#include "device/code/metadata.hpp"
#include "device/code/reader.hpp"
#include "device/support/digest.hpp"

namespace hiptape {
namespace {

// Many notes, names or symbols can lie on the same bytes, which would let a small file cost much time and memory.
class OverlapLimit {
 public:
  OverlapLimit(std::string_view subject, std::uint64_t room)
      : subject_(subject), left_(std::min(4 * kGiB, 16 * room)) {}

  void count(std::uint64_t bytes) {
    if (bytes > left_) throw Failure("its {} overlap too much", subject_);
    left_ -= bytes;
  }

 private:
  std::string_view subject_;
  std::uint64_t left_;
};

class ElfFile {
 public:
  explicit ElfFile(Bytes image) : image_(image), header_(image_.read<Elf64_Ehdr>(0)) {
    if (!image_.starts_with(ELFMAG) || header_.e_ident[EI_CLASS] != ELFCLASS64 || header_.e_machine != EM_AMDGPU) {
      throw Failure("it is not an AMDGPU code object");
    }
  }

  std::size_t section_count() const { return header_.e_shnum; }

  Elf64_Shdr section(std::size_t index) const {
    if (index >= section_count()) throw Failure("it names a section that it does not have");
    return ImageReader(image_.rest(header_.e_shoff)).read<Elf64_Shdr>(index * sizeof(Elf64_Shdr));
  }

  // Where its last section ends. The image's own size may be unknown.
  std::uint64_t extent() const {
    std::uint64_t end = 0;
    for (std::size_t i = 0; i < section_count(); ++i) {
      const Elf64_Shdr one = section(i);
      if (one.sh_type != SHT_NOBITS) end = std::max(end, one.sh_offset + contents(one).size());
    }
    return end;
  }

  Bytes contents(const Elf64_Shdr& section) const { return image_.bytes(section.sh_offset, section.sh_size); }

  // Empty for a symbol that takes no room in the file.
  Bytes contents(const Elf64_Sym& symbol) const {
    const Elf64_Shdr home = section(symbol.st_shndx);
    if (home.sh_type == SHT_NOBITS) return {};
    return ImageReader(contents(home)).bytes(symbol.st_value - home.sh_addr, symbol.st_size);
  }

 private:
  ImageReader image_;
  Elf64_Ehdr header_;
};

template <class Visitor>
void for_each_metadata_note(Bytes section, Visitor visit) {
  constexpr Elf64_Word kMetadata = 32;
  const ImageReader notes(section);
  for (std::uint64_t position = 0; fits(position, sizeof(Elf64_Nhdr), section.size());) {
    const auto note = notes.read<Elf64_Nhdr>(position);
    const std::uint64_t body = position + sizeof note + round_up(note.n_namesz, 4);
    if (note.n_type == kMetadata && as_text(notes.bytes(position + sizeof note, note.n_namesz)).starts_with("AMDGPU")) {
      visit(notes.bytes(body, note.n_descsz));
    }
    position = body + round_up(note.n_descsz, 4);
  }
}

template <class Visitor>
void for_each_defined_symbol(const ElfFile& elf, const Elf64_Shdr& section, Visitor visit) {
  const Bytes symbols = elf.contents(section);
  const std::string_view names = as_text(elf.contents(elf.section(section.sh_link)));
  OverlapLimit limit("names", names.size());
  for (std::uint64_t position = 0; fits(position, sizeof(Elf64_Sym), symbols.size()); position += sizeof(Elf64_Sym)) {
    const auto symbol = load<Elf64_Sym>(&symbols[position]);
    if (symbol.st_shndx == SHN_UNDEF || symbol.st_shndx >= SHN_LORESERVE || symbol.st_name >= names.size()) continue;
    const std::string_view name = names.substr(symbol.st_name, names.find('\0', symbol.st_name) - symbol.st_name);
    limit.count(name.size());
    visit(name, symbol);
  }
}

}  // namespace

CodeObject::CodeObject(Bytes elf_image) {
  const ElfFile elf(elf_image);
  OverlapLimit note_limit("notes", elf.extent());
  std::optional<Elf64_Shdr> symbols;
  for (std::size_t i = 0; i < elf.section_count(); ++i) {
    const Elf64_Shdr section = elf.section(i);
    if (section.sh_type == SHT_DYNSYM) symbols = section;
    if (section.sh_type != SHT_NOTE) continue;
    note_limit.count(section.sh_size);
    // Linking several assembled kernels leaves a note for each.
    for_each_metadata_note(elf.contents(section), [&](Bytes note) {
      Metadata metadata = read_metadata(note);
      if (!metadata.target.empty()) target_ = Target(metadata.target);
      for (Kernel& kernel : metadata.kernels) kernels_.try_emplace(std::string(kernel.name), std::move(kernel));
    });
  }
  if (!symbols) return;

  OverlapLimit symbol_limit("symbols", elf.extent());
  std::set<Elf64_Addr> kernel_starts;
  for_each_defined_symbol(elf, *symbols, [&](std::string_view name, const Elf64_Sym& symbol) {
    if (kernels_.contains(name)) kernel_starts.insert(symbol.st_value);
  });
  for_each_defined_symbol(elf, *symbols, [&](std::string_view name, Elf64_Sym symbol) {
    // A kernel written in assembly may have no size. It runs up to the next one.
    if (symbol.st_size == 0 && kernels_.contains(name)) {
      const Elf64_Shdr home = elf.section(symbol.st_shndx);
      const auto next = kernel_starts.upper_bound(symbol.st_value);
      const Elf64_Addr end = home.sh_addr + home.sh_size;
      symbol.st_size = (next != kernel_starts.end() ? std::min(*next, end) : end) - symbol.st_value;
    }
    const Bytes contents = elf.contents(symbol);
    symbol_limit.count(contents.size());
    if (const auto kernel = kernels_.find(name); kernel != kernels_.end()) {
      kernel->second.code_size = contents.size();
      kernel->second.code_digest = hash64(contents);
    } else if (ELF64_ST_TYPE(symbol.st_info) == STT_OBJECT && !name.ends_with(".kd")) {
      variables_.emplace(name, Variable{symbol.st_size, {contents.begin(), contents.end()}});
    }
  });
}

}  // namespace hiptape
