#include "src/cli/listing.hpp"

#include "device/support/text.hpp"
#include "src/cli/device_choice.hpp"
#include "src/cli/reading.hpp"
#include "src/cli/stable_line.hpp"

namespace hiptape::cli {
namespace {

constexpr std::size_t kBlockSize = 16 * kKiB;

// What comes before each line's text in a block.
struct LineHead {
  Word number;
  std::size_t size;
};

[[noreturn]] void spool_failed() { throw Failure("cannot use a temporary file: {}", std::strerror(errno)); }

// From 1, in an order that does not depend on which process reached HIP first.
std::map<ProcessId, std::size_t> rank_processes(const Trace& trace) {
  std::map<ProcessId, std::string> lineages;
  std::vector<std::pair<std::string, ProcessId>> order;
  for (const auto& [id, process] : trace.processes()) {
    const ProcessIdentity& who = process.identity;
    lineages[id] = who.parent != 0 ? formatted("{}/{:010}", lineages[who.parent], who.fork_number)
                                   : formatted("{:>10} {} {:x}", who.rank, who.program, who.arguments_digest);
    order.emplace_back(lineages[id], id);
  }
  std::ranges::sort(order);
  std::map<ProcessId, std::size_t> ranks;
  for (const auto& [lineage, id] : order) ranks.emplace(id, ranks.size() + 1);
  return ranks;
}

// A lane of callbacks has no thread. Its key comes from the thread that first enqueued one there.
std::map<LaneId, Word> key_callback_lanes(const Trace& trace) {
  std::map<LaneId, Word> keys;
  if (std::ranges::none_of(trace.lanes(), [](const auto& lane) { return lane.second.is_callbacks; })) return keys;
  for (const auto& [id, lane] : trace.lanes()) {
    Word opened = 0;
    for (LaneCursor cursor(trace, lane); !cursor.done(); cursor.advance()) {
      NoteReader notes = cursor.record().notes();
      while (const std::optional<Note> note = notes.find(NoteKind::callback_enqueued, 0)) {
        const auto [target, number] = note->as<note::CallbackEnqueued>();
        if (number == 1) keys[static_cast<LaneId>(target)] = lane.thread_key + ++opened;
      }
    }
  }
  return keys;
}

std::map<Listing::Key, const Trace::Lane*> order_lanes(const Trace& trace) {
  const std::map<ProcessId, std::size_t> ranks = rank_processes(trace);
  std::map<LaneId, Word> callback_keys = key_callback_lanes(trace);
  std::map<Listing::Key, std::size_t> namesakes;
  std::map<Listing::Key, const Trace::Lane*> lanes;
  for (const auto& [id, lane] : trace.lanes()) {
    Listing::Key key{ranks.at(lane.process), lane.is_callbacks, lane.is_callbacks ? callback_keys[id] : lane.thread_key,
                     0};
    std::get<3>(key) = namesakes[key]++;
    lanes[key] = &lane;
  }
  return lanes;
}

}  // namespace

Listing::Listing(const Trace& trace, const Comparison& comparison) {
  describe(trace);
  struct Place {
    Section* section;
    std::string prefix;
  };
  std::map<LaneId, Place> places;
  for (const auto& [key, lane] : order_lanes(trace)) {
    const auto& [process, is_callbacks, thread_key, namesake] = key;
    const bool is_main = !is_callbacks && thread_key == 0 && namesake == 0;
    // A short form of the key, which stays as it is when other threads come and go.
    const Word tag = hash64(formatted("{} {} {}", is_callbacks, thread_key, namesake)) % 1'000'000;
    std::string title = is_main ? "main thread" : formatted("{} {}", is_callbacks ? "callbacks" : "thread", tag);
    if (trace.processes().size() > 1) title = formatted("process {} {}", process, title);
    sections_[key] = {title, trace.label(*lane)};
    places[lane->id] = {&sections_[key], is_main ? "" : formatted("{}.", tag)};
  }

  Ledger ledger([&](const Trace::Lane& lane) { return places.at(lane.id).prefix; });
  StableLines lines(trace, ledger, comparison);
  TextBuffer line;
  read_through(trace, ledger, "reading", [&](const LaneCursor& cursor) {
    if (!lines.includes(cursor.record())) return;
    line.truncate(0);
    lines.write_line(line, cursor.record());
    add(*places.at(cursor.lane().id).section, cursor.index() + 1, line.view());
  });
  std::erase_if(sections_, [](const auto& entry) { return entry.second.blocks.empty() && entry.second.tail.empty(); });
}

void Listing::describe(const Trace& trace) {
  Section& section = sections_[{}] = {"recording", "recording"};
  add(section, 0, trace.is_simulated() ? "simulated by the mock" : "made on a real GPU");
  for (const Profile& device : devices_of(trace)) {
    add(section, 0,
        printable(formatted("device: {}, {}, {} CUs", device.name, device.gcnArchName, device.multiProcessorCount)));
  }
  add(section, 0, ending_text(trace));
}

void Listing::add(Section& section, Word number, std::string_view text) {
  section.tail.append(as_text(bytes_of(LineHead{number, text.size()}))).append(text);
  if (section.tail.size() < kBlockSize) return;
  if (!file_) file_.reset(std::tmpfile());
  if (!file_) spool_failed();
  section.blocks.push_back({ftello(file_.get()), section.tail.size()});
  if (std::fwrite(section.tail.data(), section.tail.size(), 1, file_.get()) != 1) spool_failed();
  section.tail.clear();
}

std::optional<Listing::Line> Listing::Reader::next() {
  while (place_ == text_.size()) {
    if (next_block_ > section_.blocks.size()) return std::nullopt;
    place_ = 0;
    if (next_block_++ == section_.blocks.size()) {
      text_ = section_.tail;
      continue;
    }
    const auto [offset, size] = section_.blocks[next_block_ - 1];
    text_.resize(size);
    if (fseeko(file_, offset, SEEK_SET) != 0 || std::fread(text_.data(), size, 1, file_) != 1) spool_failed();
  }
  const auto head = load<LineHead>(&text_[place_]);
  const std::string_view text(&text_[place_ + sizeof head], head.size);
  place_ += sizeof head + head.size;
  return Line{head.number, text};
}

}  // namespace hiptape::cli
