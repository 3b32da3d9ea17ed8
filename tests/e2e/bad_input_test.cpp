// Each mistake gets one line that names its cause, and the status that the manual gives.
#include <filesystem>

#include "replay/format/chunk.hpp"
#include "tests/support/run.hpp"

namespace hiptape::test {
namespace {

const Command kProgram{program("saxpy")};

TEST(BadProgram, IsRefused) {
  write_file(scratch("text"), "not a program");
  EXPECT_TRUE(refused(run({"no-such-program"}), 127, "no-such-program: not found"));
  EXPECT_TRUE(refused(run({scratch("missing")}), 127, "No such file"));
  EXPECT_TRUE(refused(run({scratch("text")}), 126, "Permission denied"));
  EXPECT_TRUE(refused(run({"/tmp"}), 126, "not a file"));
  EXPECT_TRUE(refused(run({program("static_program")}), 126, "statically linked"));
  EXPECT_TRUE(refused(hiptape({"run"}), 125, "no program given"));
  EXPECT_TRUE(refused(hiptape({"run", "./app"}), 125, "go after --"));
}

TEST(BadOption, IsRefused) {
  const std::pair<Command, const char*> mistakes[] = {
      {{"--device", "mi300"}, "unknown device 'mi300'; did you mean mi"},
      {{"--device", "h100.toml"}, "cannot open h100.toml"},
      {{"--devise", "mi210"}, "did you mean --device?"},
      {{"--set", "multiProcesorCount=3"}, "did you mean multiProcessorCount?"},
      {{"--set", "multiProcessorCount"}, "PROPERTY=VALUE"},
      {{"--set", "multiProcessorCount=0"}, "must be from 1"},
      {{"--set", "totalGlobalMem=lots"}, "'lots' is not a whole number"},
      {{"--set", "warpSize=5000000000"}, "too large"},
      {{"--set", "name\x1b[2J=x"}, "name\\x1b[2J"},
      {{"--device-count", "-1"}, "from 0 to 64"},
      {{"--kernel-time", "gemm=50"}, "not a duration"},
      {{"--skip-kernels", "("}, "not a regular expression"},
      {{"--backend", "metal"}, "metal"},
      {{"--backend", "hip", "--device", "mi210"}, "--device is for the mock back end"},
      {{"--runtime", "/no/such/library"}, "No such file"},
  };
  for (const auto& [options, cause] : mistakes) EXPECT_TRUE(refused(run(kProgram, options), 125, cause));
  EXPECT_TRUE(refused(hiptape({"rerun"}), 125, "unknown command"));
  EXPECT_TRUE(refused(record("/no/such/folder/trace", kProgram), 125, "cannot create"));
}

TEST(Record, WithNoGpuNamesTheMock) {
  if (std::filesystem::exists("/dev/kfd") || std::filesystem::exists("/dev/nvidiactl")) GTEST_SKIP() << "there is one";
  EXPECT_TRUE(refused(hiptape(Command{"record", "-o", scratch("trace"), "--"} + kProgram), 125, "--backend mock"));
  EXPECT_TRUE(refused(record(scratch("trace"), kProgram, {"--backend", "cuda"}), 125, "cuda back end"));
  EXPECT_FALSE(std::filesystem::exists(scratch("trace")));
}

TEST(BadTrace, IsRefusedByEveryCommand) {
  record(scratch("good"), kProgram);
  const std::string good = read_file(scratch("good"));
  std::string newer = good;
  newer[12] = 99;
  const std::pair<std::string, const char*> traces[] = {{"", "is empty"},
                                                        {"#!/bin/sh\necho hello, world\n", "is not a hiptape trace"},
                                                        {"version https://git-lfs.github.com/spec/v1", "LFS pointer"},
                                                        {good.substr(0, 30), "cut short"},
                                                        {good.substr(0, good.size() - 5), "cut short"},
                                                        {good + "more", "cut short"},
                                                        {newer, "use a newer one"}};
  for (const auto& [content, cause] : traces) {
    write_file(scratch("bad"), content);
    EXPECT_TRUE(refused(replay(scratch("bad"), kProgram), 125, cause));
    EXPECT_TRUE(refused(hiptape({"info", scratch("bad")}), 125, cause));
    EXPECT_TRUE(refused(hiptape({"dump", scratch("bad")}), 125, cause));
  }
  EXPECT_TRUE(refused(replay(scratch("missing"), kProgram), 125, "No such file"));
  EXPECT_TRUE(refused(replay("/tmp", kProgram), 125, "Is a directory"));
}

TEST(BadTrace, WithAnyByteChangedNeverGivesAWrongAnswer) {
  const std::string expected = record(scratch("good"), kProgram).out;
  const std::string good = read_file(scratch("good"));
  for (std::size_t place = 0; place < good.size(); place += 37) {
    std::string bad = good;
    bad[place] = static_cast<char>(bad[place] ^ 0x10);
    write_file(scratch("bad"), bad);
    const Outcome outcome = replay(scratch("bad"), kProgram);
    EXPECT_TRUE(refused(outcome, 125, scratch("bad"))) << "byte " << place;
    EXPECT_TRUE(outcome.out.empty() || outcome.out == expected) << "byte " << place;
  }
}

// Where each chunk starts, and the end.
std::vector<std::size_t> chunk_bounds(const std::string& trace) {
  std::vector<std::size_t> bounds{sizeof(FileHeader)};
  while (bounds.back() < trace.size()) {
    bounds.push_back(bounds.back() + sizeof(ChunkHeader) + load<ChunkHeader>(&trace[bounds.back()]).stored_size);
  }
  return bounds;
}

TEST(BadTrace, ThatLostOrGainedAChunkIsRefused) {
  record(scratch("good"), kProgram);
  const std::string good = read_file(scratch("good"));
  const std::vector<std::size_t> bounds = chunk_bounds(good);
  for (std::size_t i = 1; i + 2 < bounds.size(); ++i) {
    for (const auto& [end, restart] : {std::pair(bounds[i], bounds[i + 1]), std::pair(bounds[i + 1], bounds[i])}) {
      write_file(scratch("bad"), good.substr(0, end) + good.substr(restart));
      EXPECT_TRUE(refused(replay(scratch("bad"), kProgram), 125, "is damaged")) << "chunk " << i;
    }
  }
}

TEST(BadTrace, CutBetweenChunksSaysSo) {
  record(scratch("good"), kProgram);
  const std::string good = read_file(scratch("good"));
  write_file(scratch("bad"), good.substr(0, chunk_bounds(good).rbegin()[1]));
  EXPECT_TRUE(refused(replay(scratch("bad"), kProgram), 125, "has no ending"));
  for (const Command& command :
       {Command{"info"}, {"dump"}, {"export", "-o", scratch("out")}, {"diff", scratch("good")}}) {
    EXPECT_THAT(hiptape(command + Command{scratch("bad")}).err, testing::HasSubstr("has no ending")) << command[0];
  }
}

// A thread whose records are lost must not be given another's, nor go on without a callback whose records are.
TEST(BadTrace, OfSeveralThreadsIsNeverBlamedOnTheProgram) {
  const Command threads{program("random_calls"), "6"};
  record(scratch("good"), threads);
  const std::string good = read_file(scratch("good"));
  std::vector<Process> replays;
  for (const std::size_t bound : chunk_bounds(good)) {
    if (bound == good.size() || load<ChunkHeader>(&good[bound]).kind != ChunkKind::records) continue;
    const std::string bad = scratch(std::to_string(bound));
    write_file(bad, good.substr(0, bound + 1));
    replays.emplace_back(Command{build_path("bin/hiptape"), "replay", bad, "--"} + threads);
  }
  EXPECT_GT(replays.size(), 2U);
  for (const Process& one : replays) EXPECT_TRUE(refused(one.wait(), 125, "is cut short"));
}

TEST(Launcher, LeavesTheProgramsStreamsAndStatusAlone) {
  const std::string command = "printf in | " + build_path("bin/hiptape") + " run -- sh -c 'cat; echo err >&2; exit 42'";
  const Outcome outcome = execute({"sh", "-c", command});
  EXPECT_EQ(outcome.status, 42);
  EXPECT_EQ(outcome.out, "in");
  EXPECT_EQ(outcome.err, "err\n");
}

TEST(Launcher, WorksFromAPathWithASpace) {
  const std::filesystem::path tree = scratch("a b");
  std::filesystem::create_directories(tree / "bin");
  std::filesystem::create_directories(tree / "lib");
  std::filesystem::copy(build_path("bin/hiptape"), tree / "bin");
  std::filesystem::copy(build_path("lib/hiptape"), tree / "lib/hiptape");
  const Outcome outcome = execute(Command{tree / "bin/hiptape", "run", "--"} + kProgram);
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.out, testing::HasSubstr("MI210"));
}

}  // namespace
}  // namespace hiptape::test
