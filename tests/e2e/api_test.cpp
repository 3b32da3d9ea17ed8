// Puts the tests of tests/api through each way that a call can be answered.
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "tests/support/run.hpp"

namespace hiptape::test {
namespace {

using nlohmann::json;
using Names = std::set<std::string>;

const Command kTheirMock{"--device", "mi210", "--device-count", "2", "--kernel-time", "^slow$=10ms"};

Command tests_of(int major) { return {program(major == 6 ? "api_tests" : "api_tests_7"), "--gtest_brief=1"}; }

using ApiTests = testing::TestWithParam<int>;

TEST_P(ApiTests, PassOnTheMock) {
  const Outcome outcome = run(tests_of(GetParam()), kTheirMock);
  EXPECT_EQ(outcome.status, 0) << outcome;
}

TEST_P(ApiTests, PassRecordedAndReplayed) {
  const Outcome outcome = expect_round_trip(tests_of(GetParam()), kTheirMock);
  EXPECT_EQ(outcome.status, 0) << outcome;
}

TEST_P(ApiTests, PassThroughTheHipBackEndAndReplayed) {
  const std::string runtime = build_path("lib/hiptape/libamdhip64.so." + std::to_string(GetParam()));
  const Outcome outcome =
      expect_round_trip(tests_of(GetParam()), Command{"--backend", "hip", "--runtime", runtime} + kTheirMock);
  EXPECT_EQ(outcome.status, 0) << outcome;
}

INSTANTIATE_TEST_SUITE_P(Hip, ApiTests, testing::Values(6, 7), testing::PrintToStringParamName());

// The real runtime fails these whatever they are given.
const Names kNeverSucceed{"hipCtxGetApiVersion",
                          "hipCtxGetCacheConfig",
                          "hipCtxGetFlags",
                          "hipCtxSetCacheConfig",
                          "hipCtxSetSharedMemConfig",
                          "hipCtxSynchronize",
                          "hipDevicePrimaryCtxSetFlags",
                          "hipMemMapArrayAsync",
                          "hipProfilerStart",
                          "hipProfilerStop",
                          "hipTexRefGetMipmapFilterMode",
                          "hipTexRefGetMipmapLevelBias",
                          "hipTexRefGetMipmapLevelClamp"};

json apis(const Command& arguments = {}) {
  return json::parse(hiptape(Command{"apis", "--json"} + arguments).out)["apis"];
}

// The exports that the tests import and, if traces hold the call, that they get to succeed.
Names reached_by(const Command& tests) {
  EXPECT_EQ(record(scratch("trace"), tests, kTheirMock).status, 0);
  Names made;
  std::istringstream dump(hiptape({"dump", "--json", scratch("trace")}).out);
  for (std::string line; std::getline(dump, line);) {
    const json call = json::parse(line);
    const std::string name = call.value("api", "");
    const bool has_failed = call.value("result", json()).dump().starts_with("\"hipError");
    if (!has_failed || kNeverSucceed.contains(name)) made.insert(name);
  }
  Names reached;
  for (const json& api : apis({tests[0]})) {
    const std::string symbol = api["symbol"];
    if (api["recorded"] == false || made.contains(symbol.ends_with("_spt") ? symbol : api.value("call", ""))) {
      reached.insert(symbol);
    }
  }
  return reached;
}

TEST(ModelledExports, AreEachReachedAndMakeUpNineTenthsOfHip6) {
  Names reached = reached_by(tests_of(6));
  reached.merge(reached_by(tests_of(7)));
  Names missed;
  int in_hip_6 = 0;
  int modelled_in_hip_6 = 0;
  for (const json& api : apis()) {
    if (api["libraries"] == json{"libamdhip64.so.5"}) continue;  // surface_test.cpp has those.
    const bool is_modelled = api["support"] == "modelled";
    if (is_modelled && !reached.contains(api["symbol"])) missed.insert(api["symbol"].get<std::string>());
    if (std::ranges::count(api["libraries"], "libamdhip64.so.6") == 0) continue;
    ++in_hip_6;
    modelled_in_hip_6 += is_modelled ? 1 : 0;
  }
  EXPECT_THAT(missed, testing::IsEmpty());
  EXPECT_GE(modelled_in_hip_6 * 10, in_hip_6 * 9);
}

}  // namespace
}  // namespace hiptape::test
