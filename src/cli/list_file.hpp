#pragma once

#include <string>
#include <vector>

namespace hiptape::cli {

struct ListEntry {
  std::string text;
  std::string origin;  // FILE:LINE, for messages.
};

// A UTF-8 file of at most 1 MiB, with an entry on each line. A # at the start of a line or after a blank starts a
// comment. Throws Failure.
std::vector<ListEntry> read_list(const std::string& path);

}  // namespace hiptape::cli
