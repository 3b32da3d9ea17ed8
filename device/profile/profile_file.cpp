#include "device/profile/profile_file.hpp"

#include <fcntl.h>
#include <toml++/toml.h>
#include <unistd.h>

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "device/profile/catalogue.hpp"
#include "device/support/file.hpp"
#include "device/support/format.hpp"
#include "device/support/text.hpp"

namespace hiptape {
namespace {

constexpr std::uint64_t kMaxProfileSize = 64 * kKiB;

struct Entry {
  std::string_view key;
  const toml::node* value;

  std::uint32_t line() const { return value->source().begin.line; }
  bool is_base() const { return equal_ignoring_case(key, "base"); }
};

// As --set would take it.
std::string text_of(const toml::node& value) {
  if (value.is_string()) return std::string(trim(value.as_string()->get()));
  if (value.is_integer()) return std::to_string(value.as_integer()->get());
  if (value.is_boolean()) return value.as_boolean()->get() ? "1" : "0";
  if (value.is_table()) throw Failure("a profile has no [sections] or dotted keys, only PROPERTY = VALUE");
  if (!value.is_array()) throw Failure("a value is a whole number, a string such as \"1.5GiB\", or a list of numbers");
  std::vector<std::string> items;
  for (const toml::node& item : *value.as_array()) items.push_back(text_of(item));
  return join(items, ",");
}

// The base first, then in the file's order.
std::vector<Entry> entries_of(const toml::table& table) {
  std::vector<Entry> entries;
  for (const auto& [key, value] : table) entries.push_back({key.str(), &value});
  std::ranges::sort(entries, {}, [](const Entry& entry) { return std::pair(!entry.is_base(), entry.line()); });
  return entries;
}

void apply(const Entry& entry, std::span<const Entry> earlier, Profile& profile) {
  for (const Entry& other : earlier) {
    if (equal_ignoring_case(other.key, entry.key)) throw Failure("line {} has set {} already", other.line(), other.key);
  }
  if (entry.is_base()) {
    profile = builtin_profile(text_of(*entry.value));
  } else {
    profile.set(entry.key, text_of(*entry.value));
  }
}

Profile read_profile(const File& file) try {
  const std::string content = file.read_all(kMaxProfileSize);
  if (content.find('\0') != std::string::npos) throw Failure("{} is not UTF-8 text; save it as that", file.path());
  const toml::table table = toml::parse(content);
  const std::vector<Entry> entries = entries_of(table);
  Profile profile = common_profile();
  std::vector<std::string> stated;
  for (const Entry& entry : entries) {
    try {
      apply(entry, {entries.data(), &entry}, profile);
    } catch (const Failure& failure) {
      throw Failure("{}:{}: {}", file.path(), entry.line(), failure.what());
    }
    if (!entry.is_base()) stated.push_back(formatted("{}={}", entry.key, text_of(*entry.value)));
  }
  if (profile.gcnArchName[0] == '\0' || profile.totalGlobalMem == 0) {
    throw Failure("{} needs a base, as in base = \"mi300x\", or at least gcnArchName and totalGlobalMem", file.path());
  }
  // One property may set others, but never one that the file states.
  std::vector<std::string> assignments = profile.assignments();
  assignments.insert(assignments.end(), stated.begin(), stated.end());
  return Profile::from_assignments(assignments);
} catch (const toml::parse_error& error) {
  throw Failure("{}:{}: {}", file.path(), error.source().begin.line, error.description());
}

}  // namespace

bool is_builtin_profile(std::string_view name) {
  return std::ranges::any_of(profile_names(), [&](std::string_view known) { return equal_ignoring_case(known, name); });
}

Profile load_profile(const std::string& choice) {
  const bool looks_like_file = choice.find_first_of("/.") != std::string::npos || access(choice.c_str(), F_OK) == 0;
  return looks_like_file && !is_builtin_profile(choice) ? read_profile(File(choice, O_RDONLY))
                                                        : builtin_profile(choice);
}

std::string profile_text(const Profile& profile) {
  std::ostringstream file;
  for (const std::string& assignment : profile.assignments()) {
    const std::string key = assignment.substr(0, assignment.find('='));
    const std::string value = assignment.substr(key.size() + 1);
    if (!is_text_property(key)) {
      const bool is_list = value.find(',') != std::string::npos;
      file << key << " = " << (is_list ? '[' + value + ']' : value) << '\n';
    } else if (printable(value) == value) {
      file << key << " = " << std::quoted(value) << '\n';
    } else {
      file << "# " << key << " is left out, since it is not text: " << printable(value) << '\n';
    }
  }
  return file.str();
}

}  // namespace hiptape
