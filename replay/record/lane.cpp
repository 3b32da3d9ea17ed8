#include "replay/record/lane.hpp"

#include <x86intrin.h>

#include "device/host.hpp"
#include "replay/format/piece.hpp"

namespace hiptape {
namespace {

constexpr std::size_t kMostHostPointers = 1 << 20;  // In one note, which has to fit in its record.

LaneId new_lane_id(Arena& arena) {
  const LaneId id = arena.lane_count++;
  if (id >= Arena::kMaxLanes) throw Failure("the program has passed the limit of {} threads", Arena::kMaxLanes);
  return id;
}

// The hiptape process turns these two into the program's time, which keeps that work out of the program.
void stamp(Word& timestamp, Word& skipped_time) {
  timestamp = __rdtsc();
  skipped_time = to_word(hiptape_process.skipped_time.load(std::memory_order_relaxed));
}

}  // namespace

RecordingLane::RecordingLane(Arena& arena, ProcessId process, Word thread_key, bool is_callbacks, SentPieces& pieces,
                             Company& company)
    : id_(new_lane_id(arena)),
      connection_(arena),
      position_(arena.lanes[id_].position),
      pieces_(pieces),
      seat_(company, id_, position_, !is_callbacks) {
  connection_.send(Topic::lane, {{id_, process, thread_key, to_word(is_callbacks)}});
}

[[gnu::hot]] void RecordingLane::begin(const Call& call, Runtime& runtime) {
  if (!seat_.is_taken() && !call.api.is(trait::Query)) [[unlikely]]
    seat_.take();
  encode_inputs(call, runtime, *this, words_);
  stamp(words_[Record::kStart], words_[Record::kDuration]);
  connection_.send(Topic::call_begun, words_.span());
  position_.store(position_of(index_, Stage::entered), std::memory_order_relaxed);
  words_.truncate(CallEnded::kWords);
  open_ = true;
}

[[gnu::hot]] void RecordingLane::end(const Call& call) {
  // Replay cannot wait in a reading, which an allocator may take under its own lock.
  if (seat_.has_news() && !is_reading(call.api)) [[unlikely]]
    seat_.exchange_news(words_, mark(Stage::done).position);
  // A text's address means nothing later; its note holds the text.
  words_[CallEnded::kResult] = call.api.returns == Returns::text ? 0 : call.result;
  words_[CallEnded::kFlags] = call.unmodelled ? Word{Record::kUnmodelled} : 0;
  stamp(words_[CallEnded::kTimestamp], words_[CallEnded::kSkippedTime]);
  if (words_.size() > Record::kMaxWords / 2) throw Failure("{} moved more data than a trace can hold", call.api.name);
  connection_.send(Topic::call_ended, words_.span());
  position_.store(position_of(index_++, Stage::done), std::memory_order_release);
  open_ = false;
}

void RecordingLane::add_after(const Mark& mark) {
  if (mark.position == 0 || mark.lane == id_ || std::exchange(last_after_, mark) == mark) return;
  add_note(words_, note::After{mark.lane, mark.position});
}

void RecordingLane::add_data(Rows rows, bool may_change) {
  const auto next = [&](std::size_t size) -> Bytes {
    if (!may_change && rows.is_contiguous_for(size)) return rows.next(size);
    gathered_.resize(size);
    rows.gather(gathered_);
    return gathered_;
  };
  if (rows.size() < kMaxInlineData) return add_note(words_, NoteKind::bytes, 0, next(rows.size()));
  words_.add(note_head(NoteKind::pieces, 0, divide_up(rows.size(), kPieceSize) * sizeof(Digest)));
  while (rows.left() > 0) {
    const Bytes piece = next(std::min(rows.left(), kPieceSize));
    const Digest digest = hash128(piece);
    words_.add({{digest.low, digest.high}});
    if (pieces_.contains(digest)) continue;
    connection_.send_slowly(Topic::piece, {{digest.low, digest.high, piece.size()}}, piece);
    pieces_.add(digest);
  }
}

void RecordingLane::add_host_pointers(const Words& pairs) {
  const WordSpan kept = pairs.span().first(std::min(pairs.size(), 2 * kMostHostPointers));
  if (!kept.empty()) add_note(words_, NoteKind::host_pointers, 0, std::as_bytes(kept));
}

[[gnu::hot]] void RecordingLane::named(const Kernel& kernel) {
  const Word key = kernel.identity ^ kernel.code_digest;
  if (std::exchange(last_named_, key) == key || !named_.insert(key).second) return;
  connection_.send(Topic::kernel, message_of(kernel).span());
}

}  // namespace hiptape
