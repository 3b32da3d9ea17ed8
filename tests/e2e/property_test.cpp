// Random sequences of calls, from tests/programs/random_calls.hip. HIPTAPE_SEEDS=N tries N seeds instead of a few.
#include "tests/support/run.hpp"

namespace hiptape::test {
namespace {

// Every other seed goes through the hip back end, where the model only follows.
Command back_end(int seed) { return seed % 2 == 0 ? Command{} : through_slow_hip(); }

TEST(RandomCalls, ReplayToTheSameResultsAndAnyMutationIsCaught) {
  for (int seed = 0; seed < seed_count(8); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const Command command{program("random_calls"), std::to_string(seed)};
    const Outcome recorded = expect_round_trip(command, back_end(seed));
    EXPECT_EQ(recorded.status, 0) << recorded;
    const Outcome mutated = replay(scratch("trace"), command + Command{std::to_string(seed + 1000)});
    EXPECT_EQ(mutated.status, 123) << mutated;
    EXPECT_THAT(mutated.err, testing::ContainsRegex("mutation: .*diverged"));
  }
}

// On the mock alone: beside real kernels, such a program now and then meets a limit of mapped memory.
TEST(RandomCalls, ReplayWhenThreadsShareOnePinnedBlock) {
  for (int seed = 0; seed < seed_count(4); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    EXPECT_EQ(expect_round_trip({program("random_calls"), std::to_string(seed), "pooled"}).status, 0);
  }
}

// A word of its data looks like a pointer into the memory that the program shares with hiptape.
TEST(RandomCalls, KeepDataThatLooksLikeAHostAddress) { expect_round_trip({program("random_calls"), "173"}); }

// Its threads share the null stream, and one records an event while two others are giving it work.
TEST(RandomCalls, KeepWorkThatIsStillBeingIssuedOutOfAnEvent) {
  for (int run = 0; run < 12; ++run) expect_round_trip({program("random_calls"), "199"}, back_end(199));
}

TEST(KernelBehindACallback, KeepsAWriteThatUndoesTheCallbacks) {
  EXPECT_EQ(record(scratch("trace"), {program("reset_flag"), "as-kernel"}, through_hip()).out, "1\n");
  EXPECT_EQ(replay(scratch("trace"), {program("reset_flag")}).out, "1\n");
}

TEST(RandomCalls, WithFaultsReplayToTheSameResults) {
  for (int seed = 0; seed < seed_count(8); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const std::string sometimes = ":error=hipErrorOutOfMemory:percent=10:seed=" + std::to_string(seed);
    // One rule at a time: an early kernel fault could leave another with no call to fire on.
    const std::string rule = seed % 4 < 2 ? "launch:fault=illegal-address:when=1"
                                          : "copy,set,launch,stream,event,hipMalloc,hipHostMalloc" + sometimes;
    const Command faults = back_end(seed) + Command{"--rules", "7", "--inject", rule};
    const Outcome recorded = expect_round_trip({program("random_calls"), std::to_string(seed)}, faults);
    EXPECT_EQ(recorded.status, 0) << recorded;
    EXPECT_THAT(recorded.out, testing::HasSubstr(": error "));
  }
}

}  // namespace
}  // namespace hiptape::test
