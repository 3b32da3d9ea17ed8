// Giving the program what its record holds.
#include "replay/play/player.hpp"

namespace hiptape {
namespace {

// A failed call changes nothing, except that some spoil a stream capture.
bool changes_the_model(const Record& record) {
  const Error error = record.error();
  return error == Error::Success || record.api().is(trait::OwnsLastError) || concerns_capture(error);
}

bool names_something(Kind kind) { return kind == Kind::address || is_handle(kind) || kind == Kind::function; }

// A struct that holds inputs too keeps them: they may be the program's own pointers.
void write_output(const Param& param, Bytes recorded, MutableBytes output) {
  if (param.pass != Pass::in_out || std::ranges::none_of(param.fields, &Field::is_result)) {
    std::ranges::copy(recorded, output.begin());
    return;
  }
  for (const Field& field : param.fields) {
    if (!field.is_result || !fits(field.offset, field.size, recorded.size())) continue;
    if (field.tag >= 0 && load<std::int32_t>(output.data()) != field.tag) continue;
    std::ranges::copy(recorded.subspan(field.offset, field.size), &output[field.offset]);
  }
}

}  // namespace

void Player::answer(Tape& tape, Call& call) {
  const Taken& taken = tape.taken;
  const Record record = taken.record();
  taken.lane->reach(taken.index, Stage::entered);
  deliver_passed_over(tape);
  if (record.has(Record::kUnfinished)) end_as_recorded(tape);
  if (record.has(Record::kUnmodelled)) {
    throw Failure("the trace cannot replay past {}, which hiptape does not model", call.api.name);
  }
  write_outputs(record, call, false);
  if (changes_the_model(record)) follow(tape, call);
  if (!tape.awaited_callbacks.empty()) await_own_callbacks(tape);
  runtime_.note_result(call);
  taken.lane->reach(taken.index, Stage::done);
  if (record.size() > tape.actual.size()) follow_looks(tape);
}

void Player::follow(Tape& tape, Call& call) {
  const Record record = tape.taken.record();
  const bool has_notes = record.size() > tape.actual.size();
  if (has_notes && call.api.has_outputs && hiptape_process.program_threads > 1) await_addresses(tape);

  const Word result = call.result;
  call.following = tape.following = true;
  runtime_.call(call);
  tape.following = false;
  const Error models_error = call.error();
  call.result = result;
  if (record.is_required() && models_error != Error::Success && record.error() == Error::Success) {
    if (has_left_) return call.fail(models_error);  // Another thread has been given a fault meanwhile.
    diverge(tape, tape.taken.lane, tape.taken.index,
            {formatted("the call succeeded in the recording, and now gives {}", error_name(models_error))});
  }
  if (call.api.has_outputs) write_outputs(record, call, true);
  if (!has_notes && tape.activity.empty()) return;

  Activity& activity = tape.activity;
  if (record.error() == Error::Success && !record.has(Record::kDelivered)) {
    deliver(tape, record.notes(), true);
    if (activity.uploads_used < activity.uploads.size() || activity.downloads_used < activity.downloads.size()) {
      diverge(tape, tape.taken.lane, tape.taken.index, {"the call moves host memory, and in the recording it did not"});
    }
  }
  delivery_.finish_call(activity);
  activity.clear();
}

// The model reads the recorded handles and addresses from the outputs, and replaces those that it cannot use. So a
// call that makes something keeps the model's, and all else is written again afterwards.
void Player::write_outputs(const Record& record, Call& call, bool after_model) {
  const Api& api = call.api;
  call.result = record.result();
  if (!api.has_outputs && api.returns != Returns::text) return;
  if (api.returns == Returns::text) call.result = 0;
  NoteReader notes = record.notes();
  while (const std::optional<Note> note = notes.next()) {
    if (note->kind != NoteKind::output) continue;
    if (note->param == Note::kResult && api.returns == Returns::text) call.result = to_word(lasting_text(note->bytes));
    if (note->param >= api.params.size() || !api.params[note->param].is_output()) continue;
    const Param& param = api.params[note->param];
    const MutableBytes output = call.pointee(note->param);
    if (output.empty()) continue;
    if (param.pass == Pass::text_out) {
      store(output.data(), lasting_text(note->bytes));
      continue;
    }
    if (param.pass == Pass::list_out) {
      if (!after_model) store(output.data(), lasting_text(note->bytes));
      const std::size_t size = after_model ? std::min(note->bytes.size(), param.count(call) * param.element_size) : 0;
      note_aliases(param, note->bytes.first(size), {load<const std::byte*>(output.data()), size});
      continue;
    }
    const Bytes recorded = note->bytes.first(std::min(note->bytes.size(), output.size()));
    const bool was_made = record.is_required() && std::ranges::any_of(param.fields, names_something, &Field::kind);
    if (after_model && was_made) {
      if (std::memcmp(recorded.data(), output.data(), recorded.size()) != 0) note_aliases(param, recorded, output);
      continue;
    }
    write_output(param, recorded, output);
    if (api.family == Family::memory && !record.is_required()) translate_addresses(output.first(recorded.size()));
  }
}

void Player::note_aliases(const Param& param, Bytes recorded, Bytes actual) {
  const std::scoped_lock lock(runtime_.mutex);
  for (std::size_t start = 0; start + param.element_size <= recorded.size(); start += param.element_size) {
    for (const Field& field : param.fields) {
      if (is_handle(field.kind)) translation_.alias(field.read(&actual[start]), field.read(&recorded[start]));
    }
  }
}

// An answer about a pointer may hold that pointer.
void Player::translate_addresses(MutableBytes output) {
  const std::scoped_lock lock(runtime_.mutex);
  translation_.restore_pointers(output);
}

const char* Player::lasting_text(Bytes text) {
  const std::scoped_lock lock(process_->mutex);
  auto found = process_->texts.find(as_text(text));
  if (found == process_->texts.end()) found = process_->texts.emplace(as_text(text)).first;
  return found->c_str();
}

// In the recording other threads had used this address and freed it by now.
void Player::await_addresses(Tape& tape) {
  const Record record = tape.taken.record();
  const std::optional<Note> note = record.notes().find(NoteKind::allocated, 0);
  if (!note) return;
  NoteReader notes = record.notes();
  if (const std::optional<Note> vacated = notes.find(NoteKind::vacated, 0)) await_company(tape, *vacated, notes, false);
  const auto wanted = note->as<note::Allocated>();
  const auto is_taken = [&] {
    const std::scoped_lock lock(runtime_.mutex);
    return runtime_.memory.overlaps(wanted.address, wanted.size);
  };
  for (Patience patience(process_->patience); is_taken();) {
    if (!patience.pause()) return lose_patience(process_->patience);
  }
}

void Player::await(Tape& tape, const note::After& mark) {
  const auto found = process_->lanes_by_id.find(static_cast<LaneId>(mark.lane));
  if (found == process_->lanes_by_id.end() ||
      mark.position > position_of(found->second->info.records, Stage::entered)) {
    // The trace was cut before it. Going on would show the program memory that lacks a callback's writes, say.
    if (!process_->directory.ending && !has_left_) end_as_recorded(tape);
    return;
  }
  const PlayingLane& lane = *found->second;
  if (lane.position() >= mark.position || tape.has_given_up) return;
  PlayingLane* own = tape.own_lane;
  if (own != nullptr) own->is_waiting = true;
  for (Patience patience(process_->patience); lane.position() < mark.position && !has_left_ && !tape.has_given_up;) {
    if (patience.pause()) continue;
    // However long a callback takes, the GPU would have waited. But callbacks that wait for each other never end.
    tape.has_given_up = !lane.in_callback || !is_callback_running();
    patience.renew();
  }
  if (own != nullptr) own->is_waiting = false;
  if (!tape.has_given_up) return;
  end_if_at_the_cut(tape);
  lose_patience(process_->patience);
}

void Player::deliver_passed_over(Tape& tape) {
  for (std::size_t place = 0; place < tape.passed_over.size();) {
    const Record record(&tape.passed_over[place]);
    place += record.size();
    deliver(tape, record.notes(), false);
  }
  tape.passed_over.truncate(0);
}

void Player::deliver(Tape& tape, NoteReader notes, bool of_own_call) {
  const auto data = [&] { return notes.next().value_or(Note{}); };
  while (const std::optional<Note> note = notes.next()) {
    switch (note->kind) {
      case NoteKind::after: await(tape, note->as<note::After>()); break;
      case NoteKind::beside: await_company(tape, *note, notes, true); break;
      case NoteKind::finished: return;
      case NoteKind::download: delivery_.download(note->as<note::Download>(), data()); break;
      case NoteKind::patch: delivery_.patch(note->as<note::Patch>(), data()); break;
      case NoteKind::kernel_input:
      case NoteKind::late_upload:
      case NoteKind::region_compared: compare_memory(tape, *note, notes, of_own_call); break;
      default:
        if (!of_own_call) break;
        if (Delivery::Difference difference = pair_with_activity(tape, *note, NoteReader(notes).next())) {
          diverge(tape, tape.taken.lane, tape.taken.index, {std::move(*difference)});
        }
    }
  }
}

// Pairs a note with what the model saw the call do.
Delivery::Difference Player::pair_with_activity(Tape& tape, const Note& note, std::optional<Note> next) {
  Activity& activity = tape.activity;
  switch (note.kind) {
    case NoteKind::allocated:
      if (activity.allocations_used == activity.allocations.size()) return "the call no longer allocates memory";
      delivery_.allocated(note.as<note::Allocated>(), activity.allocations[activity.allocations_used++]);
      return std::nullopt;
    case NoteKind::upload:
      if (activity.uploads_used == activity.uploads.size()) return "the call no longer reads host memory";
      if (next && next->kind != NoteKind::bytes && next->kind != NoteKind::pieces) next.reset();
      return delivery_.upload(note.as<note::Upload>(), activity.uploads[activity.uploads_used++], next,
                              !options_.ignore.uploads());
    case NoteKind::host_pointers:
      if (activity.uploads_used > 0)
        delivery_.pair_host_pointers(note, activity.uploads[activity.uploads_used - 1].rows);
      return std::nullopt;
    case NoteKind::download_issued:
      if (activity.downloads_used == activity.downloads.size()) return "the call no longer writes host memory";
      return delivery_.download_issued(note.as<note::DownloadIssued>(), activity.downloads[activity.downloads_used++],
                                       activity, tape.taken.record().api().family == Family::graph);
    case NoteKind::callback_enqueued:
      if (activity.callbacks_used == activity.callbacks.size()) return "the call no longer enqueues a callback";
      enqueue_callback(tape, note.as<note::CallbackEnqueued>(), activity.callbacks[activity.callbacks_used++]);
      return std::nullopt;
    case NoteKind::settled: tape.taken.lane->reach(tape.taken.index, Stage::issued); return std::nullopt;
    default: return std::nullopt;
  }
}

// Holds what the host has put in host-visible memory against the recording.
void Player::compare_memory(Tape& tape, const Note& note, NoteReader& later_notes, bool of_own_call) {
  const bool compare = !options_.ignore.uploads();
  if (!compare && note.kind != NoteKind::kernel_input) return;
  Delivery::Difference difference;
  note::Doubt doubt = note::Doubt::none;
  // A thread that had ended in the recording may still be writing.
  const auto doubt_now = [](note::Doubt recorded) {
    return hiptape_process.program_threads > 1 ? note::Doubt::other_threads : recorded;
  };
  if (note.kind == NoteKind::late_upload) {
    difference = delivery_.late_upload(note.as<note::LateUpload>());
  } else if (note.kind == NoteKind::kernel_input) {
    doubt = doubt_now(note.as<note::KernelInput>().doubt);
    const auto host_pointers = later_notes.next_if(NoteKind::host_pointers);
    difference = delivery_.kernel_input(note.as<note::KernelInput>(), host_pointers, compare);
  } else if (!options_.ignore.concurrent_writes()) {
    const auto recorded = note.as<note::RegionCompared>();
    doubt = doubt_now(recorded.doubt);
    difference = delivery_.concurrent_write(recorded.region, of_own_call && doubt == note::Doubt::none);
    // A poll that the program skips has no one place among the host's writes.
    if (!of_own_call && doubt == note::Doubt::none) return;
  }
  if (!difference) return;
  if (doubt == note::Doubt::none) {
    Matcher::Differences differences{std::move(*difference)};
    if (note.kind == NoteKind::region_compared) {
      differences.emplace_back("  if a kernel writes there at the same time, add --ignore concurrent-writes");
    }
    diverge(tape, tape.taken.lane, tape.taken.index, std::move(differences));
  }
  const std::scoped_lock lock(process_->mutex);
  if (!process_->doubts_told.insert(doubt).second) return;
  say("note: {}; that is no error, since {}", *difference,
      doubt == note::Doubt::uninitialised ? "those bytes may be uninitialised"
                                          : "another thread or a callback may have been writing there");
}

// Null unless the model is running a recorded call.
Activity* Player::activity_of(const Caller& caller) {
  auto* tape = static_cast<Tape*>(caller.thread.tape.get());
  return tape != nullptr && tape->following ? &tape->activity : nullptr;
}

void Player::allocated(Caller& caller, const Allocation& allocation) {
  Activity* activity = activity_of(caller);
  if (activity != nullptr && (!allocation.is_variable || allocation.is_host_visible())) {
    activity->allocations.push_back(allocation);
  }
}

void Player::releasing(Caller& caller, const Allocation& allocation) {
  delivery_.releasing(allocation, activity_of(caller));
}

void Player::enqueuing(Caller& caller, const Stream& stream, const Copy& copy) {
  Activity* activity = activity_of(caller);
  enqueuing(caller, stream, Fill{copy.to, copy.extent, 0, 1});
  if (activity != nullptr && copy.from.is_on_host()) {
    const auto destination = copy.to.is_on_host() ? std::optional(activity->downloads.back()) : std::nullopt;
    activity->uploads.push_back({Rows(copy.from, copy.extent), destination});
  }
  if (options_.may_leave && activity != nullptr && copy.to.is_on_host() && !copy.from.is_pageable()) {
    activity->downloads.back().on_the_mock = MockMemory::defer(copy);
  }
}

bool Player::after_download(const Caller& caller, std::function<void()> then) {
  Activity* activity = activity_of(caller);
  if (activity == nullptr) return false;
  std::function<void()>& slot = activity->downloads.back().then;
  slot = [earlier = std::move(slot), later = std::move(then)] {
    if (earlier) earlier();
    later();
  };
  return true;
}

void Player::enqueuing(Caller& caller, const Stream&, const Fill& fill) {
  Activity* activity = activity_of(caller);
  if (activity == nullptr || !fill.to.is_on_host()) return;
  activity->downloads.push_back({Rows(fill.to, fill.extent), fill.to.is_pageable() ? 0 : fill.to.allocation->serial});
}

void Player::enqueuing(Caller& caller, const Stream& stream, const HostCall& call) {
  if (Activity* activity = activity_of(caller)) activity->callbacks.push_back({call, &stream, stream.device});
}

}  // namespace hiptape
