// Which wait brings which download or callback, from tests/programs/ordering.hip.
#include "tests/support/run.hpp"

namespace hiptape::test {
namespace {

void expect_download(const Command& scenario, const Command& options) {
  SCOPED_TRACE(scenario.back());
  const Outcome recorded = expect_round_trip(Command{program("ordering")} + scenario, options);
  EXPECT_EQ(recorded.out, "7\n") << recorded;
}

TEST(OvertakenCall, StillComesBeforeLaterWorkAcrossTheDefaultStream) {
  expect_download({"overtaken_download"}, through_slow_hip());
  expect_download({"overtaken_download", "default"}, through_slow_hip());
}

TEST(OvertakenCall, OrdersNothingForTheCallThatOvertookIt) {
  expect_download({"overtaken_order"}, through_slow_hip());
  expect_download({"overtaken_record"}, through_slow_hip());
}

TEST(WaitForAValue, CoversWhatCameBeforeALaterWrite) {
  for (const char* scenario :
       {"event_before_the_write", "wait_before_the_write", "many_streams_after_the_write", "value_reset_by_the_host"}) {
    expect_download({scenario}, {});
    expect_download({scenario}, through_hip());
  }
}

TEST(CudaDriverCall, MayWaitForACallbackThatIsBeingRecorded) {
  const Outcome recorded = execute({"timeout", "60", "env", "LD_LIBRARY_PATH=" + program("patient_driver"),
                                    build_path("bin/hiptape"), "record", "-o", scratch("trace"), "--backend", "cuda",
                                    "--", program("ordering"), "calls_behind_callbacks"});
  EXPECT_EQ(recorded.out, "7\n") << recorded;
}

}  // namespace
}  // namespace hiptape::test
