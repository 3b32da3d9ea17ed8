#include "src/cli/ledger.hpp"

namespace hiptape::cli {
namespace {

std::string_view noun_of(Kind kind, std::string_view api) {
  switch (kind) {
    case Kind::stream: return "stream";
    case Kind::event: return "event";
    case Kind::module: return "module";
    default: break;
  }
  constexpr std::pair<std::string_view, std::string_view> kNouns[] = {
      {"Instantiate", "exec"}, {"Node", "node"}, {"Graph", "graph"}, {"Capture", "graph"}, {"Pool", "pool"}};
  for (const auto& [part, noun] : kNouns) {
    if (api.find(part) != std::string_view::npos) return noun;
  }
  return "object";
}

std::string numbered_prefix(const Trace::Lane& lane) {
  if (lane.is_callbacks) return formatted("0.{}.", lane.number);
  return lane.number == 1 ? "" : formatted("{}.", lane.number);
}

}  // namespace

Ledger::Ledger(Prefixer prefix) : prefix_(prefix ? std::move(prefix) : numbered_prefix) {}

void Ledger::follow(const LaneCursor& cursor) {
  if (const auto key = std::exchange(released_, std::nullopt); key && process_->outgoing.erase(*key) == 0) {
    process_->objects.erase(*key);
  }
  const Trace::Lane& lane = cursor.lane();
  const Record record = cursor.record();
  process_ = &processes_[lane.process];
  start_ = record.start();
  NoteReader notes = record.notes();
  while (const std::optional<Note> note = notes.next()) {
    if (note->kind == NoteKind::allocated) {
      const auto made = note->as<note::Allocated>();
      if (made.memory_kind < std::size(kMemoryKinds)) process_->usage[made.memory_kind] += made.size;
      add(lane, "buffer", {Kind::address, made.address}, made.size, record.end());
    } else if (note->kind == NoteKind::released) {
      const auto [size, kind] = note->as<note::Released>();
      if (kind < std::size(kMemoryKinds)) process_->usage[kind] -= std::min(size, process_->usage[kind]);
      note_release(record, true);
    } else if (note->kind == NoteKind::output && record.error() == Error::Success) {
      add_handles(lane, record, *note);
    }
  }
  const std::string_view api = record.api().name;
  if (record.error() == Error::Success && (api.ends_with("Destroy") || api.ends_with("Unload"))) {
    note_release(record, false);
  }
}

void Ledger::add(const Trace::Lane& lane, std::string_view noun, Key key, Word size, Nanoseconds made) {
  if (auto earlier = process_->objects.extract(key)) process_->outgoing.insert_or_assign(key, earlier.mapped());
  Series& series = series_[{lane.id, noun}];
  if (series.count == 0) series.stem = formatted("{}#{}", noun, prefix_(lane));
  process_->objects.emplace(key, Object{&series, ++series.count, size, made});
}

void Ledger::add_handles(const Trace::Lane& lane, const Record& record, const Note& output) {
  const Api& api = record.api();
  if (output.param >= api.params.size()) return;
  const Param& param = api.params[output.param];
  const Field& field = param.fields[0];
  if (!is_handle(field.kind) || param.fields.size() != 1) return;
  const bool makes_it = api.name.find("Create") != std::string_view::npos;
  for (std::size_t at = 0; fits(at, param.element_size, output.bytes.size()); at += param.element_size) {
    const Key key{field.kind, field.read(&output.bytes[at])};
    if (key.second == 0 || (!makes_it && process_->objects.contains(key))) continue;
    add(lane, noun_of(field.kind, api.name), key, 1, record.end());
  }
}

// A call releases what its first address or handle names.
void Ledger::note_release(const Record& record, bool is_memory) {
  for_each_input(record, [&](const Input& input) {
    const Kind kind = input.field.kind;
    if (released_ || !(is_memory ? kind == Kind::address : is_handle(kind))) return;
    released_ = Key{kind, input.value};
    if (!is_outgoing(*released_)) process_->outgoing.erase(*released_);
  });
}

bool Ledger::is_outgoing(const Key& key) const {
  const auto current = process_->objects.find(key);
  return process_->outgoing.contains(key) && current != process_->objects.end() && start_ < current->second.made;
}

bool Ledger::write_label(TextBuffer& out, Kind kind, Word value) const {
  const Key wanted{kind, value};
  const auto& objects = released_ == wanted && is_outgoing(wanted) ? process_->outgoing : process_->objects;
  auto found = objects.upper_bound(wanted);
  if (found == objects.begin()) return false;
  const auto& [key, object] = *--found;
  const Word offset = value - key.second;
  if (key.first != kind || offset >= object.size) return false;
  out << object.series->stem << object.number;
  if (offset != 0) out << '+' << offset;
  return true;
}

PrintStyle Ledger::style() const {
  return {.label = [this](TextBuffer& out, Kind kind, Word value) { return write_label(out, kind, value); }};
}

}  // namespace hiptape::cli
