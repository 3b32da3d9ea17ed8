// Traces with valid checksums and evil contents. HIPTAPE_SEEDS=N forges N random ones instead of a few.
#include <fcntl.h>

#include <csignal>
#include <random>

#include "replay/trace/trace.hpp"
#include "replay/trace/trace_writer.hpp"
#include "tests/support/run.hpp"

namespace hiptape::test {
namespace {

using testing::AnyOf;
using testing::HasSubstr;
using RecordWords = std::vector<Word>;

constexpr long kMostKib = 1024L * 1024;
const Command kProgram{program("random_calls"), "27"};  // One thread, with callbacks.

File create(const std::string& path) { return {path, O_WRONLY | O_CREAT | O_TRUNC}; }

// Copies the trace to scratch("forged"). `change` may alter each record.
void forge(const Trace& trace, const Ending& ending, const std::function<void(LaneId, RecordWords&)>& change) {
  TraceWriter writer(create(scratch("forged")), trace.session());
  for (const auto& [id, process] : trace.processes()) {
    writer.add_process(process);
    if (process.devices) writer.add_devices(id, *process.devices);
  }
  for (const Kernel& kernel : trace.kernels()) writer.add_kernel(kernel);
  LaneWriter pieces(writer, 0);
  PieceReader reader;
  for (const PieceLocation& piece : trace.pieces()) {
    Buffer bytes(read_chunk_header(trace.file(), piece.offset).plain_size);
    reader.read(trace.file(), piece.offset, bytes);
    pieces.add_piece(piece.digest, bytes);
  }
  for (const auto& [id, lane] : trace.lanes()) {
    writer.add_lane(lane);
    LaneWriter records(writer, id);
    for (LaneCursor cursor(trace, lane); !cursor.done(); cursor.advance()) {
      RecordWords words(cursor.record().words().begin(), cursor.record().words().end());
      change(id, words);
      if (words.empty()) break;
      words[Record::kHead] += words.size() - Record::size_in(words[Record::kHead]);
      records.add(Record::is_well_formed(words) ? Record(words.data()) : cursor.record());
    }
    records.flush();
  }
  writer.finish(ending);
}

Trace recorded() {
  record(scratch("trace"), kProgram);
  return Trace(scratch("trace"));
}

// Each lane holds just that record.
void write_lanes(LaneId lanes, const RecordWords& record, const Kernel& kernel = {}) {
  TraceWriter writer(create(scratch("forged")), {"0", "mock", "app"});
  writer.add_process({1, {}});
  writer.add_kernel(kernel);
  for (LaneId id = 0; id < lanes; ++id) {
    writer.add_lane({id, 1});
    LaneWriter records(writer, id);
    records.add(Record(record.data()));
    records.flush();
  }
  writer.finish({});
}

void expect_too_large(const Command& command) {
  const Outcome outcome = hiptape(command);
  EXPECT_EQ(outcome.status, 125);
  EXPECT_THAT(outcome.err, HasSubstr("is too large"));
  EXPECT_LT(outcome.peak_kib, kMostKib * (sanitizer_runtime().empty() ? 1 : 5));  // A sanitizer adds its shadow.
}

// The program ends with status 77 if a byte beside one of its buffers changes.
TEST(HostileTrace, CannotCrashReplayOrWriteOutsideBuffers) {
  const Trace trace = recorded();
  for (int seed = 0; seed < seed_count(40); ++seed) {
    std::mt19937_64 random(static_cast<Word>(seed));
    forge(trace, {}, [&](LaneId, RecordWords& words) {
      // Inputs only make the program diverge, so this aims at results and notes.
      const std::size_t notes = Record::kHeaderWords + Record(words.data()).api().words;
      if (words.size() == notes || random() % 48 != 0) return;
      Word& word = words[notes + random() % (words.size() - notes)];
      const Word values[] = {0, word + 1, word - 1, word + 64, word * 2, word ^ Word{1} << random() % 64, UINT64_MAX};
      word = values[random() % std::size(values)];
    });
    const Outcome outcome = replay(scratch("forged"), kProgram, {"--ignore", "uploads"});
    EXPECT_THAT(outcome.status, AnyOf(0, 123, 125)) << "seed " << seed << ": " << outcome.err;
  }
}

TEST(HostileTrace, CannotStopTheProgram) {
  forge(recorded(), {128 + SIGSTOP, SIGSTOP}, [](LaneId, RecordWords& words) {
    if (Record(words.data()).api_id() == ApiId::hipLaunchKernel) words.clear();
  });
  EXPECT_EQ(replay(scratch("forged"), kProgram).status, 123);
}

TEST(HostileTrace, CannotMakeReplayWaitOverAndOver) {
  bool is_first = true;
  forge(recorded(), {}, [&](LaneId lane, RecordWords& words) {
    if (Record(words.data()).api_id() != ApiId::hipEventRecord || !std::exchange(is_first, false)) return;
    const Word wait[] = {note_head(NoteKind::after, 0, sizeof(note::After)), lane, position_of(50, Stage::done)};
    for (int i = 0; i < 100'000; ++i) words.insert(words.end(), std::begin(wait), std::end(wait));
  });
  EXPECT_EQ(replay(scratch("forged"), kProgram).status, 0);
}

TEST(HostileTrace, WithAnExplodingKernelNameIsPrintedMangled) {
  std::string name = "_Z1f1AIiiE";  // Each further type holds the one before it twice.
  for (const char before : std::string_view("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ")) {
    name += formatted("S_IS{0}_S{0}_E", before);
  }
  const Api& api = api_at(ApiIndex::hipLaunchKernel);
  RecordWords launch(Record::kHeaderWords + api.words, 7);
  launch[Record::kHead] = Record::head(launch.size(), api.id, 0);
  write_lanes(1, launch, {.name = name, .identity = 7, .arguments = {}});
  EXPECT_THAT(hiptape({"dump", scratch("forged")}).out, HasSubstr(name));
}

TEST(HostileTrace, WithAHugeIndexIsRefused) {
  {
    TraceWriter writer(create(scratch("forged")), {"0", "mock", "app"});
    for (int i = 0; i < 400'000; ++i) writer.add_process({1, {}});
    writer.finish({});
  }
  expect_too_large({"info", scratch("forged")});
  expect_too_large(Command{"replay", scratch("forged"), "--"} + kProgram);
}

TEST(HostileTrace, WithHugeRecordsIsRefused) {
  RecordWords record(kMiB);
  record[Record::kHead] = Record::head(record.size(), ApiId::hipDeviceSynchronize, 0);
  write_lanes(80, record);
  expect_too_large({"dump", scratch("forged")});
}

TEST(HostileTrace, UnderACapOnMemoryGetsAClearMessage) {
  SKIP_IF_SANITIZED("a sanitizer's shadow memory passes any cap");
  const auto capped = [] {
    return execute(
        {"prlimit", "--data=40000000", build_path("bin/hiptape"), "export", "-o", scratch("out"), scratch("forged")});
  };
  RecordWords record(8 * kMiB);
  record[Record::kHead] = Record::head(record.size(), ApiId::hipDeviceSynchronize, 0);
  write_lanes(1, record);
  EXPECT_THAT(capped().err, HasSubstr("hiptape: out of memory"));

  Buffer chunk(kMaxChunkSize / 2);
  seal_chunk(chunk, ChunkKind::entries, 8, {});
  write_file(scratch("forged"), formatted("{}{}", as_text(bytes_of(FileHeader{})), as_text(chunk).substr(0, 100)));
  EXPECT_TRUE(refused(capped(), 125, "is cut short"));
}

TEST(HostilePattern, IsRefusedBeforeItIsCompiled) {
  for (const std::string pattern : {"((a{999}){999}){999}", "a++++++++++++++++++++++++++++++"}) {
    EXPECT_TRUE(refused(run(kProgram, {"--kernel-time", pattern + "=1us"}), 125, "passes the limit"));
  }
  for (const std::string pattern : {"a+*+++++++++", "(a|)*", "(a?b*){2,}", "(^$)+"}) {
    EXPECT_TRUE(refused(run(kProgram, {"--kernel-time", pattern + "=1us"}), 125, "may be empty")) << pattern;
  }
  for (const std::string pattern : {"^(mix|gemm_[a-z]+){1,3}$", "(a?b)*", ".*[*+]*\\(*", "(a*)?"}) {
    EXPECT_EQ(run(kProgram, {"--kernel-time", pattern + "=1us"}).status, 0) << pattern;
  }
}

}  // namespace
}  // namespace hiptape::test
