#include "src/cli/reading.hpp"

#include "src/cli/terminal.hpp"

namespace hiptape::cli {

void read_through(const Trace& trace, Ledger& ledger, std::string_view activity,
                  const std::function<void(const LaneCursor&)>& visit) {
  Word records = 0;
  for (const auto& [id, lane] : trace.lanes()) records += lane.records;
  Progress progress(activity, records);
  for (TraceCursor cursor(trace); !cursor.done(); cursor.advance()) {
    ledger.follow(cursor.current());
    visit(cursor.current());
    progress.step();
  }
}

void finish_reading(const Trace& trace) {
  flush_output();
  if (!trace.damage().empty()) throw Failure("{}", trace.damage());
  if (!trace.ending()) say("{} has no ending: {}", trace.file().path(), kWhyNoEnding);
}

void say_if_simulated(const Trace& trace) {
  if (trace.is_simulated())
    say("{} is a recording of the mock GPU; results and times are simulated", trace.file().path());
}

bool has_failed(const Record& record) {
  return !record.has(Record::kUnfinished) && record.error() != Error::Success && record.error() != Error::NotReady;
}

std::string ending_text(const Trace& trace) {
  const std::optional<Ending>& ending = trace.ending();
  if (!ending) return "cut off";
  return ending->signal != 0 ? formatted("killed by signal {}", ending->signal)
                             : formatted("exit status {}", ending->status);
}

Traffic::Traffic(const Record& record) {
  NoteReader notes = record.notes();
  while (const std::optional<Note> note = notes.next()) {
    if (note->kind == NoteKind::upload) uploaded += note->as<note::Upload>().size;
    // The recorder treats a set of pinned memory as a download, but nothing is copied.
    if (note->kind == NoteKind::download_issued && record.api().family != Family::set) {
      downloaded += note->as<note::DownloadIssued>().size;
    }
  }
}

}  // namespace hiptape::cli
