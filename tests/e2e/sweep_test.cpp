// hiptape sweep, and the kinds of host bug that hiptape is there to expose.
#include <csignal>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "tests/support/run.hpp"

namespace hiptape::test {
namespace {

using nlohmann::json;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;

struct Swept : Outcome {
  json report;

  // "API MANNER VERDICT" for the cases that have not the verdict `usual`, and whose site ends in `place`.
  std::set<std::string> cases(const std::string& usual = "reported", const std::string& place = "") const {
    std::set<std::string> found;
    for (const json& tried : report["cases"]) {
      const auto text = [&](const char* key) { return tried[key].get<std::string>(); };
      if (text("verdict") == usual || !text("site").ends_with(place)) continue;
      found.insert(text("api") + ' ' + text("manner") + ' ' + text("verdict"));
    }
    return found;
  }
};

Swept sweep(const Command& command, const Command& options = {}) {
  const std::string file = scratch("sweep.json");
  write_file(file, "{}");
  const Outcome outcome = hiptape(Command{"sweep", "--json", file} + options + Command{"--"} + command);
  return {outcome, json::parse(read_file(file))};
}

// FILE:LINE of the line of a test program that is marked "Site: NAME."
std::string site(const std::string& file, const std::string& name) {
  const std::string source = read_file(source_path("tests/programs/" + file));
  const std::string before = source.substr(0, source.find("// Site: " + name + '.'));
  return file + ':' + std::to_string(std::ranges::count(before, '\n') + 1);
}

Command scenario(const Command& words) { return Command{program("faults")} + words; }

TEST(Sweep, TellsAWrappersCallersApartAndReproducesTheFinding) {
  const Swept swept = sweep(scenario({"wrapper", "it's <odd> &\n\x1b"}), {"--junit", scratch("junit.xml")});
  EXPECT_EQ(swept.status, 1) << swept;
  EXPECT_EQ(swept.report["sites"], 3);
  EXPECT_THAT(swept.out, HasSubstr(site("faults.hip", "careless caller")));
  EXPECT_THAT(swept.out, HasSubstr("findings at 1 site\n"));
  EXPECT_THAT(swept.cases("reported", site("faults.hip", "wrapper")), ElementsAre("hipDeviceSynchronize once ignored"));
  for (const json& tried : swept.report["cases"]) {
    EXPECT_EQ(execute({"bash", "-c", tried["reproduce"].get<std::string>()}).status, tried["status"]);
  }
  const char* count =
      "import sys, xml.dom.minidom as x; print(len(x.parse(sys.argv[1]).getElementsByTagName('failure')))";
  EXPECT_EQ(execute({"python3", "-c", count, scratch("junit.xml")}).out, "2\n");
}

TEST(Sweep, GivesEachVerdict) {
  EXPECT_THAT(sweep(scenario({"retries"})).cases(""),
              ElementsAre("hipMalloc lasting reported", "hipMalloc once recovered"));
  EXPECT_THAT(sweep(scenario({"retries", "forever"}), {"--timeout", "3s"}).cases(), Contains("hipMalloc lasting hung"));
  EXPECT_THAT(sweep(scenario({"crashes"})).cases(), ElementsAre("hipHostMalloc once crashed"));
  EXPECT_THAT(sweep(scenario({"owns_null"})).cases(), ElementsAre("hipMalloc once ignored"));
  const Swept swept = sweep(scenario({"falls_back"}));
  EXPECT_THAT(swept.cases(), ElementsAre("hipHostMalloc once recovered", "hipMalloc once recovered",
                                         "hipStreamCreate once recovered"));
  EXPECT_EQ(swept.status, 0);
}

TEST(Sweep, DoesNotTakeAFailureOffTheTraceForAReport) {
  const Command command = scenario({"needs_results"});
  ASSERT_EQ(record(scratch("trace"), command, {"--inject", "copy:flip=1"}).status, 0);
  const Swept swept = sweep(command, {"--trace", scratch("trace")});
  EXPECT_THAT(swept.cases(), ElementsAre("hipDeviceSynchronize once inconclusive"));
  EXPECT_EQ(swept.status, 125);
}

TEST(Sweep, LeavesNoProcessBehind) {
  const Swept swept = sweep(scenario({"leaves_daemon", scratch("daemons")}), {"--timeout", "3s", "-j", "2"});
  EXPECT_THAT(swept.cases(), ElementsAre("hipDeviceSynchronize once hung"));
  std::istringstream daemons(read_file(scratch("daemons")));
  int count = 0;
  for (pid_t daemon = 0; daemons >> daemon; ++count) EXPECT_NE(kill(daemon, 0), 0);
  EXPECT_EQ(count, swept.report["runs"]);
}

TEST(Sweep, AcceptsKnownFindings) {
  const std::string file = scratch("accepted");
  write_file(file, "# Known.\r\nIgnored hipDevice* " + site("faults.hip", "careless caller") + "\r\nhung * main\r\n");
  const Swept swept = sweep(scenario({"wrapper"}), {"--accept", file});
  EXPECT_EQ(swept.status, 0) << swept;
  EXPECT_THAT(swept.err, HasSubstr("no finding needs " + file + ":3"));
  EXPECT_EQ(sweep(scenario({"owns_null"}), {"--accept", file}).status, 1);
}

TEST(Sweep, ShardsShareOutTheCases) {
  const auto rules = [](const Command& options) {
    std::multiset<std::string> found;
    const Swept swept = sweep(scenario({"falls_back"}), options);
    for (const json& tried : swept.report["cases"]) found.insert(tried["rule"].get<std::string>());
    return found;
  };
  std::multiset<std::string> together = rules({"--shard", "1/2"});
  together.merge(rules({"--shard", "2/2"}));
  EXPECT_EQ(together, rules({}));
}

TEST(Sweep, CostFollowsSitesNotCalls) {
  const Swept swept = sweep(scenario({"million"}));
  EXPECT_EQ(swept.status, 0) << swept;
  EXPECT_EQ(swept.report["sites"], 20);
  EXPECT_LE(swept.report["runs"], 100);
}

TEST(Sweep, RefusesWhatItCannotJudge) {
  const Swept failing = sweep(scenario({"nonsense"}));
  EXPECT_EQ(failing.status, 125);
  EXPECT_THAT(failing.err, HasSubstr("unknown scenario"));
  EXPECT_THAT(failing.err, HasSubstr("with no fault injected it exits with status 64"));
  EXPECT_TRUE(refused(sweep({"true"}), 125, "makes no HIP call"));
  EXPECT_TRUE(refused(sweep({"true"}, {"--shard", "3/2"}), 125, "--shard takes I/N"));
  EXPECT_TRUE(refused(sweep({"true"}, {"--junit", scratch("no/folder")}), 125, "cannot create"));
  EXPECT_TRUE(refused(sweep({"true"}, {"--trace", scratch("sweep.json")}), 125, "would overwrite"));
}

// ---- hiptape-bench ----

Command bench(const Command& arguments) { return Command{build_path("bin/hiptape-bench")} + arguments; }

TEST(SweepOfBench, IsCleanOnTheMock) {
  const Swept swept = sweep(bench({"-m", "64", "-n", "64", "-k", "64", "--use_gpu_timer"}));
  EXPECT_EQ(swept.status, 0) << swept;
  EXPECT_THAT(swept.cases(), IsEmpty());
}

TEST(SweepOfBench, IsCleanAlongAnH100Trace) {
  const Swept swept = sweep(bench({"--verify", "-r", "f32_r", "-m", "389", "-n", "67", "-k", "515", "--cu-mask",
                                   "0xfffff", "--use_gpu_timer", "--print_kernel_info"}),
                            {"--trace", source_path("traces/bench/masked.hiptape")});
  EXPECT_EQ(swept.status, 0) << swept;
  EXPECT_THAT(swept.cases(), IsEmpty());
}

// The traces are of a kernel that really wrote through a null pointer.
TEST(SweepOfBench, AnInjectedFaultTakesThePathOfARealOne) {
  const Command command = bench({"--verify", "-m", "33", "-n", "17", "-k", "9", "--fault_solution", "1"});
  for (const char* name : {"fault", "fault_abort"}) {
    const std::string trace = source_path(std::string("traces/bench/") + name + ".hiptape");
    const Outcome real = replay(trace, command);
    const Outcome injected = replay(trace, command, {"--inject", "launch:fault=illegal-address:kernel=128, 128"});
    EXPECT_THAT(injected.err, HasSubstr("injected 1 time"));
    EXPECT_EQ(injected.status, real.status);
    EXPECT_EQ(injected.out, real.out);
    const auto complaints = [](const Outcome& outcome) { return outcome.err.substr(0, outcome.err.find("hiptape: ")); };
    EXPECT_EQ(complaints(injected), complaints(real));
  }
}

// ---- Host bugs ----

Command buggy(const std::string& name) { return {program("host_bugs"), name}; }
Command mended(const std::string& name) { return {program("host_bugs"), name, "mended"}; }

// The findings at the marked line, if there is one. The twin must have none.
std::set<std::string> exposed_by_sweep(const std::string& name, const std::string& mark = "") {
  const Swept twin = sweep(mended(name));
  EXPECT_EQ(twin.status, 0) << twin;
  const Swept swept = sweep(buggy(name));
  EXPECT_EQ(swept.status, 1) << swept;
  return swept.cases("reported", mark.empty() ? "" : site("host_bugs.hip", mark));
}

// What the buggy program prints as it fails. The twin must pass.
std::string exposed_by_run(const std::string& name, const Command& options = {}) {
  const Outcome twin = run(mended(name), options);
  EXPECT_EQ(twin.status, 0) << twin;
  const Outcome outcome = run(buggy(name), options);
  EXPECT_EQ(outcome.status, 2) << outcome;
  return outcome.out;
}

std::string launch_of(const Command& command, const std::string& trace, const Command& options) {
  EXPECT_EQ(record(scratch(trace), command, options).status, 0);
  return hiptape({"dump", "--api", "Launch", scratch(trace)}).out;
}

TEST(HostBugs, TimerIgnoresEventErrors) {
  EXPECT_THAT(exposed_by_sweep("timer_ignores_errors"),
              IsSupersetOf({"hipLaunchKernel fault ignored", "hipEventElapsedTime once ignored"}));
}

TEST(HostBugs, LaunchIsUnchecked) {
  EXPECT_THAT(exposed_by_sweep("launch_is_unchecked", "unchecked launch"), ElementsAre("hipLaunchKernel once ignored"));
  const Command refusal{"--check", "--set", "maxThreadsPerBlock=32"};
  const Outcome outcome = run(buggy("launch_is_unchecked"), refusal);
  EXPECT_THAT(outcome.out, HasSubstr("inf TFLOP/s"));
  EXPECT_THAT(outcome.err, HasSubstr(site("host_bugs.hip", "unchecked launch")));
  EXPECT_THAT(run(mended("launch_is_unchecked"), refusal).err,
              Not(HasSubstr(site("host_bugs.hip", "unchecked launch"))));
}

TEST(HostBugs, VerificationPassesAlthoughNoKernelRan) {
  EXPECT_THAT(exposed_by_sweep("verifies_nothing", "unverified launch"),
              ElementsAre("hipLaunchKernel fault ignored", "hipLaunchKernel once ignored"));
}

TEST(HostBugs, FailedAllocationIsSwallowed) {
  EXPECT_THAT(exposed_by_sweep("swallows_allocation", "swallowed allocation"), ElementsAre("hipMalloc once ignored"));
  const Command small{"--set", "totalGlobalMem=1GiB"};
  EXPECT_EQ(run(buggy("swallows_allocation"), small).out, "row,0.000000\n");
  EXPECT_EQ(run(mended("swallows_allocation"), small).status, 1);
}

TEST(HostBugs, HandledErrorResurfacesOnHip7) {
  EXPECT_EQ(run(buggy("leaves_stale_error"), {"--rules", "6"}).status, 0);
  EXPECT_THAT(exposed_by_run("leaves_stale_error", {"--rules", "7"}), HasSubstr("hipErrorOutOfMemory"));
}

TEST(HostBugs, CuCountIsHardCoded) {
  const Command smaller{"--set", "multiProcessorCount=80"};
  EXPECT_THAT(launch_of(buggy("hard_codes_cu_count"), "buggy", smaller), HasSubstr("numBlocks={104,"));
  EXPECT_THAT(launch_of(mended("hard_codes_cu_count"), "mended", smaller), HasSubstr("numBlocks={80,"));
  // Only the twin's calls depend on the card.
  for (const auto& [command, trace, differs] :
       {std::tuple{buggy("hard_codes_cu_count"), "buggy", false}, {mended("hard_codes_cu_count"), "mended", true}}) {
    launch_of(command, "whole", {"--device", "mi210"});
    const Outcome outcome = hiptape({"diff", scratch("whole"), scratch(trace)});
    EXPECT_EQ(outcome.out.find("numBlocks") != std::string::npos, differs) << outcome;
  }
}

TEST(HostBugs, GridOverlooksTheCuMask) {
  const Command device{"--device", "mi210"};
  EXPECT_THAT(launch_of(buggy("overlooks_cu_mask"), "buggy", device), HasSubstr("numBlocks={104,"));
  EXPECT_THAT(launch_of(mended("overlooks_cu_mask"), "mended", device), HasSubstr("numBlocks={8,"));
  EXPECT_EQ(hiptape({"diff", scratch("buggy"), scratch("mended")}).status, 1);
}

TEST(HostBugs, SizeIsKeptIn32Bits) {
  EXPECT_THAT(exposed_by_run("keeps_size_in_32_bits"), HasSubstr("hipErrorOutOfMemory"));
  EXPECT_LT(run(mended("keeps_size_in_32_bits")).peak_kib, 256 * 1024);
}

TEST(HostBugs, BufferIsSizedByItsStride) {
  EXPECT_THAT(exposed_by_run("sizes_by_stride"), HasSubstr("hipErrorInvalidValue"));
}

TEST(HostBugs, ElapsedTimeIsReadEarly) {
  EXPECT_THAT(exposed_by_run("reads_time_early"), HasSubstr("hipErrorNotReady"));
}

TEST(HostBugs, TestsCannotBeListedWithoutAGpu) {
  EXPECT_THAT(exposed_by_run("lists_tests", {"--device-count", "0"}), HasSubstr("Device"));
  EXPECT_THAT(run(buggy("lists_tests"), {"--device", "mi210"}).out, HasSubstr("Convolution.Forward/gfx90a"));
}

TEST(HostBugs, HostOnlyTestsNeedADevice) {
  EXPECT_EQ(run(buggy("tests_host_code")).out, "PASS\n");
  EXPECT_THAT(exposed_by_run("tests_host_code", {"--device-count", "0"}), HasSubstr("Device"));
}

}  // namespace
}  // namespace hiptape::test
