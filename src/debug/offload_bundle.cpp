#include "src/debug/offload_bundle.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace hiptape::debug {
namespace {

constexpr std::string_view kMagic = "__CLANG_OFFLOAD_BUNDLE__";

// The magic is followed by a count and that many entries, each followed by its target's name.
struct Entry {
  std::uint64_t offset;
  std::uint64_t size;
  std::uint64_t name_size;
};

template <typename T>
bool take(std::span<char>& bytes, T& value) {
  if (bytes.size() < sizeof value) return false;
  std::memcpy(&value, bytes.data(), sizeof value);
  bytes = bytes.subspan(sizeof value);
  return true;
}

// The entries that have contents, which the host's has not.
std::vector<std::span<char>> code_objects(std::span<char> bundle) {
  std::vector<std::span<char>> objects;
  std::span<char> header = bundle.subspan(kMagic.size());
  std::uint64_t count = 0;
  take(header, count);
  for (Entry entry{}; count > 0 && take(header, entry); --count) {
    if (entry.name_size > header.size() || entry.offset > bundle.size() || entry.size > bundle.size() - entry.offset) {
      break;
    }
    header = header.subspan(entry.name_size);
    if (entry.size > 0) objects.push_back(bundle.subspan(entry.offset, entry.size));
  }
  return objects;
}

}  // namespace

std::vector<std::span<char>> first_code_objects(std::span<char> section) {
  std::vector<std::span<char>> result;
  const std::string_view text(section.data(), section.size());
  for (std::size_t begin = text.find(kMagic); begin != std::string_view::npos;) {
    std::size_t end = begin + kMagic.size();
    if (const auto objects = code_objects(section.subspan(begin)); !objects.empty()) {
      result.push_back(objects.front());
      end = std::max(end, static_cast<std::size_t>(objects.back().end() - section.begin()));
    }
    begin = text.find(kMagic, end);
  }
  return result;
}

}  // namespace hiptape::debug
