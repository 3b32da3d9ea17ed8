// What one run of a sweep did at each call site. It lies in a file that the sweep and the program's processes map, so
// it is whole however they end.
#pragma once

#include <atomic>
#include <memory>

#include "replay/format/inject_rule.hpp"
#include "replay/link/protocol.hpp"

namespace hiptape {

class SiteTable {
 public:
  static constexpr std::size_t kMaxSites = 16 * kKiB;

  struct Site {
    std::atomic<SiteId> id;
    std::atomic<ApiId> api;
    std::atomic<bool> launches;                     // It has given a stream a kernel.
    std::atomic<Word> successes, errors, injected;  // Each call counts as one of these.
    std::size_t stack_start, stack_words;
  };

  struct Unmap {
    void operator()(SiteTable* table) const;
  };
  using Mapping = std::unique_ptr<SiteTable, Unmap>;

  // The file has a table's size, and starts out as zeros. Throws Failure.
  static Mapping map(const std::string& path);
  static Mapping map_unshared();

  // Throws Failure if the site is one too many.
  Site& find_or_add(SiteId id, ApiId api, const std::vector<StackFrame>& stack);

  // For when the program has ended. Sites come in the order of their first calls.
  std::vector<const Site*> sites() const;
  std::vector<StackFrame> stack_of(const Site& site) const;

  std::atomic<bool> fired;         // A rule that names a site has.
  std::atomic<ApiId> failed_api;   // Whose call that was,
  std::atomic<bool> called_again;  // and whether another followed.
  std::atomic<bool> timed_out;

 private:
  static constexpr std::size_t kSlots = 2 * kMaxSites;
  static constexpr std::size_t kStackWords = kMaxSites * kKiB;

  std::atomic<std::size_t> count_, stack_words_used_;
  std::uint32_t order_[kMaxSites];
  Site slots_[kSlots];
  Word stacks_[kStackWords];
};

}  // namespace hiptape
