// Sequences of 64-bit words: what records and the messages between the two processes are made of.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include "device/support/bytes.hpp"
#include "device/support/format.hpp"

namespace hiptape {

using WordSpan = std::span<const Word>;

constexpr std::size_t words_for(std::size_t bytes) { return divide_up(bytes, sizeof(Word)); }

// A vector of words that does not clear what it adds.
class Words {
 public:
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Word* data() const { return words_.get(); }
  Word& operator[](std::size_t index) const { return words_[index]; }
  WordSpan span(std::size_t from = 0) const { return {data() + from, size_ - from}; }

  Word* extend(std::size_t count) {
    if (size_ + count > capacity_) [[unlikely]]
      grow(size_ + count);
    return data() + std::exchange(size_, size_ + count);
  }
  void truncate(std::size_t size) { size_ = size; }
  void drop_front(std::size_t count) {
    std::copy(data() + count, data() + size_, data());
    size_ -= count;
  }

  void add(Word word) { *extend(1) = word; }
  void add(WordSpan words) { std::ranges::copy(words, extend(words.size())); }

  // Pads with zeros to a whole word.
  void add_padded(Bytes bytes) {
    if (bytes.empty()) return;
    Word* first = extend(words_for(bytes.size()));
    words_[size_ - 1] = 0;
    std::memcpy(first, bytes.data(), bytes.size());
  }

  // For WordReader.
  void add_bytes(Bytes bytes) {
    add(bytes.size());
    add_padded(bytes);
  }

 private:
  void grow(std::size_t needed) {
    capacity_ = std::max<std::size_t>({needed, capacity_ * 2, 64});
    auto larger = std::make_unique_for_overwrite<Word[]>(capacity_);
    std::copy_n(data(), size_, larger.get());
    words_ = std::move(larger);
  }

  std::unique_ptr<Word[]> words_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

// Takes values off the front of a message. Throws Failure if it runs out.
class WordReader {
 public:
  explicit WordReader(WordSpan words) : rest_(words) {}

  bool done() const { return rest_.empty(); }

  WordSpan words(std::size_t count) {
    if (count > rest_.size()) throw Failure("a message between hiptape and the program is malformed");
    return std::exchange(rest_, rest_.subspan(count)).first(count);
  }

  template <class T = Word>
  T number() {
    return static_cast<T>(words(1)[0]);
  }

  Bytes bytes() {
    const Word size = number();
    return std::as_bytes(words(words_for(size))).first(size);
  }

 private:
  WordSpan rest_;
};

}  // namespace hiptape
