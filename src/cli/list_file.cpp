#include "src/cli/list_file.hpp"

#include <fcntl.h>

#include <algorithm>

#include "device/support/file.hpp"
#include "device/support/format.hpp"
#include "device/support/text.hpp"

namespace hiptape::cli {

std::vector<ListEntry> read_list(const std::string& path) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  std::string content = File(path, O_RDONLY).read_all(kMiB);
  if (content.find('\0') != std::string::npos) throw Failure("{} is not UTF-8 text", path);
  if (content.starts_with(kByteOrderMark)) content.erase(0, kByteOrderMark.size());
  std::ranges::replace(content, '\t', ' ');
  std::vector<ListEntry> entries;
  std::size_t number = 0;
  for (const std::string_view line : split(content, content.find('\n') != std::string::npos ? '\n' : '\r')) {
    ++number;
    const std::string_view text = trim(line.substr(0, line.find(" #")));
    if (!text.empty() && !text.starts_with('#'))
      entries.push_back({std::string(text), formatted("{}:{}", path, number)});
  }
  return entries;
}

}  // namespace hiptape::cli
