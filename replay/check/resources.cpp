#include "replay/check/resources.hpp"

namespace hiptape {

std::string_view Resource::noun() const {
  constexpr std::string_view kMemories[] = {"device memory", "pinned memory", "registered memory", "managed memory"};
  if (is_memory()) return kMemories[static_cast<std::size_t>(memory)];
  return kind == Kind::stream ? "stream" : "event";
}

void Resources::add(const Resource& resource) {
  reuse(resource.range);
  alive_.insert_or_assign(resource.range.begin, resource);
}

void Resources::reuse(AddressRange range) {
  auto entry = gone_.lower_bound(range.end);
  while (entry != gone_.begin() && std::prev(entry)->second.range.end > range.begin) gone_.erase(std::prev(entry));
}

void Resources::end(Address start, const Site& site) {
  auto entry = alive_.extract(start);
  if (!entry) return;
  entry.mapped().ended = &site;
  gone_.insert(std::move(entry));
  oldest_first_.push_back(start);
  if (oldest_first_.size() <= kMaxGone) return;
  gone_.erase(oldest_first_.front());
  oldest_first_.pop_front();
}

const Resource* Resources::gone_at(Address address, Kind kind) const {
  const auto after = gone_.upper_bound(address);
  if (after == gone_.begin()) return nullptr;
  const Resource& resource = std::prev(after)->second;
  return resource.kind == kind && resource.range.contains(address) ? &resource : nullptr;
}

}  // namespace hiptape
