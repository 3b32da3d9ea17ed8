// Messages over one channel of the arena.
#pragma once

#include <unistd.h>

#include <functional>
#include <optional>

#include "replay/link/arena.hpp"
#include "replay/link/protocol.hpp"

namespace hiptape {

enum class Topic : std::uint8_t {
  // While recording. A channel starts with `lane`, or holds only entries.
  process,
  devices,
  kernel,
  lane,
  call_begun,
  call_ended,
  piece,
  thread_ended,
  // While replaying. Each of these opens a channel, and is answered with `reply` messages.
  claim_process,
  read_lane,
  argument_types,
  divergence,
  reply,
  finding,  // Of --check.
};

struct Message {
  Topic topic;
  WordSpan words;  // Until the next receive.
};

class Connection {
 public:
  // The program's end of a new channel. Throws Failure if all are in use.
  explicit Connection(Arena& arena);
  // hiptape's end. `peer_is_alive` is asked only while waiting.
  Connection(Arena& arena, std::size_t channel, std::function<bool()> peer_is_alive);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  // Makes no system call unless the ring is filling up. Once the other side has gone, messages are dropped.
  void send(Topic topic, WordSpan words) {
    const std::size_t start = written_ % Ring::kWords;
    const std::size_t size = words.size() + 1;
    if (written_ + size > write_limit_ || start + size > Ring::kWords) [[unlikely]]
      return send_slowly(topic, words, {});
    Word* next = &out_.words[start];
    // The reader's processor had these lines last, and the program's next lock would wait for them.
    for (std::size_t ahead = 0; ahead < size; ahead += kWordsPerLine) {
      asm("prefetchw %c1(%0)" : : "r"(next + ahead), "i"(kPrefetchDistance));
    }
    *next = head(topic, words.size());
    // Word by word, as they have just been written: a wider load would stall until those stores are done.
#pragma GCC unroll 4
    for (const volatile Word& word : words) *++next = word;
    out_.written.store(written_ += size, std::memory_order_release);
  }

  // The message is `words`, then `tail` padded to a whole word.
  void send_slowly(Topic topic, WordSpan words, Bytes tail);

  // Sends, and wakes the other side at once.
  void send_now(Topic topic, WordSpan words);
  void wake_peer() { out_.reader.ring(); }

  // Waits for a message, for ever or for about `timeout`. Nothing comes back after that, or when no more will come.
  std::optional<Message> receive(std::optional<Nanoseconds> timeout = std::nullopt);

  // Whether the other side has closed its end or died, as far as this side has noticed.
  bool peer_has_gone() const { return peer_has_gone_; }

 private:
  static constexpr std::size_t kWordsPerLine = 8;
  static constexpr int kPrefetchDistance = 512;  // Bytes.

  static constexpr Word head(Topic topic, std::size_t size) { return static_cast<Word>(topic) | size << 8; }

  void put(Bytes whole_words);
  bool make_room();
  bool fill_inbox(std::size_t wanted, std::optional<Nanoseconds> timeout);

  Arena& arena_;
  std::size_t channel_;
  Ring& out_;
  Ring& in_;
  std::function<bool()> peer_is_alive_;
  pid_t maker_ = getpid();
  bool peer_has_gone_ = false;
  Word written_ = 0;
  Word write_limit_ = 0;  // Up to here there is room, and no need to wake the reader.
  Words inbox_;
  std::size_t inbox_used_ = 0;
};

// Opens a channel for one message, and waits until hiptape has dealt with it. Returns the reply, if there was one.
std::optional<Words> ask(Arena& arena, Topic topic, const Words& message);

}  // namespace hiptape
