// What replay catches, and what it lets pass.
#include "tests/support/recording.hpp"

namespace hiptape::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

TEST(Divergence, ShowsWhatChanged) {
  const Recording recording({"pipeline"});
  const std::pair<const char*, const char*> changes[] = {
      {"size", "size: recorded 1024, actual 2048"},
      {"flags", "flags: recorded .*, actual "},
      {"extra-call", "called hipMemset where the recording has hipMemcpy"},
      {"byte", "the 1024 uploaded bytes: recorded digest [0-9a-f]+, actual [0-9a-f]+"},
      {"kernel", "recorded fill.*actual other_fill"},
      {"grid", "numBlocks.x: recorded 1, actual 2"},
      {"block", "dimBlocks.x: recorded 64, actual 32"},
      {"shared", "sharedMemBytes: recorded 0, actual 16"},
      {"stream", "stream: recorded .*, actual "},
      {"pointer", "kernel argument 0 \\(int ?\\*\\): recorded 0x[0-9a-f]+, actual 0x"},
      {"argument", "kernel argument 1 \\(int\\): recorded 1, actual 2"},
      {"offset", "src: recorded 0x[0-9a-f]+0, actual 0x[0-9a-f]+4"},
      {"no-free", "a recorded call is missing.*recorded: hipFree.*ended with status 0"},
      {"one-more", "no more calls on this thread"},
  };
  for (const auto& [variant, difference] : changes) EXPECT_THAT(recording.diverges(variant), ContainsRegex(difference));
}

TEST(Divergence, SaysWhereItHappened) {
  EXPECT_THAT(Recording({"pipeline"}).diverges("argument"),
              AllOf(HasSubstr("at call 5 of thread 1"), ContainsRegex("recorded: hipLaunchKernel.*fill"),
                    ContainsRegex("actual: +hipLaunchKernel"), ContainsRegex("at .*changes.hip:[0-9]+ in .*pipeline"),
                    ContainsRegex("after:.* 1  hipMalloc.* 4  hipMemcpy")));
}

TEST(Divergence, ShowsTheByteOfAKeptUpload) {
  EXPECT_THAT(Recording({"pipeline"}, {"--keep-uploads"}).diverges("byte"),
              HasSubstr("1 of 1024 differ, the first at offset 400: recorded 0x07, actual 0x08"));
}

TEST(Ignore, LeavesOutOneKindOfDifferenceAndNoOther) {
  const Recording recording({"pipeline"});
  const std::pair<const char*, const char*> rules[] = {{"byte", "uploads"},
                                                       {"argument", "kernel-args:kernel=^fill$:arg=1"},
                                                       {"grid", "launch-shape"},
                                                       {"flags", "hipStreamCreateWithFlags:flags"},
                                                       {"no-free", "missing-calls"}};
  for (const auto& [variant, rule] : rules) {
    recording.passes(variant, {"--ignore", rule});
    recording.diverges("pointer", {"--ignore", rule});
  }
  recording.diverges("argument", {"--ignore", "kernel-args:kernel=^other_fill$"});
}

TEST(Ignore, RefusesARuleThatMeansNothing) {
  const Recording recording({"pipeline"});
  const std::pair<const char*, const char*> rules[] = {{"upload", "did you mean uploads?"},
                                                       {"hipMalloc:bytes", "it has ptr, size"},
                                                       {"kernel-args:kernel=fill:agr=1", "expected [:kernel=REGEX]"},
                                                       {"kernel-args:kernel=(", "not a regular expression"}};
  for (const auto& [rule, cause] : rules)
    EXPECT_TRUE(refused(recording.replay_with({}, {"--ignore", rule}), 125, cause));
}

TEST(Padding, IsToldFromDataByDebugInformation) {
  const Recording recording({"padding"});
  recording.passes("other-rubbish");
  EXPECT_THAT(recording.diverges("member"), HasSubstr("kernel argument 0 (Padded), bytes 16-"));
}

TEST(Padding, WithoutDebugInformationGetsTheRuleForJustThoseBytes) {
  const Recording recording({"padding"}, {}, "changes-no-debug");
  const std::string report = recording.diverges("other-rubbish");
  ASSERT_THAT(report, HasSubstr("padding cannot be told from data"));
  Command options;
  for (std::size_t at = report.find("--ignore '"); at != std::string::npos; at = report.find("--ignore '", at)) {
    at += 10;
    options = options + Command{"--ignore", report.substr(at, report.find('\'', at) - at)};
  }
  recording.passes("other-rubbish", options);
  recording.diverges("member", options);
}

TEST(HarmlessChange, EmptyFunctor) {
  Recording({"functor"}).passes("other-rubbish");
  Recording({"functor"}, {}, "changes-no-debug").passes("other-rubbish");
}

TEST(UnchangedProgram, PassesUninitialisedStackBytes) {
  SKIP_IF_SANITIZED("hiptape stays on the program's stack then");
  EXPECT_EQ(expect_round_trip({program("changes"), "stack_rubbish"}).status, 0);
}

TEST(UnchangedProgram, ReadsTheClockInNestedHandlersOnASignalStack) {
  SKIP_IF_SANITIZED("hiptape uses the process's heap then, which no handler may");
  EXPECT_EQ(expect_round_trip({program("changes"), "signal_stack"}).out, "intact\n");
}

TEST(UnchangedProgram, GetsItsRandomSeedsAgain) {
  const Recording recording({"random_input"});
  recording.passes("on-one-thread");
  recording.passes("fewer-readings");
  EXPECT_THAT(recording.replay_with({"more"}).err, HasSubstr("draws more from std::random_device"));
  const Command command{program("changes"), "random_input"};
  EXPECT_NE(record(scratch("first"), command).out, record(scratch("second"), command).out);
}

TEST(HarmlessChange, HostAddresses) {
  const Recording recording({"host_addresses"}, {}, "changes-no-debug");
  recording.passes("moved");
  recording.diverges("member");
  recording.diverges("uploaded-member");
}

TEST(HarmlessChange, HostPointerGoesToTheDeviceAndBack) { Recording({"pointer_round_trip"}).passes("moved"); }

TEST(HarmlessChange, EventTimeThatTheRecordingNeverAskedFor) { Recording({"untimed"}).passes("timed"); }

TEST(Divergence, InAnUploadBesideAPendingDownload) {
  EXPECT_THAT(Recording({"halves"}).diverges("byte"), HasSubstr("the 64 uploaded bytes"));
}

TEST(HarmlessChange, AnotherOrderInARunOfReleases) {
  const Recording recording({"releases"});
  recording.passes("reversed");
  EXPECT_THAT(recording.diverges("early"), HasSubstr("called hipHostFree where the recording has hipFree"));
  EXPECT_THAT(recording.diverges("leak"), ContainsRegex("missing.*recorded: hipFree\\(ptr=0x[0-9a-f]+100\\)"));
}

TEST(HarmlessChange, ManyReleasesInReverse) { Recording({"many_releases"}).passes("reversed"); }

TEST(HarmlessChange, MoreOrFewerQueriesPollsAndClockReadings) {
  const Command slow{"--kernel-time", "fill=1ms"};
  const Recording usual({"queries"}, slow);
  usual.passes("more");
  usual.passes("fewer");
  const Recording sparse({"queries", "fewer"}, slow);
  sparse.passes("usual");
  sparse.passes("more");
}

TEST(HarmlessChange, OtherThreadsTakeTheJobs) {
  const Recording recording({"job_queue", "first-slow"});
  recording.passes("second-slow");
  recording.passes("neither");
}

TEST(HarmlessChange, ThreadGetsFurtherBeforeTheProcessEnds) { Recording({"background_thread"}).passes("goes-on"); }

TEST(Uploads, StayOutOfTheTraceUnlessKept) {
  const Recording recording({"secret"});
  const std::size_t without = read_file(scratch("trace")).size();
  const Recording kept({"secret"}, {"--keep-uploads"});
  // They are 4 KiB, of which three quarters cannot be compressed.
  EXPECT_GT(read_file(scratch("trace")).size(), without + 2048);
}

}  // namespace
}  // namespace hiptape::test
