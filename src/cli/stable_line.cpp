#include "src/cli/stable_line.hpp"

#include "src/cli/reading.hpp"

namespace hiptape::cli {
namespace {

PrintStyle stable_style(const Ledger& ledger) {
  PrintStyle style = ledger.style();
  style.hides_addresses = style.is_verbose = true;
  return style;
}

bool has_path(const Api& api) { return std::ranges::count(api.params, Pass::path, &Param::pass) > 0; }

void write_digest(TextBuffer& out, std::string_view name, Word digest) {
  const std::size_t start = (out << ' ' << name << '=').size();
  out.convert(digest, 16).pad(start, 16, '0');
}

}  // namespace

StableLines::StableLines(const Trace& trace, const Ledger& ledger, const Comparison& comparison)
    : names_(trace.names()),
      comparison_(comparison),
      ignore_(comparison.ignore),
      printer_(trace.names(), stable_style(ledger)) {
  if (ignore_.missing_calls()) throw Failure("--ignore missing-calls is for replay alone");
}

// How often a program polls or reads a clock is a matter of timing.
bool StableLines::includes(const Record& record) const {
  const Api& api = record.api();
  if (record.is_required() || has_failed(record)) return true;
  return comparison_.includes_queries && api.family != Family::host && !api.is(trait::Poll);
}

void StableLines::write_line(TextBuffer& out, const Record& record) {
  const Record shown = comparison_.ignore.empty() && !has_path(record.api()) ? record : without_ignored(record);
  if (record.api().is(trait::Measured) || record.api().family == Family::smi) {
    printer_.write_call(out, shown, false);
    return Printer::write_result(out << " = ", shown);
  }
  printer_.write_line(out, shown);
  write_digests(out, shown);
}

// A copy with zeros for what is ignored.
Record StableLines::without_ignored(const Record& record) {
  copy_.assign(record.words().begin(), record.words().end());
  const Record copy(copy_.data());
  const auto writable = [](Bytes bytes) { return MutableBytes(const_cast<std::byte*>(bytes.data()), bytes.size()); };
  const auto kernel = names_.find(kernel_of(record));
  const bool ignores_shape = is_launch(record) && kernel != names_.end() && ignore_.launch_shape(kernel->second);
  Word* words = &copy_[Record::kHeaderWords];
  const std::span<const Param> params = record.api().params;
  for (std::size_t i = 0; i < params.size(); ++i) {
    const std::size_t count = params[i].pass == Pass::copy ? params[i].fields.size() : 1;
    const bool is_shape = params[i].fields[0].kind == Kind::natural;
    if (ignore_.parameter(params[i]) || (ignores_shape && is_shape)) std::fill_n(words, count, 0);
    // A module is the same wherever its file lies.
    if (const auto path = params[i].pass == Pass::path ? copy.notes().find(NoteKind::text, i) : std::nullopt) {
      std::ranges::fill(writable(path->bytes), std::byte{});
    }
    words += count;
  }
  if (const auto note = copy.notes().find(NoteKind::kernel_arguments, 0); note && kernel != names_.end()) {
    blank_ignored_arguments(kernel->second, writable(note->bytes));
  }
  return copy;
}

void StableLines::blank_ignored_arguments(const Kernel& kernel, MutableBytes arguments) {
  const auto [entry, is_new] = ignored_bytes_.try_emplace(kernel.identity);
  if (is_new) {
    std::vector<KernelArgument> places = kernel.arguments;
    if (places.empty()) places = {{0, static_cast<std::uint32_t>(arguments.size()), false}};
    for (std::size_t index = 0; index < places.size(); ++index) {
      for (const auto [first, last] : ignore_.argument_bytes(kernel, index)) {
        const std::size_t size = std::min<std::size_t>(places[index].size, Kernel::kMaxArgumentBytes);
        for (std::size_t i = first; i <= last && i < size; ++i) entry->second.push_back(places[index].offset + i);
      }
    }
  }
  for (const std::size_t offset : entry->second) {
    if (offset < arguments.size()) arguments[offset] = {};
  }
}

// Digests of what the call uploaded and downloaded. The data of an asynchronous download comes with whichever call
// first finds it finished, which differs from run to run, so that is left out.
void StableLines::write_digests(TextBuffer& out, const Record& record) const {
  std::vector<Word> issued;
  NoteReader notes = record.notes();
  while (const std::optional<Note> note = notes.next()) {
    if (note->kind == NoteKind::upload && !ignore_.uploads()) {
      const auto upload = note->as<note::Upload>();
      if ((upload.flags & note::Upload::kUnstable) == 0) write_digest(out, "upload", upload.fingerprint.loose);
    } else if (note->kind == NoteKind::download_issued && !comparison_.ignores_downloads) {
      issued.push_back(note->as<note::DownloadIssued>().id);
    } else if (note->kind == NoteKind::download && std::ranges::count(issued, note->as<note::Download>().id) > 0) {
      if (const std::optional<Note> data = notes.next()) write_digest(out, "download", hash64(data->bytes));
    }
  }
}

}  // namespace hiptape::cli
