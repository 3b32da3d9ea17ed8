// Replays the recordings from a real GPU that traces/sessions.txt lists.
#include <fstream>
#include <iterator>

#include "tests/support/run.hpp"

namespace hiptape::test {
namespace {

using testing::HasSubstr;

struct Session {
  std::string name;
  Command command;
};

std::vector<Session> sessions() {
  std::vector<Session> list;
  std::ifstream file(source_path("traces/sessions.txt"));
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with('#')) continue;
    std::istringstream words(line.substr(line.find(" -- ") + 4));
    Command command(std::istream_iterator<std::string>(words), {});
    command.front() = build_path(command.front());
    list.push_back({line.substr(0, line.find(' ')), command});
  }
  return list;
}

std::string trace_of(const std::string& name) { return source_path("traces/" + name + ".hiptape"); }

void expect_as_recorded(const std::string& name, const Command& command) {
  const Outcome outcome = replay(trace_of(name), command);
  EXPECT_EQ(comparable(outcome.out) + "[status " + std::to_string(outcome.status) + "]\n",
            comparable(read_file(source_path("traces/" + name + ".txt"))))
      << name << ": " << outcome.err;
  EXPECT_THAT(outcome.err, testing::Not(HasSubstr("simulated")));
}

TEST(GpuTraces, ReplayToTheRecordedOutputAndStatus) {
  ASSERT_GE(sessions().size(), 5);
  for (const Session& session : sessions()) expect_as_recorded(session.name, session.command);
}

TEST(GpuTraces, ReplayFromAnUnoptimisedBuild) {
  for (Session session : sessions()) {
    if (session.command.front() != program("gpu")) continue;
    session.command.front() = program("gpu-O0");
    expect_as_recorded(session.name, session.command);
  }
}

TEST(GpuTraces, ReplayWithTheThreadsInAnotherOrder) {
  expect_as_recorded("threads", {program("gpu"), "threads", "reversed"});
}

TEST(GpuTraces, NameAKernelWhoseCodeHasChanged) {
  const Outcome outcome = replay(trace_of("results"), {program("gpu-O0"), "results"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("the machine code of affine(int const*, int*) has changed"));
  EXPECT_EQ(replay(trace_of("results"), {program("gpu-O0"), "results"}, {"--ignore", "kernel-code"}).err, "");
}

TEST(GpuTraces, CatchAChangedInputInMappedMemory) {
  const Outcome outcome = replay(trace_of("host-memory"), {program("gpu"), "host_memory", "other-input"});
  EXPECT_EQ(outcome.status, 123);
  EXPECT_THAT(outcome.err, HasSubstr("which the kernel can read"));
}

TEST(GpuTraces, CatchAChangedInputBesideARunningKernel) {
  const Outcome outcome = replay(trace_of("double-buffer"), {program("gpu"), "double_buffer", "other-input"});
  EXPECT_EQ(outcome.status, 123);
  EXPECT_THAT(outcome.err, HasSubstr("byte 16384 of the host-visible memory"));
}

TEST(GpuTraces, LendTheirDeviceToTheMock) {
  const Outcome outcome = run({program("saxpy")}, {"--device", trace_of("saxpy")});
  EXPECT_THAT(outcome.out, HasSubstr("NVIDIA H100"));
  EXPECT_THAT(outcome.err, HasSubstr("simulated"));
}

}  // namespace
}  // namespace hiptape::test
