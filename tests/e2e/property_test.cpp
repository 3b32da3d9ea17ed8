// Random sequences of calls, from tests/programs/random_calls.hip. HIPTAPE_SEEDS=N tries N seeds instead of a few.
#include "tests/support/run.hpp"

namespace hiptape::test {
namespace {

int seed_count() {
  const char* wanted = std::getenv("HIPTAPE_SEEDS");
  return wanted != nullptr ? std::stoi(wanted) : 12;
}

// Every other seed goes through the hip back end, where the model only follows.
Command back_end(int seed) {
  if (seed % 2 == 0) return {};
  return {"--backend", "hip", "--runtime", build_path("lib/hiptape/libamdhip64.so.5")};
}

TEST(RandomCalls, ReplayToTheSameResultsAndAnyMutationIsCaught) {
  for (int seed = 0; seed < seed_count(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const Command command{program("random_calls"), std::to_string(seed)};
    const Outcome recorded = expect_round_trip(command, back_end(seed));
    EXPECT_EQ(recorded.status, 0) << recorded;
    const Outcome mutated = replay(scratch("trace"), command + Command{std::to_string(seed + 1000)});
    EXPECT_EQ(mutated.status, 123) << mutated;
    EXPECT_THAT(mutated.err, testing::ContainsRegex("mutation: .*diverged"));
  }
}

}  // namespace
}  // namespace hiptape::test
