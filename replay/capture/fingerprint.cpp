#include "replay/capture/fingerprint.hpp"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <vector>

#include "device/support/digest.hpp"
#include "replay/link/arena.hpp"

namespace hiptape {
namespace {

// A digest is a chain over blocks, each of which is still in the cache when it is searched for addresses.
constexpr std::uint64_t kBlockSize = 16 * kKiB;

constexpr AddressRange kOwnRange{Arena::kPreferredAddress, kQuietRange.end};

// Compares high halves alone, which vectorises well; so it may say yes for a word just outside `range`.
[[gnu::target_clones("avx2", "default")]] bool may_hold_word_in(Bytes block, AddressRange range) {
  const auto low = static_cast<std::uint32_t>(range.begin >> 32);
  const auto span = static_cast<std::uint32_t>((range.end - 1) >> 32) - low;
  std::uint32_t nearest = UINT32_MAX;
  for (std::size_t i = 0; i + sizeof(Word) <= block.size(); i += sizeof(Word)) {
    nearest = std::min(nearest, load<std::uint32_t>(&block[i + 4]) - low);
  }
  return nearest <= span;
}

}  // namespace

bool is_mapped(Address address) {
  // Past the sanitizers' wrapper, which would object to being asked about unmapped memory.
  return syscall(SYS_msync, round_down(address, kPageSize), 1, MS_ASYNC) == 0;
}

bool is_idle_reservation(Address address) {
  constexpr Address kVast = 16 * kGiB;
  unsigned char is_resident = 0;
  const auto probe = [&](Address at) { return syscall(SYS_mincore, round_down(at, kPageSize), 1, &is_resident) == 0; };
  return probe(address - kVast) && probe(address + kVast) && probe(address) && (is_resident & 1) == 0;
}

bool HostAddressTest::operator()(Word word) {
  // hiptape maps gigabytes here, so that ordinary numbers would hit them, and the program has no pointer to them.
  if (!looks_like_address(word) || is_tired() || kOwnRange.contains(word)) return false;
  const Address page = round_down(word, kPageSize);
  if (page != last_mapped_page_ && !is_mapped(page)) {
    ++misses_;
    return false;
  }
  last_mapped_page_ = page;
  return true;
}

note::Fingerprint fingerprint(Rows rows, const AllocationLookup& lookup, AddressRange always_look_up,
                              Words* host_pointers) {
  constexpr AddressRange kAddresses{Address{1} << 44, Address{1} << 47};
  note::Fingerprint digests{};
  HostAddressTest is_host_address;
  std::vector<std::byte> blanked;
  while (rows.left() > 0) {
    const Bytes block = rows.next(kBlockSize);
    const bool same_so_far = digests.exact == digests.loose;
    digests.exact = hash64(block, digests.exact);
    blanked.clear();
    const AddressRange wanted = is_host_address.is_tired() ? always_look_up : kAddresses;
    if (wanted.begin < wanted.end && may_hold_word_in(block, wanted)) {
      for (std::size_t i = 0; i + sizeof(Word) <= block.size(); i += sizeof(Word)) {
        const auto word = load<Word>(&block[i]);
        if (!(is_host_address.is_tired() ? always_look_up : kAddresses).contains(word)) continue;
        std::optional<Word> replacement = lookup(word);
        if (!replacement && is_host_address(word)) {
          replacement = 0;
          if (host_pointers != nullptr) host_pointers->add({{rows.size() - rows.left() - block.size() + i, word}});
        }
        if (replacement.value_or(word) == word) continue;
        if (blanked.empty()) blanked.assign(block.begin(), block.end());
        store(&blanked[i], *replacement);
      }
    }
    digests.loose =
        same_so_far && blanked.empty() ? digests.exact : hash64(blanked.empty() ? block : blanked, digests.loose);
  }
  return digests;
}

Word exact_digest(Rows rows) {
  Word digest = 0;
  while (rows.left() > 0) digest = hash64(rows.next(kBlockSize), digest);
  return digest;
}

}  // namespace hiptape
