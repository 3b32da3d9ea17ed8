#include "src/cli/sweep/accepted.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "device/support/format.hpp"
#include "device/support/text.hpp"
#include "src/cli/list_file.hpp"

namespace hiptape::cli {
namespace {

bool matches(const std::string& pattern, std::string_view text, int flags = 0) {
  return pattern == text || fnmatch(pattern.c_str(), std::string(text).c_str(), flags) == 0;
}

bool is_at(const std::string& where, const debug::Frame& frame) {
  const auto ends_path = [&](const std::string& path) {
    return matches(where, path) || matches("*/" + where, path) || path.ends_with('/' + where);
  };
  return ends_path(place_of(frame)) || ends_path(frame.file) || ends_path(frame.module) ||
         matches(where, frame.function) || matches(where, frame.function.substr(0, frame.function.find('(')));
}

void check_known(const ListEntry& entry, const std::string& pattern, std::string_view kind,
                 std::span<const std::string_view> known) {
  if (std::ranges::any_of(known, [&](std::string_view name) { return matches(pattern, name, FNM_CASEFOLD); })) return;
  throw Failure("{}: '{}' is no {}{}", entry.origin, pattern, kind, suggestion(pattern, known));
}

}  // namespace

AcceptedFindings::AcceptedFindings(const std::string& path) {
  if (path.empty()) return;
  std::vector<std::string_view> apis;
  for (const Api& api : all_apis()) apis.push_back(api.name);
  for (const ListEntry& entry : read_list(path)) {
    Line line;
    line.origin = entry.origin;
    std::istringstream words(entry.text);
    if (!std::getline(words >> line.verdict >> line.api >> std::ws, line.where)) {
      throw Failure("{}: expected VERDICT API WHERE, as in: ignored hipFree buffer.cpp:42", entry.origin);
    }
    check_known(entry, line.verdict, "verdict", kResponseNames);
    check_known(entry, line.api, "HIP call", apis);
    lines_.push_back(std::move(line));
  }
}

bool AcceptedFindings::covers(const Case& finding) {
  bool is_covered = false;
  for (Line& line : lines_) {
    if (matches(line.verdict, name_of(finding.judgement.response), FNM_CASEFOLD) &&
        matches(line.api, finding.site->api->name, FNM_CASEFOLD) &&
        std::ranges::any_of(finding.site->stack, [&](const debug::Frame& frame) { return is_at(line.where, frame); })) {
      is_covered = line.is_used = true;
    }
  }
  return is_covered;
}

std::vector<std::string> AcceptedFindings::unused() const {
  std::vector<std::string> origins;
  for (const Line& line : lines_) {
    if (!line.is_used) origins.push_back(line.origin);
  }
  return origins;
}

std::string AcceptedFindings::line_for(const Case& finding) {
  return formatted("{} {} {}", name_of(finding.judgement.response), finding.site->api->name,
                   std::filesystem::path(place_of(finding.site->frame)).filename().string());
}

}  // namespace hiptape::cli
