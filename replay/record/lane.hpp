#pragma once

#include <mutex>
#include <unordered_set>

#include "replay/capture/encoding.hpp"
#include "replay/capture/rows.hpp"
#include "replay/format/catalog.hpp"
#include "replay/link/connection.hpp"
#include "replay/record/company.hpp"
#include "replay/record/frontier.hpp"

namespace hiptape {

// The pieces that this process has sent.
class SentPieces {
 public:
  bool contains(const Digest& digest) {
    const std::scoped_lock lock(mutex_);
    return digests_.contains(digest);
  }
  void add(const Digest& digest) {
    const std::scoped_lock lock(mutex_);
    digests_.insert(digest);
  }

 private:
  std::mutex mutex_;
  std::unordered_set<Digest, DigestHash> digests_;
};

// Sends one lane's records to the hiptape process, for one thread at a time. A record goes in two halves, before and
// after the call, so that a crash inside the call leaves the first.
class RecordingLane final : public NameListener {
 public:
  RecordingLane(Arena& arena, ProcessId process, Word thread_key, bool is_callbacks, SentPieces& pieces,
                Company& company);

  LaneId id() const { return id_; }
  bool is_open() const { return open_; }  // Between begin and end.
  bool is_unheard() const { return connection_.peer_has_gone(); }
  Mark mark(Stage stage) const { return {id_, position_of(index_, stage)}; }
  Issuer issuer() const { return {&position_, mark(Stage::done).position, std::this_thread::get_id()}; }

  void begin(const Call& call, Runtime& runtime);
  Words& notes() { return words_; }
  void end(const Call& call);

  // A number that no other region or download has.
  Word new_name() { return Word{id_} << 40 | ++names_given_; }

  // Notes that what follows came after `mark`, unless the lane's own order says so already.
  void add_after(const Mark& mark);
  // Notes the bytes, in the record or as pieces. If they `may_change` meanwhile, each piece still agrees with its
  // digest.
  void add_data(Rows rows, bool may_change = false);
  void add_host_pointers(const Words& pairs);

  Company::Seat& seat() { return seat_; }  // A call that is no query takes it.

  void send(Topic topic, WordSpan words) { connection_.send(topic, words); }

 private:
  void named(const Kernel& kernel) override;

  LaneId id_;
  Connection connection_;
  std::atomic<Word>& position_;
  SentPieces& pieces_;
  Words words_;
  bool open_ = false;
  Word index_ = 0;
  Word names_given_ = 0;
  Mark last_after_;
  Word last_named_ = 0;
  std::unordered_set<Word> named_;
  std::vector<std::byte> gathered_;
  Company::Seat seat_;
};

}  // namespace hiptape
