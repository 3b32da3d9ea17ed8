// hiptape-bench as a whole: on the mock, and along the sessions that were recorded on an H100.
#include <algorithm>
#include <csignal>
#include <iterator>
#include <sstream>

#include "tests/support/run.hpp"

namespace hiptape::test {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

Command words(const std::string& line) {
  std::istringstream stream(line);
  return {std::istream_iterator<std::string>(stream), {}};
}

Command bench(const std::string& arguments) { return Command{build_path("bin/hiptape-bench")} + words(arguments); }

std::vector<std::string> lines_with(const std::string& text, const std::string& part) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    if (line.find(part) != std::string::npos) lines.push_back(line);
  }
  return lines;
}

/// The "[index]" of each row, the winner's included.
std::string rows(const Outcome& outcome) {
  std::string indices;
  for (const std::string& header : lines_with(outcome.out, "]:transA")) indices += header.substr(0, 3);
  return indices;
}

std::string calls_of(const std::string& arguments, const Command& options = {}) {
  const Outcome outcome = record(scratch("trace"), bench(arguments), options);
  EXPECT_EQ(outcome.status, 0) << outcome;
  return hiptape({"dump", scratch("trace")}).out;
}

/// The number that follows `label` in the first call that mentions `subject`.
int number_after(const std::string& calls, const std::string& subject, const std::string& label) {
  const std::string call = lines_with(calls, subject).at(0);
  return std::stoi(call.substr(call.find(label) + label.size()));
}

TEST(BenchOnMock, GridsFollowTheStreamsMaskOnEachDevice) {
  for (const auto& [device, device_cus] : {std::pair{"mi100", 120}, {"mi210", 104}, {"rx6900xt", 40}}) {
    const std::pair<std::string, int> masks[] = {
        {"", device_cus}, {"--cu-mask 0x3f0000007f", 13}, {"--cu-mask " + std::string(64, '5'), device_cus / 2}};
    for (const auto& [mask, cus] : masks) {
      SCOPED_TRACE(device + (" " + mask));
      const std::string calls = calls_of("-m 4096 -n 4096 " + mask, {"--device", device});
      const int blocks_per_cu = number_after(calls, "hipOccupancy", "numBlocks=[");
      EXPECT_EQ(number_after(calls, "(hiptape::kernels::fill", "numBlocks={"), cus);
      EXPECT_EQ(number_after(calls, "(hiptape::kernels::gemm_persistent", "numBlocks={"), cus * blocks_per_cu);
      EXPECT_EQ(number_after(calls, "gemm_tiled", "numBlocks={"), 64 * 64);
    }
  }
}

TEST(BenchOnMock, RefusesADeviceOrMaskThatIsNotThere) {
  const Outcome no_device = run(bench("--device 1"));
  EXPECT_EQ(no_device.status, 1);
  EXPECT_THAT(no_device.err, HasSubstr("--device 1 does not exist"));
  const Outcome no_cus = run(bench("--cu-mask 0x10000000000"), {"--device", "rx6900xt"});
  EXPECT_EQ(no_cus.status, 1);
  EXPECT_THAT(no_cus.err, HasSubstr("selects none of the device's 40 CUs"));
}

TEST(BenchOnMock, AHugeProblemTakesNoHostMemory) {
  const Outcome outcome = run(bench("-r f32_r -m 40000 -n 40000 -k 40000 --beta 1"));
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr(",40000,40000,40000,1,40000,1600000000,"));
  EXPECT_LT(outcome.peak_kib, 256 << 10);
}

TEST(BenchOnMock, BothTimersFindTheFastestSolution) {
  for (const std::string timer : {"", "--use_gpu_timer"}) {
    const Outcome outcome = run(bench("--iters 100 " + timer), words("--kernel-time 128>=2s --kernel-time 64>=3s"));
    EXPECT_EQ(rows(outcome), "[0][1][2][1]") << outcome;
    const std::string winner = lines_with(outcome.out, "    N,N,").at(3);
    EXPECT_NEAR(std::stod(winner.substr(winner.rfind(',') + 1)), 2e6, 1e5) << timer;
  }
}

TEST(BenchOnMock, LaunchesWarmUpAndRotate) {
  const auto launches =
      lines_with(calls_of("-m 512 -n 512 --rotating 2 -j 2 -i 4 --requested_solution 1"), "gemm_tiled");
  std::vector<std::string> arguments;
  std::vector<std::ptrdiff_t> first_alike;
  for (const std::string& launch : launches) {
    arguments.push_back(launch.substr(launch.find(">(")));
    first_alike.push_back(std::ranges::find(arguments, arguments.back()) - arguments.begin());
  }
  EXPECT_THAT(first_alike, ElementsAre(0, 1, 0, 1, 4, 0));
}

TEST(BenchOnMock, HostInitUploadsInsteadOfLaunching) {
  const std::string calls = calls_of("--host_init --beta 1");
  EXPECT_EQ(lines_with(calls, "hipMemcpy(").size(), 3);
  EXPECT_THAT(calls, Not(HasSubstr("kernels::fill")));
}

TEST(BenchOnMock, SkippedKernelsNeverVerify) {
  const Outcome outcome = run(bench("--verify --initialization zero"));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(rows(outcome), "");
  EXPECT_EQ(lines_with(outcome.out, "INVALID").size(), 3);
  EXPECT_THAT(outcome.err, HasSubstr("batch 0, row 0, column 0: expected 0, got"));
}

TEST(BenchOnMock, RunsLinesPastedFromHipblasltsLogs) {
  const std::string log = read_file(source_path("tests/bench/hipblaslt_bench_7.1.1.txt"));
  const std::string command = lines_with(log, "hipblaslt-bench --api_method").at(1);
  const std::string yaml = lines_with(log, "- { function").at(1);
  write_file(scratch("log.yaml"), yaml);
  for (const Outcome& outcome : {run(bench(command)), run(bench("--yaml " + scratch("log.yaml")))}) {
    EXPECT_EQ(outcome.status, 0) << outcome;
    EXPECT_EQ(
        lines_with(outcome.out, "    N,N,0,2,130,70,50,-0.125,130,6500,1,50,3500,130,9100,130,9100,f32_r,").size(), 4);
  }
}

TEST(BenchOnMock, BadInputAndLostOutputAreFailures) {
  const Outcome unsupported = run(bench("--bias_vector"));
  EXPECT_EQ(unsupported.status, 2);
  EXPECT_THAT(unsupported.err, HasSubstr("hiptape-bench: --bias_vector: not supported\n"));
  const Outcome full_disk = run(Command{"sh", "-c", "exec \"$@\" >/dev/full", "sh"} + bench("-m 1"));
  EXPECT_EQ(full_disk.status, 1);
  EXPECT_THAT(full_disk.err, HasSubstr("cannot write to stdout"));
}

/// Replays a session of traces/bench, and expects the stdout and status that it had on the GPU.
Outcome replay_session(const std::string& name, const Command& environment = {}) {
  const std::string folder = source_path("traces/bench/");
  const Command session = words(lines_with(read_file(folder + "sessions.txt"), name + "  ").at(0));
  const Command arguments(session.begin() + 2, session.end());
  Outcome outcome =
      execute(Command{"env", "-C", folder} + environment +
              Command{build_path("bin/hiptape"), "replay", name + ".hiptape", "--"} + bench("") + arguments);
  EXPECT_EQ(outcome.out + "status " + std::to_string(outcome.status) + "\n", read_file(folder + name + ".out"))
      << outcome.err;
  return outcome;
}

TEST(BenchOnH100, EveryCaseVerifies) {
  const Outcome outcome = replay_session("cases");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_GT(lines_with(outcome.out, "Winner").size(), 100);
}

TEST(BenchOnH100, ErrorsDoNotDependOnTheBlasKernels) {
  // The oldest of OpenBLAS's x86-64 kernels, which have no FMA.
  EXPECT_EQ(replay_session("cases", {"OPENBLAS_CORETYPE=Prescott", "OPENBLAS_NUM_THREADS=1"}).status, 0);
}

TEST(BenchOnH100, ThePersistentGridFollowsTheGrantedMask) {
  const Outcome outcome = replay_session("masked");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("may use 24 of 132 CUs"));  // 20 were asked for.
  EXPECT_THAT(outcome.out, HasSubstr("persistent_128x64\n    --Grid:           48 blocks"));
}

TEST(BenchOnH100, TheLargeTileWinsALargeProblem) { EXPECT_EQ(rows(replay_session("rate")), "[0][1][2][1]"); }

TEST(BenchOnH100, GoesOnAfterRunningOutOfMemory) {
  const Outcome outcome = replay_session("out_of_memory");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("failed with hipErrorOutOfMemory"));
  EXPECT_THAT(rows(outcome), testing::StartsWith("[0][1][2]"));
}

TEST(BenchOnH100, ARealFaultStopsTheRun) {
  const Outcome outcome = replay_session("fault");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(rows(outcome), "[0]");
  EXPECT_THAT(outcome.out, EndsWith("INVALID: solution 1 (tiled_128x128)\n"));
  EXPECT_THAT(outcome.err, HasSubstr("stopping: the device answers hipErrorIllegalAddress"));
}

TEST(BenchOnH100, RowsSurviveARuntimeThatAbortsOnAFault) {
  const Outcome outcome = replay_session("fault_abort");
  EXPECT_EQ(outcome.status, 128 + SIGABRT);
  EXPECT_EQ(rows(outcome), "[0]");
}

}  // namespace
}  // namespace hiptape::test
