#include "src/debug/separate_debug_file.hpp"

#include <elfutils/libdwelf.h>
#include <zlib.h>

#include <fstream>

namespace hiptape::debug {
namespace {

// In hexadecimal; empty if there is none.
std::string build_id(const ElfFile& file) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  const void* bytes = nullptr;
  const ssize_t size = dwelf_elf_gnu_build_id(file.elf(), &bytes);
  std::string text;
  for (ssize_t i = 0; i < size; ++i) {
    const unsigned byte = static_cast<const unsigned char*>(bytes)[i];
    text += {kDigits[byte / 16], kDigits[byte % 16]};
  }
  return text;
}

// Reads the file afresh, since opening its DWARF may have edited the mapped copy.
uLong checksum(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::vector<char> block(1 << 16);
  uLong sum = 0;
  while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
    sum = crc32(sum, reinterpret_cast<const Bytef*>(block.data()), static_cast<uInt>(file.gcount()));
  }
  return sum;
}

}  // namespace

ElfFile find_separate_debug_file(const ElfFile& module, const std::filesystem::path& path,
                                 const std::filesystem::path& debug_root) {
  if (!module.elf()) return {};
  std::vector<std::filesystem::path> candidates;
  const std::string id = build_id(module);
  if (!id.empty()) candidates.push_back(debug_root / ".build-id" / id.substr(0, 2) / (id.substr(2) + ".debug"));
  GElf_Word linked_checksum = 0;
  if (const char* link = dwelf_elf_gnu_debuglink(module.elf(), &linked_checksum)) {
    std::error_code ignored;
    const std::filesystem::path folder = std::filesystem::canonical(path, ignored).parent_path();
    candidates.insert(candidates.end(),
                      {folder / link, folder / ".debug" / link, debug_root / folder.relative_path() / link});
  }
  for (const std::filesystem::path& candidate : candidates) {
    ElfFile file(candidate.string());
    if (file.dwarf() && (id.empty() ? checksum(candidate) == linked_checksum : build_id(file) == id)) return file;
  }
  return {};
}

}  // namespace hiptape::debug
