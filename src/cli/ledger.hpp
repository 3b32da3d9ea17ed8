#pragma once

#include <array>
#include <map>

#include "replay/format/print.hpp"
#include "replay/trace/trace.hpp"

namespace hiptape::cli {

// The memory and handles that are live at one point of a trace, with names for them.
//
// Each thread counts what it makes, so that names do not depend on how threads interleave: buffer#3 is the main
// thread's third allocation, and stream#2.1 is the first stream of thread 2.
class Ledger {
 public:
  static constexpr std::string_view kMemoryKinds[] = {"device", "pinned", "registered", "managed"};  // As MemoryKind.
  using Usage = std::array<Word, std::size(kMemoryKinds)>;                                           // In bytes.

  // Gives a lane's part in names: "" or "2.". The default uses the number that Trace::label shows.
  using Prefixer = std::function<std::string(const Trace::Lane&)>;
  explicit Ledger(Prefixer prefix = {});

  // Takes the records in the order of time. What one releases keeps its name until the next.
  void follow(const LaneCursor& cursor);

  // For a Printer of the record that was followed last. It refers to this ledger.
  PrintStyle style() const;

  const Usage& usage() const { return process_->usage; }  // Of that record's process.

 private:
  using Key = std::pair<Kind, Word>;  // An allocation's is its first address.

  // What one lane makes of one kind.
  struct Series {
    std::string stem;  // "buffer#2."
    Word count = 0;
  };

  struct Object {
    const Series* series;
    Word number;
    Word size;
    Nanoseconds made;  // When the call that made it ended.
  };

  struct Process {
    std::map<Key, Object> objects;
    // A call that began earlier may be given what a later one has yet to be seen releasing. Those wait here.
    std::map<Key, Object> outgoing;
    Usage usage{};
  };

  void add(const Trace::Lane& lane, std::string_view noun, Key key, Word size, Nanoseconds made);
  void add_handles(const Trace::Lane& lane, const Record& record, const Note& output);
  void note_release(const Record& record, bool is_memory);
  bool is_outgoing(const Key& key) const;
  bool write_label(TextBuffer& out, Kind kind, Word value) const;

  Prefixer prefix_;
  std::map<ProcessId, Process> processes_;
  std::map<std::pair<LaneId, std::string_view>, Series> series_;
  // Of the last record.
  Process* process_ = nullptr;
  Nanoseconds start_ = 0;
  std::optional<Key> released_;
};

}  // namespace hiptape::cli
