// A column is a mode byte, then varints: zigzag differences from the value above, starting from zero; or just one
// value if all are the same; or the values themselves for times, which are noise around a small number already.
#include "replay/trace/columns.hpp"

namespace hiptape {
namespace {

enum Mode : std::uint8_t { kConstant, kDifferences, kValues };

constexpr std::size_t kMaxVarintSize = 10;
// Constant columns take no room, so this is what bounds a chunk's expansion. Its last record may be of any size.
constexpr std::size_t kMaxWordsBeforeLast = 128 * kKiB;

Word zigzag(Word value) { return value << 1 ^ static_cast<Word>(static_cast<std::int64_t>(value) >> 63); }
Word unzigzag(Word value) { return value >> 1 ^ (0 - (value & 1)); }

std::uint8_t* put_varint(std::uint8_t* out, Word value) {
  for (; value >= 0x80; value >>= 7) *out++ = static_cast<std::uint8_t>(value | 0x80);
  *out++ = static_cast<std::uint8_t>(value);
  return out;
}

// Past the end it gives zeros, and remembers that.
class VarintReader {
 public:
  explicit VarintReader(capnp::Data::Reader data) : next_(data.begin()), end_(data.end()) {}

  bool was_whole() const { return !overrun_ && next_ == end_; }

  Word read() {
    Word value = 0;
    for (unsigned shift = 0; next_ != end_ && shift < 64; shift += 7) {
      const std::uint8_t byte = *next_++;
      value |= Word{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
    overrun_ = true;
    return 0;
  }

 private:
  const std::uint8_t* next_;
  const std::uint8_t* end_;
  bool overrun_ = false;
};

void encode_rows(WordSpan rows, std::size_t width, std::vector<std::uint8_t>& encoded, std::size_t& size) {
  std::vector<Word> varying(width);
  for (std::size_t row = width; row < rows.size(); row += width) {
    for (std::size_t column = 0; column < width; ++column) varying[column] |= rows[row + column] ^ rows[column];
  }
  encoded.resize(std::max(encoded.size(), rows.size() * kMaxVarintSize + width));
  std::uint8_t* out = encoded.data();
  for (std::size_t column = 1; column < width; ++column) {
    const bool is_time = column == Record::kStart || column == Record::kDuration;
    const Mode varying_mode = is_time ? kValues : kDifferences;
    const Mode mode = varying[column] == 0 ? kConstant : varying_mode;
    *out++ = mode;
    Word previous = 0;
    for (std::size_t i = column; i < (mode == kConstant ? width : rows.size()); i += width) {
      out = put_varint(out, zigzag(rows[i] - previous));
      if (mode == kDifferences) previous = rows[i];
    }
  }
  size = static_cast<std::size_t>(out - encoded.data());
}

// `places` says where in `records` each of the series' rows goes.
bool decode_rows(schema::Records::Series::Reader series, std::span<const std::uint32_t> places, Word* records) {
  VarintReader in(series.getColumns());
  // The first row is decoded whole, and copied to the others, which gives them the constant columns.
  const std::size_t width = Record::size_in(series.getHead());
  Word* first = records + places[0];
  first[Record::kHead] = series.getHead();
  struct Varying {
    std::size_t column;
    Mode mode;
    VarintReader rest;
  };
  std::vector<Varying> varying;
  for (std::size_t column = 1; column < width; ++column) {
    const Word mode = in.read();
    if (mode > kValues) return false;
    first[column] = unzigzag(in.read());
    if (mode == kConstant || places.size() == 1) continue;
    varying.push_back({column, static_cast<Mode>(mode), in});
    for (std::size_t row = 1; row < places.size(); ++row) in.read();
  }
  for (std::size_t row = 1; row < places.size(); ++row) {
    Word* words = records + places[row];
    std::copy_n(records + places[row - 1], width, words);
    for (Varying& source : varying) {
      words[source.column] = (source.mode == kDifferences ? words[source.column] : 0) + unzigzag(source.rest.read());
    }
  }
  return in.was_whole();
}

// A call that was not modelled when it was recorded has no parameters. It gets zeros for those that it has now.
std::size_t missing_words(Word head) {
  const Api* api = find_api(Record::api_in(head));
  return api != nullptr && Record::size_in(head) == Record::kHeaderWords ? api->words : 0;
}

void add_missing_words(Word* record, std::size_t count) {
  std::fill_n(record + Record::kHeaderWords, count, 0);
  record[Record::kHead] = (record[Record::kHead] + count) | Record::flag_bits(Record::kUnmodelled);
}

}  // namespace

void ColumnEncoder::add(const Record& record) {
  const WordSpan words = record.words();
  // Each kernel's launches get a series of their own. The kernel is a launch's first parameter.
  const bool is_launch = record.api().family == Family::launch && words.size() > Record::kHeaderWords;
  const Word key = words[Record::kHead] ^ (is_launch ? words[Record::kHeaderWords] : 0);
  auto [entry, is_new] = series_by_key_.try_emplace(key, series_used_);
  if (is_new || series_[entry->second].head != words[Record::kHead]) {
    entry->second = series_used_++;
    if (series_.size() < series_used_) series_.emplace_back();
    series_[entry->second].head = words[Record::kHead];
  }
  Words& rows = series_[entry->second].rows;
  rows.add(words);
  rows[rows.size() - words.size() + Record::kStart] -= std::exchange(previous_start_, words[Record::kStart]);

  std::uint8_t index[kMaxVarintSize];
  for (const std::uint8_t byte : std::span(index, put_varint(index, entry->second))) order_.push_back(byte);
  ++records_;
  words_ += words.size();
}

void ColumnEncoder::flush(schema::Records::Builder chunk) {
  chunk.setOrder({order_.data(), order_.size()});
  auto stored = chunk.initSeries(static_cast<unsigned>(series_used_));
  for (unsigned i = 0; i < series_used_; ++i) {
    Series& series = series_[i];
    const std::size_t width = Record::size_in(series.head);
    std::size_t size = 0;
    encode_rows(series.rows.span(), width, scratch_, size);
    stored[i].setHead(series.head);
    stored[i].setCount(static_cast<std::uint32_t>(series.rows.size() / width));
    stored[i].setColumns({scratch_.data(), size});
    series.rows.truncate(0);
  }
  constexpr std::size_t kSeriesKept = 8;
  if (series_.size() > kSeriesKept) series_.resize(kSeriesKept);
  series_by_key_.clear();
  order_.clear();
  series_used_ = records_ = words_ = previous_start_ = 0;
}

bool decode_columns(schema::Records::Reader chunk, std::size_t count, Words& records) {
  const auto stored = chunk.getSeries();
  if (count > chunk.getOrder().size() || count > kMaxWordsBeforeLast / Record::kHeaderWords || stored.size() > count) {
    return false;
  }
  std::vector<std::size_t> widths;
  for (const auto series : stored) {
    widths.push_back(Record::size_in(series.getHead()));
    if (widths.back() > std::min(Record::kMaxWords, series.getColumns().size())) return false;
    widths.back() += missing_words(series.getHead());
  }

  std::vector<std::vector<std::uint32_t>> places(widths.size());
  VarintReader order(chunk.getOrder());
  std::size_t total = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const Word series = order.read();
    if (series >= widths.size() || widths[series] < Record::kHeaderWords || total > kMaxWordsBeforeLast) return false;
    places[series].push_back(static_cast<std::uint32_t>(total));
    total += widths[series];
  }
  if (!order.was_whole()) return false;

  Word* const first = records.extend(total);
  for (unsigned i = 0; i < stored.size(); ++i) {
    if (places[i].empty() || places[i].size() != stored[i].getCount() || !decode_rows(stored[i], places[i], first)) {
      return false;
    }
    if (const std::size_t missing = missing_words(stored[i].getHead()); missing > 0) {
      for (const std::uint32_t place : places[i]) add_missing_words(first + place, missing);
    }
  }
  Word start = 0;
  for (Word* words = first; words < first + total; words += Record::size_in(*words)) {
    if (!Record::is_well_formed({words, Record::size_in(*words)})) return false;
    start = words[Record::kStart] += start;
  }
  return true;
}

}  // namespace hiptape
