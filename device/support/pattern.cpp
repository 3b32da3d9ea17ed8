#include "device/support/pattern.hpp"

#include <charconv>
#include <utility>

#include "device/support/format.hpp"
#include "device/support/text.hpp"

namespace hiptape {
namespace {

constexpr std::uint64_t kMaxExpandedSize = 2048;

// About how many characters and groups glibc makes of the expression: it writes every repetition out.
std::uint64_t expanded_size(std::string_view expression) {
  std::vector<std::uint64_t> group_starts;
  std::uint64_t size = 0;
  std::uint64_t last = 0;  // The size of what a repetition here would repeat.
  for (std::size_t i = 0; i < expression.size() && size <= kMaxExpandedSize; ++i) {
    const char character = expression[i];
    if (character == '+' || character == '{') {
      const std::string_view bounds =
          character == '+' ? "2" : expression.substr(i + 1, expression.find('}', i) - i - 1);
      std::uint64_t copies = 1;
      for (const std::string_view bound : split(bounds, ',')) {
        std::uint32_t count = 0;
        std::from_chars(bound.begin(), bound.end(), count);
        copies = std::max<std::uint64_t>(copies, count + (bounds.ends_with(',') ? 1ULL : 0ULL));
      }
      size += last * (copies - 1);
      last *= copies;
      if (character == '{' && bounds.find_first_not_of("0123456789,") == std::string_view::npos) i += bounds.size() + 1;
    } else if (character == ')' && !group_starts.empty()) {
      last = ++size - group_starts.back();
      group_starts.pop_back();
    } else {
      if (character == '(') group_starts.push_back(size);
      if (character == '\\') ++i;
      last = character == '*' || character == '?' ? last + 1 : 1;
      ++size;
    }
  }
  return size;
}

// Whether it repeats without bound something that can match nothing, as (a*)+ does. glibc takes exponential time over
// those.
bool repeats_emptiness(std::string_view expression) {
  struct Group {
    bool has_empty_branch = false;
    bool before_is_empty = true;  // In the current branch, before its last item.
    bool last_is_empty = true;

    bool can_be_empty() const { return has_empty_branch || (before_is_empty && last_is_empty); }
    void add(bool is_empty) { before_is_empty = std::exchange(last_is_empty, is_empty) && before_is_empty; }
  };
  std::vector<Group> groups(1);
  for (std::size_t i = 0; i < expression.size(); ++i) {
    const char character = expression[i];
    Group& group = groups.back();
    if (std::string_view("*+?{").find(character) != std::string_view::npos) {
      const std::size_t end = character == '{' ? std::min(expression.find('}', i), expression.size()) : i + 1;
      const std::string_view repetition = expression.substr(i, end - i);
      if (group.last_is_empty && i > 0 && (character == '*' || character == '+' || repetition.ends_with(',')))
        return true;
      group.last_is_empty |=
          character == '*' || character == '?' || repetition.starts_with("{0") || repetition.starts_with("{,");
      if (character == '{') i = end;
    } else if (character == '(') {
      groups.emplace_back();
    } else if (character == ')' && groups.size() > 1) {
      const bool is_empty = group.can_be_empty();
      groups.pop_back();
      groups.back().add(is_empty);
    } else if (character == '|') {
      group = {group.can_be_empty()};
    } else if (character == '[') {
      i = std::min(expression.find(']', i + (expression.substr(i).starts_with("[^") ? 3 : 2)), expression.size());
      group.add(false);
    } else if (character == '\\') {
      group.add(expression.substr(++i, 1).find_first_of("bB<>`'123456789") == 0);
    } else {
      group.add(character == '^' || character == '$');
    }
  }
  return false;
}

}  // namespace

KernelPattern::KernelPattern(std::string_view expression) {
  if (expanded_size(expression) > kMaxExpandedSize) {
    throw Failure("'{}' passes the limit of {} characters, with its repetitions written out", expression,
                  kMaxExpandedSize);
  }
  if (repeats_emptiness(expression)) throw Failure("'{}' repeats something that may be empty", expression);
  auto compiled = std::make_unique<regex_t>();
  if (const int error = regcomp(compiled.get(), std::string(expression).c_str(), REG_EXTENDED | REG_NOSUB)) {
    char reason[100];
    regerror(error, compiled.get(), reason, sizeof reason);
    throw Failure("'{}' is not a regular expression: {}", expression, reason);
  }
  compiled_.reset(compiled.release(), [](regex_t* regex) {
    regfree(regex);
    delete regex;
  });
}

bool KernelPattern::matches(std::string_view mangled_name) const {
  const auto occurs_in = [&](const std::string& name) {
    return regexec(compiled_.get(), name.c_str(), 0, nullptr, 0) == 0;
  };
  const std::string plain = demangle(mangled_name);
  return occurs_in(std::string(mangled_name)) || occurs_in(plain) || occurs_in(plain.substr(0, plain.rfind('(')));
}

}  // namespace hiptape
