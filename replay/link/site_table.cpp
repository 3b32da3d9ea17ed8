#include "replay/link/site_table.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace hiptape {

void SiteTable::Unmap::operator()(SiteTable* table) const { munmap(table, sizeof(SiteTable)); }

SiteTable::Mapping SiteTable::map(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDWR | O_CLOEXEC);
  if (descriptor < 0) throw Failure("cannot open the sweep's table of sites: {}", std::strerror(errno));
  const bool is_table = std::cmp_equal(lseek(descriptor, 0, SEEK_END), sizeof(SiteTable));
  void* start =
      is_table ? mmap(nullptr, sizeof(SiteTable), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0) : nullptr;
  close(descriptor);
  if (start == nullptr || start == MAP_FAILED) throw Failure("cannot map {} as a table of sites", path);
  return Mapping(static_cast<SiteTable*>(start));
}

SiteTable::Mapping SiteTable::map_unshared() {
  void* start =
      mmap(nullptr, sizeof(SiteTable), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) throw Failure("cannot make a table of sites: {}", std::strerror(errno));
  return Mapping(static_cast<SiteTable*>(start));
}

SiteTable::Site& SiteTable::find_or_add(SiteId id, ApiId api, const std::vector<StackFrame>& stack) {
  for (std::size_t slot = id % kSlots;; slot = (slot + 1) % kSlots) {
    Site& site = slots_[slot];
    if (SiteId found = 0; !site.id.compare_exchange_strong(found, id)) {
      if (found == id) return site;
      continue;
    }
    const Words words = message_of(stack);
    const std::size_t number = count_++;
    const std::size_t start = stack_words_used_.fetch_add(words.size());
    if (number >= kMaxSites || !fits(start, words.size(), kStackWords)) {
      throw Failure("the program calls HIP from more call stacks than a sweep's limit of {}", kMaxSites);
    }
    std::ranges::copy(words.span(), &stacks_[start]);
    site.api = api;
    site.stack_start = start;
    site.stack_words = words.size();
    order_[number] = static_cast<std::uint32_t>(slot);
    return site;
  }
}

std::vector<const SiteTable::Site*> SiteTable::sites() const {
  std::vector<const Site*> all;
  for (const std::uint32_t slot : std::span(order_).first(std::min(count_.load(), kMaxSites))) {
    // A process may have been killed while it added one.
    if (slot < kSlots && find_api(slots_[slot].api) != nullptr) all.push_back(&slots_[slot]);
  }
  return all;
}

std::vector<StackFrame> SiteTable::stack_of(const Site& site) const {
  if (!fits(site.stack_start, site.stack_words, kStackWords)) throw_overwritten();
  WordReader reader({&stacks_[site.stack_start], site.stack_words});
  return read<std::vector<StackFrame>>(reader);
}

}  // namespace hiptape
