// A record: one call, or another event, on one lane. docs/trace-format.md specifies the layout.
//
// A lane is a sequence of records: those of one thread, or of one stream's callbacks.
#pragma once

#include <optional>

#include "device/api/api.hpp"
#include "replay/format/words.hpp"

namespace hiptape {

using LaneId = std::uint32_t;

// How far a lane has come. Records are numbered from 0.
enum class Stage : Word { entered = 1, issued = 2, done = 3 };
constexpr Word position_of(Word record_index, Stage stage) { return record_index * 4 + static_cast<Word>(stage); }
constexpr Word index_at(Word position) { return position / 4; }
// The entry of the call that a lane is in, or else of its next.
constexpr Word next_pause(Word position) { return position_of(index_at(position + 1), Stage::entered); }

// What follows a record's parameters. The values are part of the format.
enum class NoteKind : std::uint8_t {
  // Inputs, which come first. The note's `param` says whose.
  elements = 1,  // The fields of what a pointer parameter refers to, a word each.
  text = 2,
  kernel_arguments = 3,
  // Results.
  output = 16,  // The bytes written through parameter `param`, or the text that the call returned.
  allocated = 17,
  released = 18,
  upload = 19,           // Followed by data if uploads are kept.
  download_issued = 20,  // Its data comes in a later note, perhaps of a later record.
  download = 21,         // Followed by data.
  patch = 22,            // Followed by data: the new bytes, then a bit for each four of them that says to write them.
  kernel_input = 23,     // What the host had put in memory that a kernel is about to see.
  callback_enqueued = 24,
  after = 25,            // What follows came after something on another lane.
  settled = 26,          // The call has issued its work. What follows is what it learned of finished work.
  host_pointers = 27,    // In the upload or kernel input before it: pairs of an offset and the host address there.
  late_upload = 28,      // What a callback left in the source of an upload that waited for it.
  region_compared = 29,  // The patches before it hold all that has changed in the region.
  beside = 30,           // Like `after`, but only while that lane's thread can go on.
  finished = 31,  // The call has done all that other lanes wait for. It returns after what follows, as for `vacated`.
  // Data.
  bytes = 32,
  pieces = 33,  // Digests of pieces that are stored apart.
  // More results.
  vacated = 34,  // Like `beside`, for the release of an address that the call allocates.
};

constexpr bool is_input(NoteKind kind) { return kind < NoteKind::output; }

// The bodies of the notes that have a fixed form. Every member is a word.
namespace note {

struct Allocated {
  static constexpr NoteKind kKind = NoteKind::allocated;
  Word address, size, memory_kind;
  Word region;  // Names host-visible memory in later notes.
};

struct Released {
  static constexpr NoteKind kKind = NoteKind::released;
  Word size, memory_kind;
};

struct Fingerprint {
  Word exact;
  Word loose;  // With host addresses blanked.
};

struct Upload {
  static constexpr NoteKind kKind = NoteKind::upload;
  static constexpr Word kUnstable = 1;  // Earlier work may still have been writing the source, so it has no digest.
  static constexpr Word kLocal = 2;     // It went to host-visible memory, and replay makes the copy itself.
  Word size, flags;
  Fingerprint fingerprint;
};

struct DownloadIssued {
  static constexpr NoteKind kKind = NoteKind::download_issued;
  Word id;  // 0 for a local upload.
  Word size;
};

struct Download {
  static constexpr NoteKind kKind = NoteKind::download;
  Word id;
};

// Why a difference in host-visible memory would prove nothing.
enum class Doubt : Word { none, uninitialised, other_threads, transfers };

struct Patch {
  static constexpr NoteKind kKind = NoteKind::patch;
  static constexpr std::size_t kGranule = 4;
  static constexpr std::size_t kMaxSize = 128 * kKiB;
  static constexpr std::size_t mask_size(std::size_t size) { return round_up(divide_up(size, kGranule * 8), 8); }
  Word region, offset, size;
  Doubt doubt;
  Word holds_host_addresses;  // And nothing else: whole words that were, or may have been, pointers.
};

struct KernelInput {
  static constexpr NoteKind kKind = NoteKind::kernel_input;
  Word region;
  Doubt doubt;
  Fingerprint fingerprint;
  Word is_watched;  // Patches may follow.
};

struct RegionCompared {
  static constexpr NoteKind kKind = NoteKind::region_compared;
  Word region;
  Doubt doubt;
};

struct LateUpload {
  static constexpr NoteKind kKind = NoteKind::late_upload;
  Word region, offset;
  Word width, height, depth, pitch, slice;
  Fingerprint fingerprint;
};

struct CallbackEnqueued {
  static constexpr NoteKind kKind = NoteKind::callback_enqueued;
  Word lane, number;
};

struct After {
  static constexpr NoteKind kKind = NoteKind::after;
  Word lane, position;
};

// If the position is a record's end, the thread was on its way to its next call. Replay lets it get there if it can.
struct Beside {
  static constexpr NoteKind kKind = NoteKind::beside;
  Word lane, position;
};

struct Vacated {
  static constexpr NoteKind kKind = NoteKind::vacated;
  Word lane, position;
};

}  // namespace note

struct Note {
  static constexpr std::uint8_t kResult = 255;  // As `param`.

  NoteKind kind;
  std::uint8_t param;
  Bytes bytes;

  WordSpan words() const { return {reinterpret_cast<const Word*>(bytes.data()), bytes.size() / sizeof(Word)}; }

  // Members that the note is too short for read as zero, so that bodies can grow.
  template <class Body>
  Body as() const {
    Body body{};
    std::memcpy(&body, bytes.data(), std::min(bytes.size(), sizeof body));
    return body;
  }
};

// Takes notes off the front of a well-formed sequence of them.
class NoteReader {
 public:
  explicit NoteReader(WordSpan words) : rest_(words) {}

  WordSpan rest() const { return rest_; }

  std::optional<Note> next() {
    if (rest_.empty()) return std::nullopt;
    const Word head = rest_[0];
    const Bytes bytes = std::as_bytes(rest_.subspan(1)).first(head >> 16);
    rest_ = rest_.subspan(1 + words_for(bytes.size()));
    return Note{static_cast<NoteKind>(head), static_cast<std::uint8_t>(head >> 8), bytes};
  }

  std::optional<Note> next_if(NoteKind kind) {
    return !rest_.empty() && static_cast<NoteKind>(rest_[0]) == kind ? next() : std::nullopt;
  }

  std::optional<Note> find(NoteKind kind, std::size_t param) {
    std::optional<Note> note = next();
    while (note && (note->kind != kind || note->param != param)) note = next();
    return note;
  }

 private:
  WordSpan rest_;
};

constexpr Word note_head(NoteKind kind, std::size_t param, std::size_t size) {
  return static_cast<Word>(kind) | param << 8 | size << 16;
}

inline void add_note(Words& words, NoteKind kind, std::size_t param, Bytes bytes) {
  words.add(note_head(kind, param, bytes.size()));
  words.add_padded(bytes);
}

template <class Body>
void add_note(Words& words, const Body& body) {
  add_note(words, Body::kKind, 0, bytes_of(body));
}

// Whether it is one of a clock or of random numbers, and no call of HIP's.
inline bool is_reading(const Api& api) { return api.family == Family::host && api.is(trait::Query); }

// A view of a record's words.
class Record {
 public:
  enum Flag : Word {
    kPerThreadStream = 1,
    kUnfinished = 2,  // The process ended inside the call.
    kUnmodelled = 4,
    // Never stored: the player's marks on what it has used, and on what it has delivered early.
    kTaken = 0x8000,
    kDelivered = 0x4000,
  };

  // The places of the first words.
  enum Place : std::size_t { kHead, kResult, kStart, kDuration, kHeaderWords };

  static constexpr Nanoseconds kTick = 100;  // The unit of stored times.
  static constexpr std::size_t kMaxWords = 16 * kMiB;

  static constexpr Word head(std::size_t size, ApiId api, Word flags) {
    return size | static_cast<Word>(api) << 32 | flags << 48;
  }
  static constexpr Word flag_bits(Word flags) { return flags << 48; }
  static constexpr std::size_t size_in(Word head) { return head & UINT32_MAX; }
  static constexpr ApiId api_in(Word head) { return static_cast<ApiId>(head >> 32); }

  // Whether untrusted words are a record that the accessors can be used on.
  static bool is_well_formed(WordSpan words);

  explicit Record(const Word* words) : words_(words) {}

  WordSpan words() const { return {words_, size()}; }
  std::size_t size() const { return size_in(words_[kHead]); }
  ApiId api_id() const { return api_in(words_[kHead]); }
  const Api& api() const { return *find_api(api_id()); }
  bool has(Flag flag) const { return (words_[kHead] & flag_bits(flag)) != 0; }

  Word result() const { return words_[kResult]; }
  Error error() const { return api().returns == Returns::status ? static_cast<Error>(result()) : Error::Success; }
  // On the program's monotonic clock, from the start of the recording.
  Nanoseconds start() const { return static_cast<Nanoseconds>(words_[kStart] * kTick); }
  Nanoseconds end() const { return static_cast<Nanoseconds>((words_[kStart] + words_[kDuration]) * kTick); }

  WordSpan params() const { return {words_ + kHeaderWords, api().words}; }
  NoteReader notes() const { return NoteReader(words().subspan(kHeaderWords + api().words)); }

  // Whether a replay has to make this call.
  bool is_required() const { return !api().is(trait::Query); }
  bool is_reading() const { return hiptape::is_reading(api()); }

 private:
  const Word* words_;
};

// One scalar among a record's inputs.
struct Input {
  const Param& param;
  const Field& field;
  std::size_t element;
  Word value;
};

// Calls visit(Input) for each scalar: those passed by value, a pointer's presence, and what an input pointer leads to.
template <class Visitor>
void for_each_input(const Record& record, Visitor visit) {
  static constexpr Field kPresence{"", Kind::opaque, 0, sizeof(Word)};
  const Api& api = record.api();
  const Word* word = record.params().data();
  for (const Param& param : api.params) {
    if (param.pass == Pass::value || param.pass == Pass::copy) {
      for (const Field& field : param.fields) visit(Input{param, field, 0, *word++});
      continue;
    }
    visit(Input{param, kPresence, 0, *word++});
    if (param.pass != Pass::in && param.pass != Pass::in_out) continue;
    const auto note = record.notes().find(NoteKind::elements, static_cast<std::size_t>(&param - api.params.data()));
    const WordSpan words = note ? note->words() : WordSpan();
    for (std::size_t i = 0; i < words.size(); ++i) {
      visit(Input{param, param.fields[i % param.fields.size()], i / param.fields.size(), words[i]});
    }
  }
}

// The identity of the kernel that the record launches or asks about; 0 if there is none.
Word kernel_of(const Record& record);

}  // namespace hiptape
