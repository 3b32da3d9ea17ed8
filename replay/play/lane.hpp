#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "device/support/mutex.hpp"
#include "replay/link/connection.hpp"
#include "replay/play/runner.hpp"

namespace hiptape {

// One recorded lane as the player uses it up. Required records are taken in order. The optional ones before the next
// of those are the lane's window: they may be taken in any order, or not at all.
class PlayingLane {
 public:
  struct Entry {
    std::size_t offset;
    Word index;
  };

  PlayingLane(Arena& arena, const LaneInfo& lane_info) : info(lane_info), arena_(arena) {}

  // These need no lock.
  bool has_required_left() const { return progress().required_end.load(std::memory_order_relaxed) < info.required_end; }
  Word position() const { return progress().position.load(std::memory_order_acquire); }
  void reach(Word index, Stage stage) const;

  // The rest need `mutex`. A record lasts until the next call.
  Record at(const Entry& entry) const { return Record(&buffer_[entry.offset]); }
  std::optional<Entry> next_required();
  // If the next required record is a release: the first of the untaken ones straight after it that `matches` accepts.
  // What those before it brought the host goes to `passed_over`.
  std::optional<Entry> find_later_release(const Record& actual, const std::function<bool(const Record&)>& matches);

  // The first untaken record of the window that `matches` accepts.
  template <class Predicate>
  std::optional<Entry> find_optional(Predicate matches);
  // Likewise among all the records that happen to be loaded, taken or not, before the window and past it.
  template <class Predicate>
  std::optional<Entry> find_loaded(Predicate matches);
  std::optional<Entry> first_untaken() { return has_record_at(cursor_) ? std::optional(cursor_) : std::nullopt; }

  // Copies the record to `copy`. Taking a required one closes the window before it.
  void take(const Entry& entry, Words& copy);
  // Likewise, but leaves the records before it to be taken.
  void take_out_of_turn(const Entry& entry, Words& copy);
  void set_flag(const Entry& entry, Record::Flag flag) { buffer_[entry.offset] |= Record::flag_bits(flag); }
  // Moves the window's start up to `entry`.
  void skip_to(Entry entry);

  const LaneInfo info;
  Mutex mutex;
  // Records that were passed over, and that brought data to the host. Whoever passed them has to deliver that.
  Words passed_over;
  std::atomic<bool> claimed = false;           // By a thread, as its own.
  std::atomic<bool> in_callback = false;       // The program's code is running for it.
  std::atomic<bool> is_waiting = false;        // For another lane.
  std::atomic<Runner*> runner = nullptr;       // The thread that has claimed it, or that took its last record.
  std::atomic<Nanoseconds> recorded_time = 0;  // The end of that record.

  static constexpr Word kHorizon = 256;  // How far find_optional looks.

 private:
  Arena::LaneProgress& progress() const { return arena_.lanes[info.id]; }
  Entry after(const Entry& entry) const { return {entry.offset + at(entry).size(), entry.index + 1}; }
  bool has_record_at(Entry& entry) { return entry.offset < buffer_.size() || load(entry); }
  bool load(Entry& entry);
  void pass_over(const Entry& entry);
  void index_releases();

  Arena& arena_;
  std::optional<Connection> connection_;
  Words buffer_;
  Entry cursor_{0, 0};           // Everything before it has been used.
  Word required_taken_end_ = 0;  // One past the last required record that has been taken, in turn or not.

  // The run of releases at the cursor, once one of them has come out of turn.
  struct Releases {
    std::multimap<Word, Entry> by_object;
    Entry passed, end;
  };
  std::optional<Releases> releases_;
};

template <class Predicate>
std::optional<PlayingLane::Entry> PlayingLane::find_optional(Predicate matches) {
  for (Entry entry = cursor_; entry.index < cursor_.index + kHorizon && has_record_at(entry); entry = after(entry)) {
    const Record record = at(entry);
    if (record.has(Record::kTaken)) continue;
    if (matches(record)) return entry;
    if (record.is_required()) break;
  }
  return std::nullopt;
}

template <class Predicate>
std::optional<PlayingLane::Entry> PlayingLane::find_loaded(Predicate matches) {
  has_record_at(cursor_);
  for (Entry entry{0, 0}; entry.offset < buffer_.size(); entry = after(entry)) {
    if (matches(at(entry))) return entry;
  }
  return std::nullopt;
}

}  // namespace hiptape
