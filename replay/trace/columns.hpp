// Between records and the columns of deltas that a trace stores.
#pragma once

#include <unordered_map>
#include <vector>

#include "replay/format/record.hpp"
#include "replay/trace/kj_comparisons.hpp"
#include "replay/trace/trace.capnp.h"

namespace hiptape {

// Gathers one chunk's records.
class ColumnEncoder {
 public:
  void add(const Record& record);

  std::size_t records() const { return records_; }
  std::size_t words() const { return words_; }

  // Writes what has been gathered, and starts afresh.
  void flush(schema::Records::Builder chunk);

 private:
  struct Series {
    Word head = 0;
    Words rows;
  };

  std::vector<Series> series_;  // Those past `series_used_` only lend their memory.
  std::size_t series_used_ = 0;
  std::unordered_map<Word, std::size_t> series_by_key_;
  std::vector<std::uint8_t> order_, scratch_;
  Word previous_start_ = 0;
  std::size_t records_ = 0;
  std::size_t words_ = 0;
};

// Appends the chunk's records to `records`. False unless they are `count` well-formed ones, within the size limit.
bool decode_columns(schema::Records::Reader chunk, std::size_t count, Words& records);

}  // namespace hiptape
