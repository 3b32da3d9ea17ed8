#include "replay/check/own_memory.hpp"

#include <link.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>

#include "device/support/sanitizers.hpp"
#include "replay/capture/stack.hpp"

namespace hiptape {
namespace {

constexpr AddressRange kUserSpace{64 * kKiB, Address{1} << 47};
constexpr std::size_t kWordsAtOnce = 64 * kKiB / sizeof(Word);

std::optional<Word> word_at(Address address) {
  Word word = 0;
  if (!read_own_memory(address, std::as_writable_bytes(std::span(&word, 1)))) return std::nullopt;
  return word;
}

// The block in use that starts at `pointer`, going by malloc's header: a size, with flags in its low bits.
std::optional<AddressRange> heap_block_at(Address pointer) {
  if (&__sanitizer_get_ownership != nullptr) {  // Its allocator has other headers.
    if (__sanitizer_get_ownership(pointer_to(pointer)) == 0) return std::nullopt;
    return AddressRange{pointer, pointer + __sanitizer_get_allocated_size(pointer_to(pointer))};
  }
  constexpr Word kPreviousInUse = 1;
  constexpr Word kMapped = 2;
  constexpr Word kFlags = 7;
  constexpr Word kAlignment = 16;
  constexpr Word kLargestUnmapped = 4 * kGiB;
  const Word header = word_at(pointer - sizeof(Word)).value_or(0);
  const Word size = header & ~kFlags;
  if (size < 2 * kAlignment || size % kAlignment != 0 || !fits(pointer, size, kUserSpace.end)) return std::nullopt;
  const Address next = pointer + size;
  if ((header & kMapped) != 0) {
    return next % kPageSize == kAlignment ? std::optional(AddressRange{pointer, next - kAlignment}) : std::nullopt;
  }
  if (size > kLargestUnmapped || (word_at(next - sizeof(Word)).value_or(0) & kPreviousInUse) == 0) return std::nullopt;
  return AddressRange{pointer, next - sizeof(Word)};
}

// The writable segments of the modules, and this thread's variables in them.
std::vector<AddressRange> static_memory(const std::set<std::string>& modules) {
  struct Search {
    const std::set<std::string>& modules;
    std::vector<AddressRange> found;
  } search{modules, {}};
  dl_iterate_phdr(
      [](dl_phdr_info* module, std::size_t, void* state) {
        auto& [wanted, found] = *static_cast<Search*>(state);
        if (!wanted.contains(module_at(address_of(module->dlpi_phdr)))) return 0;
        for (const ElfW(Phdr) & segment : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
          const bool is_data = segment.p_type == PT_LOAD && (segment.p_flags & PF_W) != 0;
          const bool is_threads = segment.p_type == PT_TLS && module->dlpi_tls_data != nullptr;
          const Address start = is_threads ? address_of(module->dlpi_tls_data) : module->dlpi_addr + segment.p_vaddr;
          if (is_data || is_threads) found.push_back({round_up(start, sizeof(Word)), start + segment.p_memsz});
        }
        return 0;
      },
      &search);
  return search.found;
}

}  // namespace

bool read_own_memory(Address address, MutableBytes target) {
  const iovec to{target.data(), target.size()};
  const iovec from{pointer_to(address), target.size()};
  return std::cmp_equal(process_vm_readv(getpid(), &to, 1, &from, 1, 0), target.size());
}

bool is_readable(Address address) { return word_at(round_down(address, sizeof(Word))).has_value(); }

std::vector<bool> held_by_statics(std::span<const AddressRange> targets, const std::set<std::string>& modules,
                                  std::unordered_set<Address> dead_ends) {
  // Where a sandbox forbids looking, nothing can be called lost.
  std::vector<bool> held(targets.size(), !is_readable(address_of(&kUserSpace)));
  auto missing = std::ranges::count(held, false);
  std::vector<AddressRange> unread = static_memory(modules);
  const auto follow = [&](Word pointer) {
    const auto after = std::ranges::upper_bound(targets, pointer, {}, &AddressRange::begin);
    if (after != targets.begin() && after[-1].contains(pointer)) {
      auto is_held = held[static_cast<std::size_t>(after - targets.begin() - 1)];
      missing -= is_held ? 0 : 1;
      is_held = true;
    } else if (pointer % sizeof(Word) == 0 && dead_ends.insert(pointer).second) {
      // Rounding down passes over the count in front of an array from new[].
      if (const auto block = heap_block_at(round_down(pointer, 2 * sizeof(Word)))) unread.push_back(*block);
    }
  };
  std::vector<Word> words;
  while (missing > 0 && !unread.empty()) {
    AddressRange& range = unread.back();
    words.resize(std::min(kWordsAtOnce, (std::max(range.end, range.begin) - range.begin) / sizeof(Word)));
    if (words.empty() || !read_own_memory(range.begin, std::as_writable_bytes(std::span(words)))) {
      unread.pop_back();
      continue;
    }
    range.begin += words.size() * sizeof(Word);
    for (const Word word : words) {
      if (kUserSpace.contains(word)) follow(word);
    }
  }
  return held;
}

}  // namespace hiptape
