#include "src/cli/device_choice.hpp"

#include <fcntl.h>
#include <toml++/toml.h>
#include <unistd.h>

#include "device/profile/catalogue.hpp"
#include "device/support/text.hpp"
#include "replay/trace/trace.hpp"

namespace hiptape::cli {
namespace {

constexpr std::uint64_t kMaxProfileSize = 64 * kKiB;

// As --set would take it.
std::string text_of(const toml::node& value) {
  if (value.is_string()) return value.as_string()->get();
  if (value.is_integer()) return std::to_string(value.as_integer()->get());
  if (value.is_boolean()) return value.as_boolean()->get() ? "1" : "0";
  if (!value.is_array()) throw Failure("a value is a whole number, a string or a list of numbers");
  std::vector<std::string> items;
  for (const toml::node& item : *value.as_array()) items.push_back(text_of(item));
  return join(items, ",");
}

Profile read_profile(const File& file) try {
  const toml::table table = toml::parse(file.read_all(kMaxProfileSize));
  std::vector<std::pair<std::string_view, const toml::node*>> entries;
  for (const auto& [key, value] : table) entries.emplace_back(key.str(), &value);
  // The base first, then in the file's order: one property may set others.
  const auto is_base = [](const auto& entry) { return equal_ignoring_case(entry.first, "base"); };
  std::ranges::sort(entries, {},
                    [&](const auto& entry) { return is_base(entry) ? 0 : entry.second->source().begin.line; });

  Profile profile = common_profile();
  for (const auto& entry : entries) {
    try {
      if (is_base(entry)) {
        profile = builtin_profile(text_of(*entry.second));
      } else {
        profile.set(entry.first, text_of(*entry.second));
      }
    } catch (const Failure& failure) {
      throw Failure("{}:{}: {}", file.path(), entry.second->source().begin.line, failure.what());
    }
  }
  if (profile.gcnArchName[0] == '\0' || profile.totalGlobalMem == 0) {
    throw Failure("{} needs a base, as in base = \"mi300x\", or at least gcnArchName and totalGlobalMem", file.path());
  }
  return profile;
} catch (const toml::parse_error& error) {
  throw Failure("{}:{}: {}", file.path(), error.source().begin.line, error.description());
}

Profile device_of_trace(const Trace& trace) {
  for (const auto& [id, process] : trace.processes()) {
    if (process.devices && !process.devices->empty()) return Profile::from_assignments(process.devices->front());
  }
  throw Failure("{} holds no device", trace.file().path());
}

}  // namespace

Profile choose_device(const std::string& choice) {
  const auto is_choice = [&](std::string_view name) { return equal_ignoring_case(name, choice); };
  const bool looks_like_file = choice.find_first_of("/.") != std::string::npos || access(choice.c_str(), F_OK) == 0;
  if (!looks_like_file || std::ranges::any_of(profile_names(), is_choice)) return builtin_profile(choice);
  const File file(choice, O_RDONLY);
  std::byte first{};
  const bool is_trace = file.size() > 0 && file.read_at(0, {&first, 1}) && first == std::byte(FileHeader::kMagic[0]);
  return is_trace ? device_of_trace(Trace(choice)) : read_profile(file);
}

}  // namespace hiptape::cli
