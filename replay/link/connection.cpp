#include "replay/link/connection.hpp"

#include <sys/mman.h>

namespace hiptape {
namespace {

constexpr std::size_t kWakeEvery = Ring::kWords / 4;
constexpr std::size_t kReadAtOnce = Ring::kWords / 16;  // Keeps the inbox in the cache.
constexpr Nanoseconds kNap = 20 * kMillisecond;         // Between looks at a quiet ring.
constexpr Nanoseconds kShortNap = 2 * kMillisecond;

std::size_t claim_channel(Arena& arena) {
  for (std::size_t channel = 0; channel < Arena::kChannels; ++channel) {
    auto expected = Arena::ChannelState::free;
    if (!arena.channel_states[channel].compare_exchange_strong(expected, Arena::ChannelState::opening)) continue;
    arena.uncover(channel);
    return channel;
  }
  throw Failure("more than {} of the program's threads are using HIP or the clock at once", Arena::kChannels);
}

}  // namespace

Connection::Connection(Arena& arena)
    : arena_(arena),
      channel_(claim_channel(arena)),
      out_(arena.channels[channel_].up),
      in_(arena.channels[channel_].down),
      peer_is_alive_([&arena] { return arena.launcher_is_alive(); }) {
  // Reading it too orders this thread after the channel's last user, in a way that ThreadSanitizer can see.
  arena.channel_users[channel_].exchange(2);
  for (Ring* ring : {&out_, &in_}) {
    ring->written = ring->read = 0;
    ring->writer_closed = ring->reader_closed = false;
  }
  arena.channel_owners[channel_] = maker_;
  arena.channel_states[channel_] = Arena::ChannelState::open;
  arena.channel_opened.ring();
}

Connection::Connection(Arena& arena, std::size_t channel, std::function<bool()> peer_is_alive)
    : arena_(arena),
      channel_(channel),
      out_(arena.channels[channel].down),
      in_(arena.channels[channel].up),
      peer_is_alive_(std::move(peer_is_alive)) {}

Connection::~Connection() {
  if (getpid() != maker_) return;  // A copy that a fork made.
  out_.writer_closed = in_.reader_closed = true;
  out_.reader.ring();
  in_.writer.ring();
  // A process that has ended never lets go of its end.
  if (--arena_.channel_users[channel_] == 0 || (peer_has_gone_ && !in_.writer_closed)) {
    arena_.channel_states[channel_] = Arena::ChannelState::free;
  }
}

void Connection::send_slowly(Topic topic, WordSpan words, Bytes tail) {
  const Bytes whole = tail.first(round_down(tail.size(), sizeof(Word)));
  put(bytes_of(head(topic, words.size() + words_for(tail.size()))));
  put(std::as_bytes(words));
  put(whole);
  if (whole.size() < tail.size()) {
    Word last = 0;
    std::memcpy(&last, &tail[whole.size()], tail.size() - whole.size());
    put(bytes_of(last));
  }
  out_.written.store(written_, std::memory_order_release);
}

void Connection::send_now(Topic topic, WordSpan words) {
  send(topic, words);
  wake_peer();
}

void Connection::put(Bytes whole_words) {
  while (!whole_words.empty() && (written_ < write_limit_ || make_room())) {
    const std::size_t start = written_ % Ring::kWords;
    const std::size_t count =
        std::min({whole_words.size() / sizeof(Word), write_limit_ - written_, Ring::kWords - start});
    std::memcpy(&out_.words[start], whole_words.data(), count * sizeof(Word));
    whole_words = whole_words.subspan(count * sizeof(Word));
    written_ += count;
  }
}

bool Connection::make_room() {
  out_.written.store(written_);
  const auto room = [&] { return out_.read.load() + Ring::kWords - written_; };
  // Waking a thread on an idle processor can cost the writer tens of microseconds. A reader that has just had work
  // looks again soon enough by itself.
  if (room() <= Ring::kWords / 2) out_.reader.ring();
  while (room() < kWakeEvery) {
    peer_has_gone_ = peer_has_gone_ || out_.reader_closed || !peer_is_alive_();
    if (peer_has_gone_) return false;
    out_.writer.wait(kNap, [&] { return room() >= kWakeEvery || out_.reader_closed; });
  }
  // A busy writer's first time round: one system call costs less than a fault for each page.
  if (written_ > 0 && written_ < Ring::kWords) {
    const Address first = round_down(address_of(&out_.words[written_]), kPageSize);
    madvise(pointer_to(first), std::min(kWakeEvery, Ring::kWords - written_) * sizeof(Word), MADV_POPULATE_WRITE);
  }
  write_limit_ = written_ + kWakeEvery;
  return true;
}

// Reads until the inbox holds `wanted` unused words.
bool Connection::fill_inbox(std::size_t wanted, std::optional<Nanoseconds> timeout) {
  if (inbox_.size() - inbox_used_ >= wanted) return true;
  inbox_.drop_front(std::exchange(inbox_used_, 0));
  for (Nanoseconds waited = 0; inbox_.size() < wanted;) {
    const Word read = in_.read.load(std::memory_order_relaxed);
    const bool was_closed = peer_has_gone_ || in_.writer_closed;
    const Word available = in_.written.load() - read;
    // A reader that kept up word for word would take each cache line from under the writer's hands.
    const Word worth_reading = timeout && waited == 0 && !was_closed ? kReadAtOnce : 1;
    if (available >= worth_reading) {
      const std::size_t start = read % Ring::kWords;
      const std::size_t count =
          std::min({available, Ring::kWords - start, std::max(kReadAtOnce, wanted - inbox_.size())});
      inbox_.add({&in_.words[start], count});
      in_.read.store(read + count);
      if (available - count <= Ring::kWords / 2) in_.writer.ring();
    } else if (was_closed) {
      peer_has_gone_ = true;
      return false;
    } else if (!peer_is_alive_()) {
      peer_has_gone_ = true;  // One more round reads what it left.
    } else if (timeout && waited >= *timeout) {
      return false;
    } else {
      const Nanoseconds nap = waited < kNap ? kShortNap : kNap;
      in_.reader.wait(
          nap, [&] { return in_.written.load() - read >= worth_reading || in_.writer_closed || !peer_is_alive_(); });
      waited += nap;
    }
  }
  return true;
}

std::optional<Message> Connection::receive(std::optional<Nanoseconds> timeout) {
  if (!fill_inbox(1, timeout)) return std::nullopt;
  const Word head = inbox_[inbox_used_];
  const std::size_t size = head >> 8;
  if (size > 2 * Record::kMaxWords) throw_overwritten();
  if (!fill_inbox(1 + size, timeout)) return std::nullopt;
  const WordSpan words = inbox_.span(inbox_used_ + 1).first(size);
  inbox_used_ += 1 + size;
  return Message{static_cast<Topic>(head), words};
}

std::optional<Words> ask(Arena& arena, Topic topic, const Words& message) {
  Connection connection(arena);
  connection.send_now(topic, message.span());
  const std::optional<Message> reply = connection.receive();
  if (!reply) return std::nullopt;
  Words words;
  words.add(reply->words);
  return words;
}

}  // namespace hiptape
