// The recorder as the Runtime's observer: which host memory each call reads, writes, or opens to a kernel.
#include <unordered_set>

#include "replay/record/recorder.hpp"

namespace hiptape {
namespace {

AddressRange range_of(const Allocation& allocation) {
  return {allocation.address, allocation.address + allocation.size};
}

}  // namespace

// Null unless the call is being recorded.
Recorder::Tape* Recorder::open_tape(const Caller& caller) {
  auto* tape = static_cast<Tape*>(caller.thread.tape.get());
  return tape != nullptr && tape->lane != nullptr && tape->lane->is_open() ? tape : nullptr;
}

void Recorder::allocated(Caller& caller, const Allocation& allocation) {
  Tape* tape = open_tape(caller);
  // A device variable is placed by whichever call first needs it, so that is no part of the call.
  if (tape == nullptr || Reach::node_of(allocation) == Reach::kVariables) return;
  const Word name = allocation.is_host_visible() ? tape->lane->new_name() : 0;
  vacancies_.note_releases(range_of(allocation), tape->lane->id(), tape->lane->notes());
  add_note(tape->lane->notes(), note::Allocated{allocation.address, allocation.size, to_word(allocation.kind), name});
  if (!allocation.is_host_visible()) return;
  regions_[allocation.serial] = std::make_shared<Region>(allocation, name);
  region_hull_ = {std::min(region_hull_.begin, allocation.address),
                  std::max(region_hull_.end, allocation.address + allocation.size)};
  if (allocation.is_variable) reach_.add(Reach::kVariables, allocation.serial);
}

void Recorder::releasing(Caller& caller, const Allocation& allocation) {
  if (allocation.is_variable) return;
  Tape* tape = open_tape(caller);
  if (tape != nullptr) add_note(tape->lane->notes(), note::Released{allocation.size, to_word(allocation.kind)});
  // The mock, which runs no kernels, does not reuse addresses either.
  if (tape != nullptr && options_.runs_kernels && hiptape_process.program_threads > 1 &&
      allocation.kind != MemoryKind::registered) {
    vacancies_.add(range_of(allocation), tape->lane->mark(Stage::issued));
  }
  reach_.remove(allocation.serial);
  if (!allocation.is_host_visible()) return;
  const auto region = regions_.extract(allocation.serial);
  if (!region) return;
  // Unregistered memory is sure to be there until the call returns, and the host may read what kernels left in it.
  if (tape != nullptr && allocation.kind == MemoryKind::registered)
    return tape->unregistered.push_back(region.mapped());
  region.mapped()->forget_memory();
}

void Recorder::closing(Caller&, const Stream& stream) {
  tracks_.close(stream);
  callback_lanes_.erase(&stream);
}

void Recorder::closing(Caller&, const Event& event) { tracks_.close(event); }

std::shared_ptr<Region> Recorder::region_of(const Place& place) const {
  const auto found =
      place.is_pageable() || !place.is_on_host() ? regions_.end() : regions_.find(place.allocation->serial);
  return found == regions_.end() ? nullptr : found->second;
}

// As an AllocationLookup, for bytes that go to `holder`.
std::optional<Word> Recorder::follow_pointer(std::optional<Reach::Node> holder, Word pointer) {
  const Allocation* allocation = runtime_.memory.locate(pointer).allocation;
  if (allocation == nullptr) return std::nullopt;
  if (holder) reach_.add(*holder, Reach::node_of(*allocation));
  return pointer;
}

void Recorder::add_transfer(const Caller& caller, Tape& tape, const Stream& stream, const Place& to,
                            const Extent& extent, bool is_local) {
  RecordingLane& lane = *tape.lane;
  Transfer transfer{Rows(to, extent), std::nullopt, region_of(to)};
  if (transfer.region) transfer.region->touch(lane, Stage::issued);
  if (!is_local) transfer.download = lane.new_name();
  add_note(lane.notes(), note::DownloadIssued{transfer.download.value_or(0), extent.volume()});
  // A copy call waits for a pageable destination. A graph's copy does not.
  if (to.is_pageable() && caller.call.api.family != Family::graph)
    return tape.pageable_downloads.push_back(std::move(transfer));
  tracks_.add(stream, lane.issuer(), std::move(transfer));
}

bool Recorder::may_be_written(const Upload& upload) const {
  return upload.source ? tracks_.may_write(*upload.source, upload.rows) : tracks_.awaits_pageable_data();
}

void Recorder::enqueuing(Caller& caller, const Stream& stream, const Copy& copy) {
  Tape* tape = open_tape(caller);
  if (tape == nullptr) return;
  const std::optional<Reach::Node> target = Reach::node_at(copy.to);
  if (target && !copy.from.is_pageable()) reach_.inherit(*target, Reach::node_of(*copy.from.allocation));

  bool is_local = false;
  if (copy.from.is_on_host()) {
    const std::shared_ptr<Region> source = region_of(copy.from);
    const std::shared_ptr<Region> destination = region_of(copy.to);
    if (source) source->touch(*tape->lane, Stage::issued);
    tape->lane->add_after(tracks_.last_callback_end);
    Tracks::Awaited callbacks = tracks_.awaited_callbacks(stream);
    if (callbacks.own_is_last || (callbacks.has_own && callbacks.ends.size() == 1)) {
      digest_after_callback(stream, *tape->lane, copy, callbacks.own_is_last);
    }
    Upload upload{Rows(copy.from, copy.extent), 0, target, region_hull_, source, std::move(callbacks.ends)};
    const bool stable = upload.callback_ends.empty() && !may_be_written(upload);
    is_local = stable && copy.to.is_on_host() && (!destination || destination->is_idle());
    upload.flags = (stable ? 0 : note::Upload::kUnstable) | (is_local ? note::Upload::kLocal : 0);
    // A graph's later nodes may have overwritten the source by the time that its launch returns.
    if (caller.call.api.family == Family::graph) {
      note_upload(*tape->lane, upload, true);
    } else {
      tape->uploads.push_back(std::move(upload));
    }
  }
  if (copy.to.is_on_host()) add_transfer(caller, *tape, stream, copy.to, copy.extent, is_local);
}

void Recorder::enqueuing(Caller& caller, const Stream& stream, const Fill& fill) {
  Tape* tape = open_tape(caller);
  if (tape != nullptr && fill.to.is_on_host()) add_transfer(caller, *tape, stream, fill.to, fill.extent, false);
}

// The allocations that the launch hands to its kernel. Empty if none of them can lead to a region.
[[gnu::hot]] std::vector<Reach::Node> Recorder::argument_nodes(const Launch& launch) {
  const Kernel& kernel = *launch.function->kernel;
  packed_arguments_.assign(words_for(launch.arguments.packed_size(kernel)), 0);
  launch.arguments.pack(kernel, reinterpret_cast<std::byte*>(packed_arguments_.data()));
  const bool has_variables = !launch.function->module->symbols.empty();
  const auto may_be_region = [&](Word word) { return region_hull_.contains(word); };
  if (reach_.empty() && !runtime_.memory.has_mirrors() && std::ranges::none_of(packed_arguments_, may_be_region)) {
    return {};
  }
  std::vector<Reach::Node> nodes;
  if (has_variables) nodes.push_back(Reach::kVariables);
  for (const Word word : packed_arguments_) {
    const Allocation* allocation = word >= kPageSize ? runtime_.memory.locate(word).allocation : nullptr;
    if (allocation != nullptr) nodes.push_back(Reach::node_of(*allocation));
  }
  return nodes;
}

[[gnu::hot]] void Recorder::enqueuing(Caller& caller, const Stream& stream, const Launch& launch) {
  if (!regions_.empty()) expose_reachable(caller, stream, launch);
}

[[gnu::hot, gnu::noinline]] void Recorder::expose_reachable(const Caller& caller, const Stream& stream,
                                                            const Launch& launch) {
  Tape* tape = open_tape(caller);
  if (tape == nullptr) return;
  const std::vector<Reach::Node> given = argument_nodes(launch);
  if (given.empty()) return;
  RecordingLane& lane = *tape->lane;
  const bool kernel_runs = options_.runs_kernels && !launch.function->skipped;
  std::unordered_set<Reach::Node> seen;
  for (std::vector<Reach::Node> frontier = given; !frontier.empty();) {
    const Reach::Node node = frontier.back();
    frontier.pop_back();
    if (!seen.insert(node).second) continue;
    if (const auto region = regions_.find(node); region != regions_.end()) {
      expose(lane, node, *region->second, kernel_runs);
      if (kernel_runs) tracks_.add_kernel(stream, lane.issuer(), region->second);
    }
    reach_.for_each_successor(node, lane.id(), [&](Reach::Node next) { frontier.push_back(next); });
  }
  for (const Reach::Node pointee : given) {
    if (!regions_.contains(pointee)) continue;
    for (const Reach::Node holder : given) {
      if (!regions_.contains(holder)) reach_.add(holder, pointee, lane.id());
    }
  }
  // A graph's later kernels may look again.
  if (caller.call.api.family != Family::graph) lane.seat().announce_looks(lane.mark(Stage::done).position);
}

// A kernel is about to see the region.
void Recorder::expose(RecordingLane& lane, Reach::Node node, Region& region, bool kernel_runs) {
  region.touch(lane, Stage::issued);
  lane.add_after(tracks_.last_callback_end);
  // With kernels under way, the host's writes cannot be told from theirs, and both are kept.
  if (region.kernel_tracks > 0) {
    tracks_.note_changes(region, lane, Stage::issued, runtime_.memory);
  } else {
    // Another thread or a callback may be filling a part that this kernel does not read.
    note::Doubt doubt = tracks_.doubt();
    const RacingLook look;
    Words host_pointers;  // A kernel may move them.
    const note::Fingerprint digests = fingerprint(
        Rows(kernel_runs ? region.take_copy() : region.memory()),
        [&](Word pointer) { return follow_pointer(node, pointer); }, region_hull_,
        kernel_runs ? &host_pointers : nullptr);
    region.is_compared = region.is_idle() && kernel_runs;
    if (!region.is_idle()) doubt = note::Doubt::transfers;
    if (doubt == note::Doubt::none && !region.is_reproducible()) doubt = note::Doubt::uninitialised;
    // Replay's copy needs the others' writes so far, and its digest those of threads that have ended.
    if (kernel_runs || doubt == note::Doubt::none) lane.seat().note_others(lane.notes());
    add_note(lane.notes(), note::KernelInput{region.name(), doubt, digests, to_word(kernel_runs)});
    lane.add_host_pointers(host_pointers);
  }
  if (kernel_runs && region.local_copies > 0) region.doubt_copy();
}

// The current call, which is about to put work in order.
Issuer Recorder::orderer(const Caller& caller) {
  Tape* tape = open_tape(caller);
  if (tape == nullptr) return {};
  tape->has_ordered = true;
  return tape->lane->issuer();
}

[[gnu::hot]] void Recorder::preparing(Caller& caller, const Stream& stream) {
  if (!tracks_.is_prepared(stream)) tracks_.prepare(stream, orderer(caller));
}

void Recorder::recording(Caller& caller, const Event& event, const Stream& stream) {
  if (!tracks_.empty()) tracks_.record(event, stream, orderer(caller));
}

void Recorder::ordering(Caller& caller, const Stream& stream, const Event& after) {
  if (!tracks_.empty()) tracks_.order(stream, orderer(caller), after);
}

void Recorder::gating(Caller& caller, const Stream& stream, const Event& gate) {
  tracks_.add_gate(stream, orderer(caller), gate);
}

void Recorder::opening(const Event& gate, const Stream& stream) { tracks_.open_gate(gate, stream); }

template <class Scope>
void Recorder::await(const Caller& caller, const Scope& scope) {
  Tape* tape = tracks_.empty() ? nullptr : open_tape(caller);
  if (tape == nullptr) return;
  tracks_.cover_wait(tape->awaited, scope);
  tracks_.cover_retired(tape->awaited);
}

void Recorder::awaiting(Caller& caller, const Stream& stream) { await(caller, stream); }
void Recorder::awaiting(Caller& caller, const Event& event) { await(caller, event); }
void Recorder::awaiting(Caller& caller, int device) { await(caller, device); }

}  // namespace hiptape
