// hiptape run: devices, memory and virtual time, as an unmodified program sees them.
#include "tests/support/run.hpp"

namespace hiptape::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

Command scenario(const std::string& name) { return {program("process"), name}; }

TEST(Mock, SaysOnceThatItsResultsAreSimulated) {
  const Outcome outcome = run({"sh", "-c", program("saxpy") + " && " + program("saxpy")});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.err, "hiptape: 2 kernels skipped on the mock GPU; results and times are simulated\n");
}

TEST(Mock, PicksADeviceThatTheProgramHasCodeFor) {
  EXPECT_EQ(
      run(scenario("describes")).out,
      "hipSuccess: 1\nAMD Instinct MI210, gfx90a:sramecc+:xnack-, 104 CUs, 65520 MiB, warp 64\nlaunch: hipSuccess\n");
}

TEST(Mock, HasTenProfiles) {
  const std::pair<const char*, const char*> profiles[] = {
      {"mi100", "gfx908:sramecc+:xnack-, 120 CUs, 32752 MiB"},   {"mi210", "gfx90a:sramecc+:xnack-, 104 CUs"},
      {"mi250x", "gfx90a:sramecc+:xnack-, 110 CUs, 65520 MiB"},  {"mi300a", "gfx942:sramecc+:xnack-, 228 CUs"},
      {"MI300X", "gfx942:sramecc+:xnack-, 304 CUs, 196592 MiB"}, {"mi325x", "304 CUs, 261824 MiB"},
      {"mi355x", "gfx950:sramecc+:xnack-, 256 CUs, 294896 MiB"}, {"rx6900xt", "gfx1030, 40 CUs, 16368 MiB, warp 32"},
      {"rx7900xtx", "gfx1100, 48 CUs, 24560 MiB, warp 32"},      {"rx9070xt", "gfx1201, 32 CUs, 16304 MiB, warp 32"}};
  for (const auto& [name, facts] : profiles)
    EXPECT_THAT(run(scenario("describes"), {"--device", name}).out, HasSubstr(facts));
}

TEST(Mock, RefusesAKernelWithNoCodeForTheDevice) {
  const Outcome outcome = run(scenario("describes"), {"--device", "mi300x"});
  EXPECT_THAT(outcome.out, HasSubstr("launch: hipErrorNoBinaryForGpu"));
  EXPECT_THAT(outcome.err, HasSubstr("no code of work(int*) for gfx942"));
}

TEST(Mock, TakesPropertiesAndADeviceCount) {
  EXPECT_THAT(run(scenario("describes"),
                  {"--set", "multiProcessorCount=80", "--set", "totalGlobalMem=4GiB", "--device-count", "8"})
                  .out,
              StartsWith("hipSuccess: 8\nAMD Instinct MI210, gfx90a:sramecc+:xnack-, 80 CUs, 4096 MiB"));
  EXPECT_THAT(expect_round_trip(scenario("describes"), {"--device-count", "0"}).out, StartsWith("hipErrorNoDevice: 0"));
}

TEST(Mock, BacksHugeAllocationsLazily) {
  const Outcome outcome = run(scenario("huge"), {"--device", "mi300x"});
  EXPECT_EQ(outcome.out, "ZhelloZ, then hipErrorOutOfMemory\n");
  EXPECT_LT(outcome.peak_kib, 200'000'000 / 1024);
}

TEST(Mock, NamesACallThatItDoesNotModel) {
  const Outcome outcome = run(scenario("unmodelled"));
  EXPECT_EQ(outcome.status, 125);
  EXPECT_EQ(outcome.out, "hipErrorNotSupported\n");
  EXPECT_THAT(outcome.err, HasSubstr("hipGraphicsUnregisterResource is not modelled"));
}

TEST(VirtualTime, MovesEventsAndEveryHostClock) {
  EXPECT_THAT(expect_round_trip(scenario("clocks"), {"--kernel-time", "work=1000s"}).out,
              StartsWith("early: hipErrorNotReady\nevents: 1000000 ms; host: 1 and 1 ks\n"));
}

TEST(VirtualTime, LeavesTimedWaitsWorking) {
  EXPECT_EQ(expect_round_trip(scenario("timed_waits"), {"--kernel-time", "work=1000s"}).out,
            "5 timeouts, none early\n");
}

TEST(VirtualTime, PassesWithSleepButNotWithWork) {
  EXPECT_EQ(expect_round_trip(scenario("readiness"), {"--kernel-time", "work=20ms"}).out,
            "after working: hipErrorNotReady\nafter sleeping: hipSuccess\n");
}

TEST(VirtualTime, IsRepeatable) { EXPECT_EQ(run({program("saxpy")}).out, run({program("saxpy")}).out); }

TEST(Rocrand, RunsIsRecordedAndReplays) {
  EXPECT_THAT(run({program("random"), "1000"}).out, StartsWith("created 0, generated 0, destroyed 0"));
  EXPECT_EQ(expect_round_trip({program("random"), "1000"}).status, 0);
  EXPECT_EQ(replay(scratch("trace"), {program("random"), "2000"}).status, 123);
}

}  // namespace
}  // namespace hiptape::test
