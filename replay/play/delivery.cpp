#include "replay/play/delivery.hpp"

#include <fcntl.h>

#include "device/runtime/allocating.hpp"
#include "device/support/quantity.hpp"
#include "device/support/sanitizers.hpp"

namespace hiptape {
namespace {

[[noreturn]] void throw_malformed(const std::string& path) {
  throw Failure("{} is damaged: a call's data does not fit the call", path);
}

}  // namespace

void Activity::clear() {
  allocations.clear();
  uploads.clear();
  downloads.clear();
  callbacks.clear();
  unregistered.clear();
  pageable_downloads.clear();
  allocations_used = uploads_used = downloads_used = callbacks_used = 0;
}

void Delivery::set_pieces(std::span<const PieceLocation> pieces) {
  if (!piece_offsets_.empty()) return;  // A forked child has its parent's.
  piece_offsets_.reserve(pieces.size());
  for (const PieceLocation& piece : pieces) piece_offsets_.emplace(piece.digest, piece.offset);
}

void Delivery::allocated(const note::Allocated& recorded, const Allocation& actual) {
  if (recorded.address == actual.address && !actual.is_host_visible()) return;
  const std::scoped_lock lock(runtime_.mutex);
  if (recorded.address != actual.address) translation_.relocate(actual.address, recorded.address, actual.size);
  if (!actual.is_host_visible()) return;
  if (!regions_.try_emplace(recorded.region, MutableBytes(pointer_to(actual.address), actual.size)).second) {
    throw_malformed(trace_path_);
  }
  region_names_[actual.serial] = recorded.region;
}

void Delivery::releasing(const Allocation& allocation, Activity* activity) {
  translation_.forget(allocation.address);
  if (!allocation.is_host_visible()) return;
  if (allocation.kind == MemoryKind::registered && activity != nullptr) {
    return activity->unregistered.push_back(allocation.serial);
  }
  drop_region(allocation.serial);
}

void Delivery::drop_region(std::uint64_t allocation) {
  if (const auto name = region_names_.extract(allocation)) regions_.erase(name.mapped());
  std::erase_if(downloads_, [&](const auto& download) { return download.second.allocation == allocation; });
}

void Delivery::finish_call(const Activity& activity) {
  if (activity.unregistered.empty() && activity.pageable_downloads.empty()) return;
  const std::scoped_lock lock(runtime_.mutex);
  for (const std::uint64_t allocation : activity.unregistered) drop_region(allocation);
  for (const Word download : activity.pageable_downloads) downloads_.erase(download);
}

Delivery::Difference Delivery::download_issued(const note::DownloadIssued& recorded,
                                               const Activity::Destination& actual, Activity& activity, bool lasts) {
  if (recorded.size != actual.rows.size()) {
    return formatted("the download: recorded {} bytes, actual {}", recorded.size, actual.rows.size());
  }
  if (recorded.id == 0) return std::nullopt;
  accept(actual);  // A patch may bring its data first.
  if (actual.allocation == 0 && !lasts) activity.pageable_downloads.push_back(recorded.id);
  const std::scoped_lock lock(runtime_.mutex);
  downloads_.insert_or_assign(recorded.id, actual);
  return std::nullopt;
}

void Delivery::download(const note::Download& recorded, const Note& data) {
  std::unique_lock lock(runtime_.mutex);
  const auto destination = downloads_.extract(recorded.id);
  const bool pointers_differ = translation_.has_pointers_to_restore();
  lock.unlock();
  // There is none if the call that issued it failed, or the memory has been freed.
  if (!destination) return;
  read_data(data, destination.mapped().rows);
  if (pointers_differ) restore_pointers(destination.mapped().rows);
  accept(destination.mapped());
  if (destination.mapped().then) destination.mapped().then();
}

void Delivery::pair_host_pointers(const Note& recorded, Rows actual) {
  const std::scoped_lock lock(runtime_.mutex);
  for (WordSpan pairs = recorded.words(); pairs.size() >= 2; pairs = pairs.subspan(2)) {
    const Word offset = pairs[0];
    if (offset < actual.size() - actual.left() || !fits(offset, sizeof(Word), actual.size())) return;
    while (actual.left() > actual.size() - offset) actual.next(actual.left() - (actual.size() - offset));
    Address pointer = 0;
    actual.gather(std::as_writable_bytes(std::span(&pointer, 1)));
    if (pointer != pairs[1] && looks_like_address(pointer)) translation_.pair_host_pointer(pairs[1], pointer);
  }
}

void Delivery::restore_pointers(Rows rows) {
  while (rows.left() > 0) {
    const std::scoped_lock lock(runtime_.mutex);
    translation_.restore_pointers(rows.next(kPieceSize));
  }
}

void Delivery::hand_over() {
  for (const auto& [id, destination] : std::map(downloads_.begin(), downloads_.end())) {
    if (destination.on_the_mock && destination.allocation != 0) destination.on_the_mock();
  }
}

void Delivery::patch(const note::Patch& recorded, const Note& data) {
  using note::Patch;
  if (recorded.size == 0 || recorded.size > Patch::kMaxSize) throw_malformed(trace_path_);
  Buffer bytes(recorded.size + Patch::mask_size(recorded.size));
  read_data(data, Rows(bytes));

  const std::scoped_lock lock(runtime_.mutex);
  PlayingRegion* region = find_region(recorded.region);
  if (region == nullptr) return;
  if (!fits(recorded.offset, recorded.size, region->memory().size())) throw_malformed(trace_path_);
  region->patch(recorded, bytes, translation_);
}

PlayingRegion* Delivery::find_region(Word name) {
  const auto found = regions_.find(name);
  return found != regions_.end() ? &found->second : nullptr;
}

void Delivery::accept(const Activity::Destination& destination) {
  if (destination.allocation == 0) return;
  const std::scoped_lock lock(runtime_.mutex);
  const auto name = region_names_.find(destination.allocation);
  if (name != region_names_.end()) regions_.at(name->second).accept(destination.rows);
}

void Delivery::read_data(const Note& data, Rows target) {
  if (data.kind == NoteKind::bytes && data.bytes.size() == target.size()) return target.scatter(data.bytes);
  if (data.kind != NoteKind::pieces || data.bytes.size() != divide_up(target.size(), kPieceSize) * sizeof(Digest)) {
    throw_malformed(trace_path_);
  }
  // Opened each time, since the program may close any descriptor.
  const File file(trace_path_, O_RDONLY);
  thread_local PieceReader reader;
  Buffer scattered;
  for (std::size_t i = 0; target.left() > 0; ++i) {
    const auto offset = piece_offsets_.find(load<Digest>(&data.bytes[i * sizeof(Digest)]));
    if (offset == piece_offsets_.end()) throw Failure("{} is cut short: a download's data is missing", trace_path_);
    const std::size_t size = std::min(target.left(), kPieceSize);
    if (target.is_contiguous_for(size)) {
      reader.read(file, offset->second, target.next(size));
    } else {
      scattered.resize(size);
      reader.read(file, offset->second, scattered);
      target.scatter(scattered);
    }
  }
}

bool Delivery::has_fingerprint(const Rows& rows, const note::Fingerprint& recorded) {
  if (exact_digest(rows) == recorded.exact) return true;
  const auto lookup = [&](Word pointer) {
    const std::scoped_lock lock(runtime_.mutex);
    return translation_.recorded_address(pointer);
  };
  return fingerprint(rows, lookup, {Address{1} << 44, Address{1} << 47}).loose == recorded.loose;
}

std::string Delivery::first_difference(const Note& kept, Rows actual) {
  Buffer before(actual.size());
  Buffer now(actual.size());
  read_data(kept, Rows(before));
  actual.gather(now);
  const auto offset = static_cast<std::size_t>(std::ranges::mismatch(before, now).in1 - before.begin());
  if (offset == before.size()) throw_malformed(trace_path_);
  std::size_t count = 0;
  for (std::size_t i = offset; i < before.size(); ++i) count += before[i] != now[i] ? 1U : 0U;
  return formatted("{} of {} differ, the first at offset {}: recorded {:#04x}, actual {:#04x}", count, before.size(),
                   offset, std::to_integer<int>(before[offset]), std::to_integer<int>(now[offset]));
}

Delivery::Difference Delivery::upload(const note::Upload& recorded, const Activity::Source& actual,
                                      const std::optional<Note>& kept, bool compare) {
  if (compare && recorded.size != actual.rows.size()) {
    return formatted("the upload: recorded {} bytes, actual {}", recorded.size, actual.rows.size());
  }
  if (compare && (recorded.flags & note::Upload::kUnstable) == 0 &&
      !has_fingerprint(actual.rows, recorded.fingerprint)) {
    if (kept) return "the uploaded bytes: " + first_difference(*kept, actual.rows);
    return formatted(
        "the {} uploaded bytes: recorded digest {:016x}, actual {:016x} (record with --keep-uploads to see "
        "which differ)",
        recorded.size, recorded.fingerprint.exact, exact_digest(actual.rows));
  }
  if ((recorded.flags & note::Upload::kLocal) != 0 && actual.destination) {
    Rows destination = actual.destination->rows;
    for (Rows source = actual.rows; source.left() > 0;) destination.scatter(source.next(source.left()));
    accept(*actual.destination);
  }
  return std::nullopt;
}

Delivery::Difference Delivery::late_upload(const note::LateUpload& recorded) {
  std::unique_lock lock(runtime_.mutex);
  const PlayingRegion* region = find_region(recorded.region);
  if (region == nullptr) return std::nullopt;
  const Bytes memory = region->memory();
  lock.unlock();
  Allocation bounds{.address = address_of(memory.data()), .size = memory.size()};
  const Place place{&bounds, bounds.address + recorded.offset, recorded.pitch, recorded.slice};
  const Extent extent{recorded.width, recorded.height, recorded.depth};
  if (!is_in_bounds(place, extent) || extent.empty() || extent.depth > bounds.size / extent.width / extent.height) {
    throw_malformed(trace_path_);
  }
  const Rows source(place, extent);
  if (has_fingerprint(source, recorded.fingerprint)) return std::nullopt;
  return formatted(
      "the {} bytes at {:#x}, which are uploaded after this callback: recorded digest {:016x}, actual {:016x}",
      source.size(), place.address, recorded.fingerprint.exact, exact_digest(source));
}

Delivery::Difference Delivery::kernel_input(const note::KernelInput& recorded, const std::optional<Note>& host_pointers,
                                            bool compare) {
  const RacingLook look;
  std::unique_lock lock(runtime_.mutex);
  PlayingRegion* region = find_region(recorded.region);
  if (region == nullptr) return std::nullopt;
  const Bytes memory = region->memory();
  const Rows input(recorded.is_watched != 0 ? region->watch(recorded.doubt) : memory);
  const bool is_compared = compare && recorded.doubt != note::Doubt::transfers;
  if (!is_compared) region->stop_comparing();
  lock.unlock();
  const bool is_same = (is_compared || host_pointers) && has_fingerprint(input, recorded.fingerprint);
  if (is_same && host_pointers) pair_host_pointers(*host_pointers, input);
  if (is_same || !is_compared) return std::nullopt;
  const Word digest = exact_digest(input);
  lock.lock();
  if (region = find_region(recorded.region); region != nullptr) region->stop_comparing();
  return formatted(
      "the {} of host-visible memory at {:#x}, which the kernel can read: recorded digest {:016x}, actual {:016x}",
      size_text(memory.size()), address_of(memory.data()), recorded.fingerprint.exact, digest);
}

Delivery::Difference Delivery::concurrent_write(Word name, bool anywhere) {
  const std::scoped_lock lock(runtime_.mutex);
  PlayingRegion* region = find_region(name);
  const auto change = region != nullptr ? region->take_change(anywhere, translation_) : std::nullopt;
  if (!change) return std::nullopt;
  return formatted(
      "byte {} of the host-visible memory at {:#x}, which the host wrote before a kernel had finished with it: "
      "recorded {:#04x}, actual {:#04x}",
      change->offset, address_of(region->memory().data()), std::to_integer<int>(change->recorded),
      std::to_integer<int>(change->actual));
}

}  // namespace hiptape
