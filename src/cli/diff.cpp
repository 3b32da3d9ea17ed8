// hiptape diff: two listings, aligned thread by thread.
#include <deque>
#include <set>
#include <unordered_map>

#include "device/support/text.hpp"
#include "replay/format/ignore.hpp"
#include "src/cli/listing.hpp"
#include "src/cli/reading.hpp"
#include "src/cli/terminal.hpp"

namespace hiptape::cli {
namespace {

constexpr std::size_t kContext = 3;
constexpr std::size_t kLookAhead = 20'000;  // A longer insertion is shown as changed calls.

// A line, with the numbers of its objects set apart: one more allocation renumbers all that follow it.
struct Parts {
  struct Mention {
    std::string_view name;
    bool is_output;
  };

  explicit Parts(std::string_view text) {
    shape.reserve(text.size());
    std::size_t done = 0;
    for (std::size_t mark = text.find('#'); mark != std::string::npos; mark = text.find('#', done)) {
      std::size_t start = mark;
      std::size_t end = mark + 1;
      while (start > 0 && text[start - 1] >= 'a' && text[start - 1] <= 'z') --start;
      while (end < text.size() && (text[end] == '.' || (text[end] >= '0' && text[end] <= '9'))) ++end;
      mentions.push_back({text.substr(start, end - start), start > 0 && text[start - 1] == '['});
      shape.append(text, done, mark + 1 - done);
      done = end;
    }
    shape.append(text, done);
  }

  std::string shape;
  std::vector<Mention> mentions;
};

// Most lines equal their partners, and are never taken apart.
struct Entry {
  const Parts& parts() const { return parsed ? *parsed : parsed.emplace(text); }

  Word number;
  std::string text;
  mutable std::optional<Parts> parsed = {};
};

// The lines of one section that are still to be compared.
class Side {
 public:
  Side(const Listing& listing, const Listing::Key& key) {
    const auto found = listing.sections().find(key);
    if (found == listing.sections().end()) return;
    reader_.emplace(listing, found->second);
    label_ = found->second.label;
  }

  // Null past the end.
  const Entry* at(std::size_t index) {
    while (reader_ && index >= ahead_.size()) {
      const std::optional<Listing::Line> line = reader_->next();
      if (!line) return nullptr;
      ahead_.push_back({line->number, std::string(line->text)});
    }
    return index < ahead_.size() ? &ahead_[index] : nullptr;
  }

  std::string take() {
    std::string text = std::move(ahead_.front().text);
    ahead_.pop_front();
    return text;
  }

  // Where the next line is, for `dump`.
  std::string place() {
    if (!reader_) return "no such thread";
    if (at(0) == nullptr) return "end of " + label_;
    return at(0)->number == 0 ? label_ : formatted("{}, call {}", label_, at(0)->number);
  }

 private:
  std::optional<Listing::Reader> reader_;
  std::string label_;
  std::deque<Entry> ahead_;
};

// How many lines to pass on each side to reach the nearest two of one shape.
std::pair<std::size_t, std::size_t> realign(Side& old_side, Side& new_side) {
  if (old_side.at(0) == nullptr) return {0, 1};
  if (new_side.at(0) == nullptr) return {1, 0};
  std::unordered_map<std::string_view, std::size_t> old_seen, new_seen;
  std::size_t old_count = 0, new_count = 0;
  for (std::size_t depth = 0; depth < kLookAhead; ++depth) {
    const Entry* before = old_side.at(depth);
    const Entry* after = new_side.at(depth);
    if (before == nullptr && after == nullptr) break;
    if (before != nullptr && after != nullptr && before->parts().shape == after->parts().shape) {
      return depth == 0 ? std::pair<std::size_t, std::size_t>(1, 1) : std::pair(depth, depth);
    }
    if (before != nullptr) {
      if (new_seen.contains(before->parts().shape)) return {depth, new_seen[before->parts().shape]};
      old_seen.emplace(before->parts().shape, old_count++);
    }
    if (after != nullptr) {
      if (old_seen.contains(after->parts().shape)) return {old_seen[after->parts().shape], depth};
      new_seen.emplace(after->parts().shape, new_count++);
    }
  }
  return {old_count, new_count};
}

class Differ {
 public:
  explicit Differ(std::string heading) : heading_(std::move(heading)) {}

  void compare(std::size_t process, Side old_side, Side new_side) {
    if (std::exchange(process_, process) != process) renamed_.clear();
    context_.clear();
    std::size_t alike = SIZE_MAX / 2;  // Lines since the last difference.
    while (old_side.at(0) != nullptr || new_side.at(0) != nullptr) {
      if (old_side.at(0) != nullptr && new_side.at(0) != nullptr && correspond(*old_side.at(0), *new_side.at(0))) {
        old_side.take();
        pass(new_side.take(), alike++ < kContext);
        continue;
      }
      if (std::exchange(alike, 0) > 2 * kContext) begin_hunk(old_side, new_side);
      for (const std::string& line : std::exchange(context_, {})) print(" {}", line);
      const auto [removed, added] = realign(old_side, new_side);
      // A call that was changed still makes the object that later calls use.
      for (std::size_t i = 0; i < std::min(removed, added); ++i)
        pair_outputs(old_side.at(i)->parts(), new_side.at(i)->parts());
      for (std::size_t i = 0; i < removed; ++i) print_line(coloured(Colour::red, '-' + old_side.take()));
      for (std::size_t i = 0; i < added; ++i) print_line(coloured(Colour::green, '+' + new_side.take()));
    }
  }

  bool found_differences() const { return heading_.empty(); }

 private:
  bool correspond(const Entry& before, const Entry& after) {
    if (renamed_.empty() && before.text == after.text) return true;
    if (before.parts().shape != after.parts().shape) return false;
    pair_outputs(before.parts(), after.parts());
    return std::ranges::equal(before.parts().mentions, after.parts().mentions,
                              [&](const auto& old_one, const auto& new_one) {
                                const auto found = renamed_.find(std::string(old_one.name));
                                return (found != renamed_.end() ? found->second : old_one.name) == new_one.name;
                              });
  }

  void pair_outputs(const Parts& before, const Parts& after) {
    for (std::size_t i = 0; i < std::min(before.mentions.size(), after.mentions.size()); ++i) {
      const Parts::Mention& old_one = before.mentions[i];
      const Parts::Mention& new_one = after.mentions[i];
      // Until there is a difference, equal things have equal names.
      if (found_differences() && old_one.is_output && new_one.is_output && old_one.name != new_one.name) {
        renamed_[std::string(old_one.name)] = new_one.name;
      }
    }
  }

  void pass(std::string line, bool is_near_difference) {
    if (is_near_difference) return print(" {}", line);
    context_.push_back(std::move(line));
    if (context_.size() > kContext) context_.pop_front();
  }

  void begin_hunk(Side& old_side, Side& new_side) {
    if (!heading_.empty()) print_line(coloured(Colour::bold, std::exchange(heading_, {})));
    print_line(coloured(Colour::cyan, formatted("@@ -{} +{} @@", old_side.place(), new_side.place())));
  }

  std::string heading_;  // Until it has been printed.
  std::deque<std::string> context_;
  std::size_t process_ = 0;
  std::unordered_map<std::string, std::string> renamed_;  // The new names of that process's objects.
};

std::string title_of(const Trace& trace) {
  return printable(trace.file().path()) + (trace.is_simulated() ? " (simulated)" : "");
}

void name_changed_kernels(const Trace& before, const Trace& after) {
  for (const Kernel& kernel : before.kernels()) {
    const auto found = after.names().find(kernel.identity);
    if (found == after.names().end() || found->second.code_digest == before.names().at(kernel.identity).code_digest) {
      continue;
    }
    say("note: the machine code of {} differs", demangle(kernel.name));
  }
}

}  // namespace

int diff(const std::string& first, const std::string& second, const Comparison& comparison) {
  Trace before(first);
  Trace after(second);
  // What follows the damage would look like missing calls.
  for (Trace* trace : {&before, &after}) {
    trace->check_pieces();
    finish_reading(*trace);
  }
  const Listing old_lines(before, comparison);
  const Listing new_lines(after, comparison);
  std::set<Listing::Key> keys;
  for (const Listing* listing : {&old_lines, &new_lines}) {
    for (const auto& [key, section] : listing->sections()) keys.insert(key);
  }
  buffer_output();
  Differ differ(formatted("--- {}\n+++ {}", title_of(before), title_of(after)));
  for (const Listing::Key& key : keys) differ.compare(std::get<0>(key), {old_lines, key}, {new_lines, key});
  flush_output();
  if (!IgnoreRules(comparison.ignore).kernel_code()) name_changed_kernels(before, after);
  return differ.found_differences() ? 1 : 0;
}

}  // namespace hiptape::cli
