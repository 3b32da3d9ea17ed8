// Small code objects that are built to cost much.
#include <elf.h>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <zstd.h>

#include "device/code/bundle.hpp"
#include "device/support/format.hpp"
#include "tests/support/run.hpp"

namespace hiptape::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class ElfBuilder {
 public:
  // Returns a section that holds `contents`, for `add`.
  Elf64_Shdr place(Elf64_Word type, std::string_view contents) {
    Elf64_Shdr section{};
    section.sh_type = type;
    section.sh_offset = image_.size();
    section.sh_size = contents.size();
    image_ += contents;
    return section;
  }

  void add(const Elf64_Shdr& section) { sections_ += as_text(bytes_of(section)); }

  std::unique_ptr<CodeObject> load() const {
    Elf64_Ehdr header{};
    std::memcpy(header.e_ident, ELFMAG "\2", SELFMAG + 1);
    header.e_machine = EM_AMDGPU;
    header.e_shoff = image_.size();
    header.e_shnum = static_cast<Elf64_Half>(sections_.size() / sizeof(Elf64_Shdr));
    std::string image = image_ + sections_;
    store(image.data(), header);
    return load_code(image_at(reinterpret_cast<const std::byte*>(image.data())), Target("gfx90a"));
  }

 private:
  std::string image_ = std::string(sizeof(Elf64_Ehdr), '\0');
  std::string sections_;
};

// All have the same value, and each one's name is the one before it without its first letter.
std::unique_ptr<CodeObject> with_variables(Elf64_Word count, std::size_t name_size, std::size_t value_size) {
  ElfBuilder elf;
  elf.add(elf.place(SHT_STRTAB, std::string(name_size, 'a')));
  elf.add(elf.place(SHT_PROGBITS, std::string(value_size, 'v')));
  std::string symbols;
  for (Elf64_Word i = 0; i < count; ++i) symbols += as_text(bytes_of(Elf64_Sym{i, STT_OBJECT, 0, 1, 0, value_size}));
  elf.add(elf.place(SHT_DYNSYM, symbols));
  return elf.load();
}

std::unique_ptr<CodeObject> with_metadata(const std::string& metadata, int sections = 1) {
  const Elf64_Nhdr header{8, static_cast<Elf64_Word>(metadata.size()), 32};
  ElfBuilder elf;
  const Elf64_Shdr note = elf.place(SHT_NOTE, formatted("{}AMDGPU  {}", as_text(bytes_of(header)), metadata));
  for (int i = 0; i < sections; ++i) elf.add(note);
  return elf.load();
}

// MessagePack for {"x": [[...[0]...]]}.
std::string nested(std::size_t depth) { return "\x81\xa1x" + std::string(depth - 1, '\x91') + '\0'; }

TEST(HostileCode, WhoseSymbolsOverlapIsRefused) {
  EXPECT_EQ(with_variables(4, kMiB, kMiB)->variables().size(), 4U);
  EXPECT_THAT([] { with_variables(100, kMiB, 4); }, ThrowsMessage<Failure>(HasSubstr("names overlap")));
  EXPECT_THAT([] { with_variables(20, 20, kMiB); }, ThrowsMessage<Failure>(HasSubstr("symbols overlap")));
}

TEST(HostileCode, WhoseNotesOverlapIsRefused) {
  EXPECT_THAT([] { with_metadata(nested(2), 60'000); }, ThrowsMessage<Failure>(HasSubstr("notes overlap")));
}

// Reads a compressed bundle whose one entry claims a size, under a cap on memory, and exits with what it says.
[[noreturn]] void load_compressed(Word claimed_size) {
  const Word directory[] = {1, 100, claimed_size, 7};
  std::string plain = formatted("__CLANG_OFFLOAD_BUNDLE__{}-gfx90a", as_text(std::as_bytes(std::span(directory))));
  plain.resize(40 * kMiB);
  std::string image("CCOB\1\0\1", 7);
  image.resize(kMiB);
  image.resize(20 + ZSTD_compress(&image[20], kMiB - 20, plain.data(), plain.size(), 1));
  const rlimit cap{kGiB, kGiB};
  setrlimit(RLIMIT_DATA, &cap);
  try {
    load_code(std::as_bytes(std::span(image)), Target("gfx90a"));
  } catch (const Failure& failure) {
    std::fputs(failure.what(), stderr);
  }
  std::_Exit(0);
}

TEST(HostileCode, GetsOnlyTheMemoryThatItFills) {
  SKIP_IF_SANITIZED("a sanitizer's shadow memory passes any cap");
  EXPECT_EXIT(load_compressed(39 * kMiB), testing::ExitedWithCode(0), "not an AMDGPU code object");
  EXPECT_EXIT(load_compressed(3 * kGiB), testing::ExitedWithCode(0), "cut short");
}

TEST(HostileCode, IsReadUpToTheLimitOfNesting) {
  EXPECT_NE(with_metadata(nested(16)), nullptr);
  for (const std::size_t depth : {17U, 1'000'000U}) {
    EXPECT_THAT([&] { with_metadata(nested(depth)); }, ThrowsMessage<Failure>(HasSubstr("limit of 16 levels")));
  }
}

}  // namespace
}  // namespace hiptape::test
