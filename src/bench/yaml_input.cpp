#include "src/bench/yaml_input.hpp"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <set>

#include "src/bench/options.hpp"

namespace hiptape::bench {
namespace {

constexpr std::size_t kMostCombinations = 1'000'000;
constexpr std::size_t kMostMiB = 256;

/// Like the parser's own errors, this carries a place in the file.
[[noreturn]] void refuse(const YAML::Node& where, const std::string& reason) {
  throw YAML::Exception(where.Mark(), reason);
}

/// The elements of a list, or else the node itself.
std::vector<YAML::Node> one_or_many(const YAML::Node& node) {
  return node.IsSequence() ? std::vector<YAML::Node>(node.begin(), node.end()) : std::vector{node};
}

/// Each of `requests` with each value of one key.
std::vector<Request> combine(const std::vector<Request>& requests, const Option& option, const YAML::Node& key,
                             const std::vector<YAML::Node>& values) {
  if (values.empty()) refuse(key, fmt::format("{} has an empty list of values", key.Scalar()));
  if (requests.size() * values.size() > kMostCombinations) {
    refuse(key, fmt::format("the entry expands to more than {} problems", kMostCombinations));
  }
  std::vector<Request> combinations;
  for (const Request& request : requests) {
    for (const YAML::Node& value : values) {
      if (value.IsMap() || value.IsSequence()) refuse(key, fmt::format("{} takes a value or a list", key.Scalar()));
      try {
        option.apply(combinations.emplace_back(request), value.Scalar());
      } catch (const UsageError& error) {
        if (value.IsNull()) refuse(key, fmt::format("{} has no value", key.Scalar()));
        refuse(key, fmt::format("{}: {}: {}", key.Scalar(), value.Scalar(), error.what()));
      }
    }
  }
  return combinations;
}

std::vector<Request> expand(const YAML::Node& entry, const Request& defaults) {
  if (!entry.IsMap()) refuse(entry, "expected an entry such as - { M: 128, N: 128, K: 128 }");
  std::vector<Request> requests = {defaults};
  requests.front().from_yaml = true;
  std::set<const Option*> seen;
  for (const auto& pair : entry) {
    const Option* option = find_option(pair.first.Scalar());
    if (option == nullptr) refuse(pair.first, fmt::format("unknown key '{}'", pair.first.Scalar()));
    if (!seen.insert(option).second) refuse(pair.first, fmt::format("{} is given twice", pair.first.Scalar()));
    requests = combine(requests, *option, pair.first, one_or_many(pair.second));
  }
  return requests;
}

/// YAML lets a line end in a bare CR, but yaml-cpp does not.
std::string with_line_feeds(std::istream& input, std::string_view file_name) {
  std::string text;
  for (std::istreambuf_iterator<char> next(input), end; next != end; ++next) {
    if (text.size() == kMostMiB << 20)
      throw UsageError(fmt::format("{} passes the limit of {} MiB", file_name, kMostMiB));
    text += *next;
  }
  for (std::size_t at = 0; (at = text.find('\r', at)) != std::string::npos; ++at) {
    const std::size_t following = text.find_first_not_of('\0', at + 1);  // UTF-16 has zeros between the two.
    if (following == std::string::npos || text[following] != '\n') text[at] = '\n';
  }
  return text;
}

std::vector<Problem> read_problems(const std::string& text, const Request& defaults) {
  std::vector<Problem> problems;
  std::set<Request> seen;
  for (const YAML::Node& document : YAML::LoadAll(text)) {
    if (document.IsNull()) continue;
    for (const YAML::Node& entry : one_or_many(document)) {
      try {
        for (const Request& request : expand(entry, defaults)) {
          if (seen.insert(request).second) problems.push_back(resolve(request));
        }
      } catch (const UsageError& error) {
        refuse(entry, error.what());
      }
    }
  }
  return problems;
}

}  // namespace

std::vector<Problem> read_yaml(std::istream& input, std::string_view file_name, const Request& defaults) {
  try {
    std::vector<Problem> problems = read_problems(with_line_feeds(input, file_name), defaults);
    if (problems.empty()) throw UsageError(fmt::format("{} holds no problems", file_name));
    return problems;
  } catch (const YAML::Exception& error) {
    throw UsageError(fmt::format("{}:{}: {}", file_name, error.mark.line + 1, error.msg));
  } catch (const std::ios_base::failure& error) {
    throw UsageError(fmt::format("cannot read {}: {}", file_name, error.code().message()));
  }
}

}  // namespace hiptape::bench
