// Recording through thick and thin: other runtimes, children, crashes and full disks.
#include <csignal>
#include <filesystem>

#include "tests/support/run.hpp"

namespace hiptape::test {
namespace {

using testing::ContainsRegex;
using testing::EndsWith;
using testing::HasSubstr;

Command scenario(const Command& words) { return Command{program("process")} + words; }
std::string dump() { return hiptape({"dump", scratch("trace")}).out; }
std::string info() { return hiptape({"info", "--json", scratch("trace")}).out; }

std::size_t occurrences(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

TEST(HipBackEnd, RecordsTheRealRuntimesErrors) {
  if (std::filesystem::exists("/dev/kfd")) GTEST_SKIP() << "this machine has a GPU";
  const Outcome bare = execute(scenario({"describes"}));
  const Outcome recorded = expect_round_trip(scenario({"describes"}), {"--backend", "hip"});
  EXPECT_THAT(bare.out, HasSubstr("hipErrorNoDevice: 0"));
  EXPECT_EQ(recorded.out, bare.out);
  EXPECT_EQ(recorded.status, bare.status);
  EXPECT_EQ(recorded.err, bare.err);
  EXPECT_THAT(info(), HasSubstr("\"backend\": \"hip\""));
}

TEST(HipBackEnd, RecordsAnotherStandInAndSaysThatItIsSimulated) {
  EXPECT_EQ(expect_round_trip({program("saxpy")}, through_hip()).out, run({program("saxpy")}).out);
  EXPECT_THAT(replay(scratch("trace"), {program("saxpy")}).err, HasSubstr("simulated"));
}

TEST(HipBackEnd, SkipsKernels) {
  EXPECT_THAT(run({program("saxpy")}, through_hip() + Command{"--skip-kernels", "^saxpy$"}).out,
              HasSubstr("in 0.0 us"));
}

TEST(HipBackEnd, ForwardsACallThatIsNotModelled) {
  const Outcome recorded = record(scratch("trace"), scenario({"unmodelled"}), {"--backend", "hip"});
  EXPECT_EQ(recorded.status, 0);
  EXPECT_EQ(recorded.out, execute(scenario({"unmodelled"})).out);
  EXPECT_THAT(recorded.err, HasSubstr("the trace cannot replay past it"));
  EXPECT_TRUE(refused(replay(scratch("trace"), scenario({"unmodelled"})), 125, "cannot replay past hipGraphics"));
}

TEST(Downloads, AreStoredOnceAndCompressed) {
  EXPECT_EQ(occurrences(expect_round_trip(scenario({"downloads"})).out, "same"), 8);
  EXPECT_LT(std::filesystem::file_size(scratch("trace")), 0.87 * (4 << 20));
}

TEST(Clocks, ReplayFromBeforeHipIsLoaded) {
  EXPECT_THAT(expect_round_trip({program("late_loader")}).out, ContainsRegex("^0 after [0-9]+ ns"));
}

TEST(Children, ReplayByForkAndByExecInAnyOrder) {
  const Outcome recorded = expect_round_trip(scenario({"children"}));
  EXPECT_THAT(recorded.out, ContainsRegex("parent 1\nleaf 4 at [0-9]+\nparent 2\n"));
  const Outcome reversed = replay(scratch("trace"), scenario({"children", "reversed"}));
  EXPECT_EQ(reversed.status, 0);
  EXPECT_THAT(reversed.err, HasSubstr("child 10\nchild 20\nchild 0\n"));
  EXPECT_EQ(replay(scratch("trace"), scenario({"children", "changed"})).status, 123);
}

TEST(Children, OfAShellAreToldApartByTheirArguments) {
  const std::string leaf = program("process") + " leaf ";
  expect_round_trip({"sh", "-c", leaf + "a; " + leaf + "bb"});
  EXPECT_EQ(replay(scratch("trace"), {"sh", "-c", leaf + "bb; " + leaf + "a"}).status, 0);
  EXPECT_EQ(replay(scratch("trace"), {"sh", "-c", leaf + "a"}).status, 123);
}

TEST(Ranks, EachHaveTheirOwnTrace) {
  const auto as_rank = [](const std::string& rank, const Command& arguments) {
    return execute(Command{"env", "OMPI_COMM_WORLD_SIZE=2", "OMPI_COMM_WORLD_RANK=" + rank, build_path("bin/hiptape")} +
                   arguments + Command{"--"} + scenario({"leaf", "rank" + rank + rank}));
  };
  for (const std::string rank : {"0", "1"}) {
    const Outcome recorded = as_rank(rank, {"record", "--backend", "mock", "-o", scratch("job.%r")});
    EXPECT_TRUE(std::filesystem::exists(scratch("job." + rank)));
    EXPECT_EQ(as_rank(rank, {"replay", scratch("job.%r")}).out, recorded.out);
  }
  EXPECT_TRUE(refused(as_rank("0", {"record", "--backend", "mock", "-o", scratch("job")}), 125, "put %r in its name"));
}

TEST(Crash, BySigkillLosesNoCall) {
  EXPECT_EQ(expect_round_trip(scenario({"dies", "killed"})).status, 128 + SIGKILL);
  EXPECT_EQ(occurrences(dump(), "hipLaunchKernel"), 1000);
  // As when the signal came from outside.
  const Outcome replayed = replay(scratch("trace"), scenario({"dies"}));
  EXPECT_EQ(replayed.out, "5\n");
  EXPECT_EQ(replayed.status, 128 + SIGKILL);
  EXPECT_THAT(replayed.err, HasSubstr("the recording ends here"));
}

TEST(Crash, InsideACallLeavesThatCallInTheTrace) {
  EXPECT_EQ(expect_round_trip(scenario({"dies", "inside"})).status, 128 + SIGSEGV);
  EXPECT_THAT(dump(), ContainsRegex("hipMemcpy\\([^\n]*unfinished[^\n]*\n$"));
}

TEST(Crash, OrExitInACallbackReplays) {
  EXPECT_EQ(expect_round_trip(scenario({"dies", "in-callback"})).status, 128 + SIGABRT);
  EXPECT_EQ(expect_round_trip(scenario({"dies", "exits-in-callback"})).status, 7);
}

Process start_lasting_recording() {
  Process hiptape(Command{build_path("bin/hiptape"), "record", "--backend", "mock", "-o", scratch("trace"), "--"} +
                  scenario({"lasts", scratch("stop")}));
  EXPECT_TRUE(hiptape.await_output("under way"));
  return hiptape;
}

TEST(Crash, OfHiptapeLeavesATraceAndARunningProgram) {
  const Process hiptape = start_lasting_recording();
  while (dump().empty()) continue;
  kill(hiptape.pid(), SIGKILL);
  write_file(scratch("stop"), "");
  EXPECT_TRUE(hiptape.await_output("finished"));
  hiptape.wait();
  EXPECT_THAT(info(), HasSubstr("\"complete\": false"));
  EXPECT_THAT(dump(), HasSubstr("hipMalloc"));
  EXPECT_EQ(replay(scratch("trace"), scenario({"lasts", scratch("never")})).status, 125);
}

TEST(Signals, SentToHiptapeGoToTheProgram) {
  const Process hiptape = start_lasting_recording();
  kill(hiptape.pid(), SIGTERM);
  EXPECT_EQ(hiptape.wait().status, 128 + SIGTERM);
  EXPECT_THAT(info(), HasSubstr("\"complete\": true"));
}

TEST(FullDisk, IsReportedAndTheProgramFinishes) {
  write_file(scratch("trace"), "an earlier trace");
  const Outcome outcome = execute(Command{"prlimit", "--fsize=100000", build_path("bin/hiptape"), "record", "--backend",
                                          "mock", "-o", scratch("trace"), "--"} +
                                  scenario({"downloads"}));
  EXPECT_EQ(outcome.status, 125);
  EXPECT_EQ(occurrences(outcome.out, "same"), 8);
  EXPECT_THAT(outcome.err, HasSubstr("File too large"));
  EXPECT_EQ(read_file(scratch("trace")), "an earlier trace");

  const Outcome from_the_start = record("/dev/full", scenario({"downloads"}));
  EXPECT_EQ(from_the_start.status, 125);
  EXPECT_THAT(from_the_start.out, EndsWith("same\n"));
  EXPECT_THAT(from_the_start.err, HasSubstr("No space left on device"));
}

TEST(FailedRecording, NeverDestroysAnEarlierTrace) {
  record(scratch("trace"), {program("saxpy")});
  const std::string earlier = read_file(scratch("trace"));
  EXPECT_EQ(record(scratch("trace"), {"./no-such-program"}).status, 127);
  EXPECT_EQ(record(scratch("trace"), {"false"}).status, 1);
  EXPECT_EQ(record(scratch("trace"), {program("saxpy")}, {"--device", "mi999"}).status, 125);
  EXPECT_EQ(record(scratch("trace"), {program("saxpy")}, {"--backend", "hip", "--runtime", "/etc/passwd"}).status, 125);
  EXPECT_EQ(record(scratch("trace"), scenario({"unmodelled"})).status, 125);
  EXPECT_EQ(read_file(scratch("trace")), earlier);
  // A recording of a failure is worth having too.
  EXPECT_EQ(record(scratch("trace"), scenario({"dies", "killed"})).status, 128 + SIGKILL);
  EXPECT_EQ(read_file(scratch("trace.previous")), earlier);
}

}  // namespace
}  // namespace hiptape::test
