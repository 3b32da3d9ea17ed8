// Replays whose threads keep another pace than the recording's, from tests/programs/pacing.hip.
#include "tests/support/run.hpp"

namespace hiptape::test {
namespace {

void expect_at_either_pace(const std::string& scenario, const std::string& output,
                           const std::string& variant = "usual") {
  const Outcome recorded = record(scratch("trace"), {program("pacing"), scenario, variant}, through_slow_hip());
  EXPECT_EQ(recorded.out, output) << recorded;
  const Outcome replayed = replay(scratch("trace"), {program("pacing"), scenario, variant, "upset"});
  EXPECT_EQ(replayed.status, 0) << replayed;
  EXPECT_EQ(replayed.out, output) << replayed;
}

TEST(ReusedAddress, GoesToEachThreadInTurn) { expect_at_either_pace("reused_address", "1\n"); }

TEST(ReusedAddress, GoesOutOfTurnIfALockDemandsIt) { expect_at_either_pace("address_reused_under_a_lock", "1\n"); }

TEST(AnotherThreadsWrite, IsWaitedForIfThatThreadHadEnded) {
  expect_at_either_pace("write_by_a_thread_that_ends", "7 1\n");
}

TEST(AnotherThreadsWrite, IsNotMadeTwice) {
  expect_at_either_pace("update_beside_a_kernel", "7 1\n");
  expect_at_either_pace("update_beside_a_kernel", "7 1\n", "asleep");
  expect_at_either_pace("update_beside_a_kernel", "7 1\n", "waiting");
  expect_at_either_pace("update_after_spinning", "7 1\n");
}

TEST(AnotherThreadsWrite, IsNotBroughtBack) {
  expect_at_either_pace("write_undone_after_a_wait", "7 0\n");
  expect_at_either_pace("write_undone_after_a_wait", "7 0\n", "failing");
}

TEST(AnotherThreadsWrite, StaysIfItIsAPointer) { expect_at_either_pace("pointer_written_after_a_launch", "1\n"); }

TEST(DetachedThread, MakesItsCallsBeforeTheExit) { expect_at_either_pace("thread_that_is_not_joined", "finishing\n"); }

TEST(SwappedJobs, KeepTheirOwnStreams) { expect_at_either_pace("jobs_that_are_alike", ""); }

TEST(RunningCallback, LosesToTheKernelBehindIt) { expect_at_either_pace("launch_during_a_callback", "7 1\n"); }

TEST(OvertakenCallback, StillComesBeforeItsThreadsUpload) {
  expect_at_either_pace("upload_behind_an_overtaken_callback", "7\n");
}

}  // namespace
}  // namespace hiptape::test
