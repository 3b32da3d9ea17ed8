#include "replay/trace/collector.hpp"

#include <x86intrin.h>

#include <chrono>

#include "device/api/call.hpp"
#include "replay/link/protocol.hpp"

namespace hiptape {
namespace {

// A record reaches the file within about this time, in case hiptape itself is killed.
constexpr Nanoseconds kFlushInterval = 200 * kMillisecond;

}  // namespace

Collector::Anchor Collector::Anchor::now() {
  // The closest of a few pairs, in case this thread is interrupted between the two.
  Anchor best{};
  Word best_gap = UINT64_MAX;
  for (int attempt = 0; attempt < 3; ++attempt) {
    const Word before = __rdtsc();
    const Nanoseconds time = std::chrono::steady_clock::now().time_since_epoch().count();
    if (const Word gap = __rdtsc() - before; gap < best_gap) {
      best = {before + gap / 2, time};
      best_gap = gap;
    }
  }
  return best;
}

// Turns the program's time stamps into ticks, along the line from the session's first anchor to a recent one.
class Collector::Clock {
 public:
  Clock(const Anchor& origin, Nanoseconds zero) : origin_(origin), zero_(zero) {}

  Word ticks(Word timestamp, Word skipped_time) {
    if (timestamp > recent_.timestamp) {
      recent_ = Anchor::now();
      slope_ =
          static_cast<double>(recent_.time - origin_.time) / static_cast<double>(recent_.timestamp - origin_.timestamp);
    }
    const auto ago = static_cast<double>(static_cast<std::int64_t>(recent_.timestamp - timestamp)) * slope_;
    return to_word((recent_.time - static_cast<Nanoseconds>(ago) + static_cast<Nanoseconds>(skipped_time) - zero_) /
                   Record::kTick);
  }

  Nanoseconds recent_time() const { return recent_.time; }

 private:
  Anchor origin_, recent_{};
  Nanoseconds zero_;
  double slope_ = 0;
};

Collector::Collector(TraceWriter& trace, Nanoseconds monotonic_start)
    : trace_(trace), monotonic_start_(monotonic_start) {}

void Collector::serve(Connection& connection) {
  const std::optional<Message> opening = connection.receive();
  if (!opening) return;
  WordReader message(opening->words);
  if (opening->topic == Topic::lane) return serve_lane(connection, message);
  const auto process = message.number<ProcessId>();
  if (opening->topic == Topic::process) trace_.add_process({process, read<ProcessIdentity>(message)});
  if (opening->topic == Topic::devices) trace_.add_devices(process, read<Profiles>(message));
}

void Collector::serve_lane(Connection& connection, WordReader opening) {
  const LaneInfo info{opening.number<LaneId>(), opening.number<ProcessId>(), opening.number(), opening.number<bool>()};
  trace_.add_lane(info);
  LaneWriter lane(trace_, info.id);
  Clock clock(origin_, monotonic_start_);
  Nanoseconds flushed_at = Anchor::now().time;
  Words record;  // The call under way, if any.
  bool has_calls = false;
  bool ended = false;

  const auto add_record = [&](Word flags) {
    const Word head = record[Record::kHead];
    record[Record::kHead] = (head - Record::size_in(head) + record.size()) | Record::flag_bits(flags);
    if (!Record::is_well_formed(record.span())) throw_overwritten();
    const Record whole(record.data());
    lane.add(whole);
    if (whole.api().family != Family::host && !std::exchange(has_calls, true)) has_calls_ = true;
    record.truncate(0);
  };

  while (true) {
    const std::optional<Message> message = connection.receive(kFlushInterval);
    if (!message && connection.peer_has_gone()) break;
    if (!message || clock.recent_time() - flushed_at > kFlushInterval) {
      lane.flush();
      flushed_at = Anchor::now().time;
    }
    if (!message) continue;
    WordReader reader(message->words);
    switch (message->topic) {
      case Topic::call_begun:
        if (message->words.size() < Record::kHeaderWords) throw_overwritten();
        if (!record.empty()) add_record(Record::kUnfinished);  // A signal handler jumped out of it.
        record.add(message->words);
        record[Record::kStart] = clock.ticks(record[Record::kStart], std::exchange(record[Record::kDuration], 0));
        break;
      case Topic::call_ended: {
        if (record.empty()) throw_overwritten();
        const WordSpan ending = reader.words(CallEnded::kWords);
        record[Record::kResult] = ending[CallEnded::kResult];
        const Word end = clock.ticks(ending[CallEnded::kTimestamp], ending[CallEnded::kSkippedTime]);
        record[Record::kDuration] = std::max(end, record[Record::kStart]) - record[Record::kStart];
        record.add(message->words.subspan(CallEnded::kWords));
        add_record(ending[CallEnded::kFlags]);
        break;
      }
      case Topic::piece: {
        const Digest digest{reader.number(), reader.number()};
        const Bytes piece = reader.bytes();
        if (piece.size() > kPieceSize) throw_overwritten();
        lane.add_piece(digest, piece);
        break;
      }
      case Topic::kernel: trace_.add_kernel(read<Kernel>(reader)); break;
      case Topic::thread_ended: ended = true; break;
      default: throw_overwritten();
    }
  }
  if (!record.empty()) add_record(Record::kUnfinished);
  lane.flush();
  if (ended) trace_.end_lane(info.id);
}

}  // namespace hiptape
