// Puts the tests of tests/api through each way that a call can be answered.
#include "tests/support/run.hpp"

namespace hiptape::test {
namespace {

const Command kApiTests{program("api_tests"), "--gtest_brief=1"};
const Command kTheirMock{"--device", "mi210", "--device-count", "2", "--kernel-time", "^slow$=10ms"};

TEST(ApiTests, PassOnTheMock) {
  const Outcome outcome = run(kApiTests, kTheirMock);
  EXPECT_EQ(outcome.status, 0) << outcome;
}

TEST(ApiTests, PassRecordedAndReplayed) {
  const Outcome outcome = expect_round_trip(kApiTests, kTheirMock);
  EXPECT_EQ(outcome.status, 0) << outcome;
}

TEST(ApiTests, PassThroughTheHipBackEndAndReplayed) {
  const Command behind{"--backend", "hip", "--runtime", build_path("lib/hiptape/libamdhip64.so.6")};
  const Outcome outcome = expect_round_trip(kApiTests, behind + kTheirMock);
  EXPECT_EQ(outcome.status, 0) << outcome;
}

}  // namespace
}  // namespace hiptape::test
