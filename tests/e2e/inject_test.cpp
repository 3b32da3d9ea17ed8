// --inject and --rules.
#include <algorithm>
#include <csignal>

#include "tests/support/run.hpp"

namespace hiptape::test {
namespace {

using testing::HasSubstr;

constexpr int kAborted = 128 + SIGABRT;
const Command kThroughHip{"--backend", "hip", "--runtime", build_path("lib/hiptape/libamdhip64.so.5")};
const Command kRules7{"--rules", "7"};

Command scenario(const Command& words) { return Command{program("faults")} + words; }
Command inject(const std::string& rule) { return {"--inject", rule}; }

// The options must do the same on the mock, through the hip back end and in replay, and must leave a trace that
// replays to the same output without them.
Outcome everywhere(const Command& words, const Command& options) {
  const Command command = scenario(words);
  const Outcome outcome = expect_round_trip(command, options);
  const Outcome through_hip = expect_round_trip(command, options + kThroughHip);
  EXPECT_EQ(record(scratch("healthy"), command).status, 0);
  for (const Outcome& other : {through_hip, replay(scratch("healthy"), command, options)}) {
    EXPECT_EQ(other.out, outcome.out) << other;
    EXPECT_EQ(other.status, outcome.status) << other;
  }
  return outcome;
}

TEST(Inject, SelectsCalls) {
  const std::pair<std::string, std::string> cases[] = {
      {"hipMalloc:error=hipErrorOutOfMemory", "xxxxxxxx\nxxxxxxxx\n"},
      {"hipMalloc:error=hipErrorOutOfMemory:when=3", "..x.....\n........\n"},
      {"memory:error=OutOfMemory:when=7+", "......xx\nxxxxxxxx\n"},
      {"hipFree,hipMal*:error=2:when=2..4", ".xxx....\n........\n"},
      {" HIPMALLOC : When = 2+5 : ERROR = hiperrormemoryallocation ", ".x....x.\n...x....\n"},
      {"hipMalloc:error=2:size=7MiB+", "......xx\n......xx\n"},
      {"hipMalloc:error=2:size=1.5M..3M:when=2+", "..x.....\n.xx.....\n"},
      {"hipMalloc:error=2:device=1:when=1", "........\nx.......\n"}};
  for (const auto& [rule, marks] : cases) {
    const Outcome outcome = run(scenario({"allocations"}), inject(rule) + Command{"--device-count", "2"});
    EXPECT_EQ(outcome.out, marks) << rule << outcome;
    EXPECT_EQ(outcome.status, 0);
  }
}

TEST(Inject, ACallOnAStreamIsOnThatStreamsDevice) {
  const Command options = inject("hipStreamSynchronize:error=2:device=0") + Command{"--device-count", "2"};
  std::string marks;
  while (marks.size() < 80) marks += "xx..";
  EXPECT_EQ(run(scenario({"streams"}), options).out, marks);
}

TEST(Inject, APercentageDependsOnItsSeedAlone) {
  const std::string marks = everywhere({"threads"}, inject("hipMalloc:error=2:percent=25:seed=1")).out;
  EXPECT_NEAR(static_cast<double>(std::ranges::count(marks, 'x')), 75, 25);
  EXPECT_NE(run(scenario({"threads"}), inject("hipMalloc:error=2:percent=25%:seed=2")).out, marks);
}

TEST(Inject, AnErrorBecomesTheLastErrorUnderEitherRules) {
  const Command rule = inject("hipMalloc:error=hipErrorOutOfMemory");
  EXPECT_EQ(everywhere({"last_error"}, rule).out, "malloc 2\npeek 2\nsync 0\nlast 0\nlast 0\n");
  EXPECT_EQ(everywhere({"last_error"}, rule + kRules7).out, "malloc 2\npeek 2\nsync 0\nlast 2\nlast 0\n");
}

TEST(Rules, ApplyToRealErrorsToo) {
  EXPECT_EQ(everywhere({"last_error", "huge"}, kRules7).out, "malloc 2\npeek 2\nsync 0\nlast 2\nlast 0\n");
}

TEST(Inject, AFaultAbortsUnderRules5And6WhenItIsWaitedFor) {
  const Outcome outcome =
      everywhere({"kernel_fault"}, inject("launch:fault=illegal-address:when=2:kernel=kernels::gemm"));
  EXPECT_EQ(outcome.out, "launch 0\nearlier work 0\nother stream 0\n");
  EXPECT_EQ(outcome.status, kAborted);
  const Command callback = scenario({"kernel_fault", "callback"});
  EXPECT_EQ(run(callback, inject("launch:fault=trap:when=3") + Command{"--rules", "6"}).status, kAborted);
}

TEST(Inject, AFaultIsStickyUnderRules7AndStopsWhatIsBehindIt) {
  EXPECT_EQ(everywhere({"kernel_fault", "callback"}, inject("launch:fault=illegal-address:when=3") + kRules7).out,
            "launch 0\nearlier work 0\nother stream 0\nown stream 700\nother thread 700\nreset 700\nlast 700\n"
            "last 700\nresult -1\n");
  for (const auto& [fault, code] : {std::pair{"trap", "719"}, {"ecc", "214"}, {"hang:delay=1ms", "702"}}) {
    EXPECT_THAT(
        run(scenario({"kernel_fault"}), inject(std::string("launch:kernel=scale:fault=") + fault) + kRules7).out,
        HasSubstr(std::string("earlier work ") + code));
  }
}

TEST(Inject, AFaultReachesIntoAGraph) {
  EXPECT_EQ(everywhere({"graph"}, inject("launch:fault=trap:kernel=gemm:when=2") + kRules7).out, "sync 0\nsync 719\n");
}

TEST(Inject, AHungKernelIsLeftToTheProgramsWatchdog) {
  const Outcome outcome = run(scenario({"watchdog"}), inject("launch:fault=hang:delay=600s"));
  EXPECT_EQ(outcome.out, "watchdog 600\n");
  EXPECT_EQ(outcome.status, 3);
}

TEST(Inject, FlipsBitsInOneDownloadAndNotOnTheDevice) {
  EXPECT_EQ(everywhere({"download"}, inject("copy:flip=5:when=1")).out, "5 flipped\n0 flipped\n");
  EXPECT_EQ(everywhere({"download", "async"}, inject("copy:flip=3")).out, "3 flipped\n3 flipped\n");
}

TEST(Inject, TheMockFinishesWhatAReplayHadBegun) {
  EXPECT_EQ(everywhere({"download", "async"}, inject("hipMalloc:error=2:when=2")).out, "0 flipped\n0 flipped\n");
}

TEST(Inject, ADelayOnTheMockMovesTheClock) {
  EXPECT_EQ(everywhere({"timed"}, inject("hipDeviceSynchronize:delay=7300s")).out, "2 hours\n");
}

TEST(Inject, ATraceSaysWhatWasInjected) {
  record(scratch("trace"), scenario({"allocations"}), inject("hipMalloc:error=2:when=3"));
  EXPECT_THAT(hiptape({"info", scratch("trace")}).out, HasSubstr("hipMalloc:error=2:when=3"));
  EXPECT_THAT(replay(scratch("trace"), scenario({"allocations"})).err, HasSubstr("recorded with --inject hipMalloc"));
}

TEST(Inject, ARuleThatNeverFiresIsAFinding) {
  const Outcome outcome =
      run(scenario({"allocations"}), inject("hipMalloc:error=2:when=9") + inject("hipFree:error=1"));
  EXPECT_EQ(outcome.status, 123);
  EXPECT_THAT(outcome.err, HasSubstr("when=9 never fired: no thread made more than 8 matching calls"));
  EXPECT_THAT(outcome.err, HasSubstr("hipFree:error=1 never fired: no call matched it"));
}

TEST(Inject, ReadsFilesAsPeopleSaveThem) {
  const std::string file = scratch("rules");
  write_file(file, "\xef\xbb\xbfhipMalloc:error=2:when=1\t# first\r\n\r\n# and\r\n  hipMalloc:error=2:when=3");
  EXPECT_EQ(run(scenario({"allocations"}), {"--inject-file", file}).out, "x.x.....\n");
  write_file(file, "# a comment\nhipMalloc:eror=2\n");
  EXPECT_TRUE(refused(run(scenario({"allocations"}), {"--inject-file", file}), 125, "rules:2: 'eror' is no effect"));
}

TEST(Inject, RefusesMistakesBeforeTheProgramRuns) {
  const std::pair<std::string, std::string> cases[] = {
      {"hipMaloc:error=2", "did you mean hipMalloc?"},
      {"lanch:fault=trap", "did you mean launch?"},
      {"hipMalloc:error=hipErrorOutOfMemroy", "did you mean hipErrorOutOfMemory?"},
      {"hipMalloc:error=hipSuccess", "no HIP error"},
      {"launch:fault=illegal_address", "did you mean illegal-address?"},
      {"hipMalloc", "no effect"},
      {"error=2", "must start with a call"},
      {"hipMalloc:fault=trap", "launches no kernel"},
      {"hipMalloc:flip=1", "downloads nothing"},
      {"launch:error=9:fault=trap", "two effects"},
      {"hipMalloc:error=2:when=0", "counts from 1"},
      {"hipMalloc:error=2:when=5..2", "holds no number"},
      {"hipMalloc:error=2:when=-1", "not a number"},
      {"hipMalloc:error=2:percent=nan", "from 0 to 100"},
      {"launch:error=9:kernel=(", "not a regular expression"},
      {std::string(2000, 'x'), "limit"}};
  for (const auto& [rule, cause] : cases)
    EXPECT_TRUE(refused(run(scenario({"allocations"}), inject(rule)), 125, cause));
}

}  // namespace
}  // namespace hiptape::test
