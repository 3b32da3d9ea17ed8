// What replay compares in a graph. tests/api has the calls' own rules.
#include "tests/support/run.hpp"

namespace hiptape::test {
namespace {

using testing::HasSubstr;

TEST(Graphs, AProgramForHip5RunsAndReplays) {
  const Outcome outcome = expect_round_trip({program("graphs"), "all"});
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr("is a host node: yes\n"));
  EXPECT_THAT(outcome.out, HasSubstr("other view: 6 6\nbefore the write: hipErrorNotReady\nafter it: 2 2\n"));
}

TEST(Graphs, AnotherArgumentInAKernelNodeDiverges) {
  expect_round_trip({program("graphs"), "built"});
  const Outcome outcome = replay(scratch("trace"), {program("graphs"), "built", "other_argument"});
  EXPECT_EQ(outcome.status, 123) << outcome;
  EXPECT_THAT(outcome.err, HasSubstr("kernel argument 2 (int): recorded 3, actual 4"));
}

TEST(Graphs, OtherBytesUploadedByALaunchDiverge) {
  expect_round_trip({program("graphs"), "captured"});
  const Outcome outcome = replay(scratch("trace"), {program("graphs"), "captured", "other_input"});
  EXPECT_EQ(outcome.status, 123) << outcome;
  EXPECT_THAT(outcome.err, HasSubstr("hipGraphLaunch"));
  EXPECT_THAT(outcome.err, HasSubstr("uploaded bytes"));
}

}  // namespace
}  // namespace hiptape::test
