// What replay makes of the host's writes to memory that unfinished work has too.
#include "tests/support/recording.hpp"

namespace hiptape::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(BesideAKernel, ChangedWritesDiverge) {
  const Recording recording({"beside_kernel", "as-kernel"}, through_hip(), "mapped");
  recording.passes("moved");
  EXPECT_THAT(recording.diverges("value"), AllOf(HasSubstr("byte 24 of"), HasSubstr("recorded 0x01, actual 0x02")));
  EXPECT_THAT(recording.diverges("elsewhere"), HasSubstr("byte 28 of"));
  EXPECT_THAT(recording.diverges("after-the-last"), HasSubstr("--ignore concurrent-writes"));
  recording.passes("value", {"--ignore", "concurrent-writes"});
}

TEST(BesideAKernel, OnTheMockAWriteThatIsGoneDivergesToo) {
  const Recording recording({"beside_kernel", "elsewhere"}, {}, "mapped");
  EXPECT_THAT(recording.diverges("nothing-elsewhere"), HasSubstr("which the kernel can read"));
}

TEST(BesideAKernel, HostPointersStayThisRuns) {
  EXPECT_EQ(expect_round_trip({program("mapped"), "odd_pointers"}, through_hip()).out, "1\n");
}

// In the recording the host does what the kernel would. Returns the output, which the replay has to repeat.
std::string replay_kernels_work(const std::string& scenario) {
  const Outcome recorded = record(scratch("trace"), {program("mapped"), scenario, "as-kernel"}, through_hip());
  const Outcome replayed = replay(scratch("trace"), {program("mapped"), scenario});
  EXPECT_EQ(replayed.out, recorded.out) << replayed;
  return recorded.out;
}

TEST(KernelsResult, IsKeptIfItHappensToBeAHostAddress) {
  EXPECT_THAT(replay_kernels_work("result_like_a_pointer"), testing::MatchesRegex("[0-9a-f]{12}\n"));
}

TEST(KernelsResult, HasThisRunsHostPointers) {
  EXPECT_EQ(replay_kernels_work("pointers_swapped_by_a_kernel"), "one zero\n");
  EXPECT_EQ(replay_kernels_work("pointer_after_numbers"), "7 label\n");
}

TEST(BesideAKernel, ASetMayOverwriteTheHostsWrite) {
  EXPECT_EQ(expect_round_trip({program("mapped"), "overwritten_by_set"}, through_hip()).out, "11111111\n");
}

TEST(BesideACallback, TheHostsHalfDoneWorkIsNotRestored) {
  const Recording recording({"counting_beside_callback", "until-it-runs"}, through_hip(), "mapped");
  EXPECT_EQ(recording.replay_with({}).out, "right\n");
}

TEST(BesideACallback, AKernelsChangedInputIsNamed) {
  const Recording recording({"input_beside_callback"}, {}, "mapped");
  EXPECT_THAT(recording.replay_with({}).err, testing::Not(HasSubstr("note:")));
  EXPECT_THAT(recording.replay_with({"value"}).err, HasSubstr("which the kernel can read"));
}

TEST(BehindACallback, AChangedUploadDiverges) {
  const Command cases[] = {{"staged_by_callback", "plain"},
                           {"staged_by_callback", "pitched"},
                           {"staged_by_callback", "and-back"},
                           {"upload_behind_callback", "pageable"},
                           {"upload_behind_callback", "blocking"}};
  for (const Command& scenario : cases) {
    SCOPED_TRACE(scenario[1]);
    const Recording recording(scenario, {}, "mapped");
    const Outcome changed = recording.replay_with({scenario[1], "value"});
    EXPECT_EQ(changed.status, 123) << changed;
    EXPECT_THAT(changed.err, HasSubstr("uploaded"));
    EXPECT_EQ(recording.replay_with({scenario[1], "elsewhere"}).status, 0);
    EXPECT_EQ(recording.replay_with({scenario[1], "value"}, {"--ignore", "uploads"}).status, 0);
  }
}

}  // namespace
}  // namespace hiptape::test
