#include "replay/play/lane.hpp"

namespace hiptape {
namespace {

constexpr std::size_t kLongestWindow = kMiB;  // In words. A longer one loses its start to a search for its end.
constexpr Word kLongestRelease = 1'000'000;   // Records in a run of releases.

// What a release gives up is its first parameter.
Word object_of(const Record& release) { return release.params()[0]; }

}  // namespace

void PlayingLane::reach(Word index, Stage stage) const {
  const Word reached = position_of(index, stage);
  if (reached > position()) progress().position.store(reached, std::memory_order_release);
}

bool PlayingLane::load(Entry& entry) {
  if (entry.index >= info.records) return false;
  if (!connection_) {
    connection_.emplace(arena_);
    connection_->send_now(Topic::read_lane, {{info.id}});
  }
  const std::optional<Message> records = connection_->receive();
  if (!records) throw Failure("the hiptape process has stopped reading the trace");
  releases_.reset();
  buffer_.drop_front(cursor_.offset);
  entry.offset -= cursor_.offset;  // `entry` may be the cursor itself.
  cursor_.offset = 0;
  buffer_.add(records->words.subspan(1));
  const bool is_last = records->words[0] != 0;
  if (is_last) connection_.reset();
  return true;
}

std::optional<PlayingLane::Entry> PlayingLane::next_required() {
  for (Entry entry = cursor_; entry.index < info.required_end && has_record_at(entry); entry = after(entry)) {
    if (at(entry).is_required() && !at(entry).has(Record::kTaken)) return entry;
    if (entry.offset - cursor_.offset > kLongestWindow) skip_to(entry);
  }
  return std::nullopt;
}

void PlayingLane::index_releases() {
  Entry end = cursor_;
  for (; end.index < cursor_.index + kLongestRelease && has_record_at(end); end = after(end)) {
    const Record record = at(end);
    if (record.has(Record::kTaken) || !record.is_required()) continue;
    if (!record.api().is(trait::Releases) || record.has(Record::kUnfinished)) break;
  }
  releases_ = {{}, cursor_, end};
  for (Entry entry = cursor_; entry.index < end.index; entry = after(entry)) {
    if (at(entry).api().is(trait::Releases)) releases_->by_object.emplace(object_of(at(entry)), entry);
  }
}

std::optional<PlayingLane::Entry> PlayingLane::find_later_release(const Record& actual,
                                                                  const std::function<bool(const Record&)>& matches) {
  if (!releases_ || cursor_.index >= releases_->end.index) index_releases();
  const auto is_it = [&](const auto& known) {
    return !at(known.second).has(Record::kTaken) && matches(at(known.second));
  };
  const std::multimap<Word, Entry>& by_object = releases_->by_object;
  const auto [first, last] = by_object.equal_range(object_of(actual));
  auto found = std::find_if(first, last, is_it);
  // An object that has moved goes by another name in the trace.
  if (found == last) found = std::ranges::find_if(by_object, is_it);
  if (found == by_object.end()) return std::nullopt;
  for (Entry& next = releases_->passed; next.index < found->second.index; next = after(next)) pass_over(next);
  return found->second;
}

void PlayingLane::pass_over(const Entry& entry) {
  const Record record = at(entry);
  if (record.has(Record::kTaken) || record.has(Record::kDelivered) || !record.notes().find(NoteKind::settled, 0))
    return;
  if (passed_over.size() > Record::kMaxWords)
    throw Failure("the trace has too many waits that the program does not make");
  passed_over.add(record.words());
  set_flag(entry, Record::kDelivered);
}

void PlayingLane::skip_to(Entry entry) {
  for (; cursor_.index < entry.index; cursor_ = after(cursor_)) pass_over(cursor_);
}

void PlayingLane::take_out_of_turn(const Entry& entry, Words& copy) {
  copy.truncate(0);
  copy.add(at(entry).words());
  set_flag(entry, Record::kTaken);
  if (at(entry).is_required()) required_taken_end_ = std::max(required_taken_end_, entry.index + 1);
}

void PlayingLane::take(const Entry& entry, Words& copy) {
  take_out_of_turn(entry, copy);
  if (at(entry).is_required()) {
    skip_to(entry);
    Word end = entry.index + 1;
    for (Entry later = after(entry); later.index < required_taken_end_; later = after(later)) {
      if (!at(later).is_required()) continue;
      if (!at(later).has(Record::kTaken)) break;
      end = later.index + 1;
    }
    progress().required_end.store(end, std::memory_order_relaxed);
  }
  // Records that the program no longer asks for must not hold the window back.
  while (cursor_.index <= entry.index &&
         (at(cursor_).has(Record::kTaken) || entry.index - cursor_.index > kHorizon / 2)) {
    skip_to(after(cursor_));
  }
  while (cursor_.offset < buffer_.size() && at(cursor_).has(Record::kTaken)) cursor_ = after(cursor_);
}

}  // namespace hiptape
