// --check, on the scenarios of tests/programs/misuse.hip.
#include <algorithm>

#include "tests/support/run.hpp"

namespace hiptape::test {
namespace {

using testing::HasSubstr;
using testing::Not;

const Command kCheck{"--check"};
const Command kHipBackEnd{"--check", "--backend", "hip", "--runtime", build_path("lib/hiptape/libamdhip64.so.5")};

std::string line_of(const std::string& tag) {
  const std::string source = read_file(source_path("tests/programs/misuse.hip"));
  const std::string before = source.substr(0, source.find("// [" + tag + "]"));
  return "misuse.hip:" + std::to_string(std::ranges::count(before, '\n') + 1) + " in ";
}

struct Bug {
  std::string scenario;
  std::string heading;
  std::vector<std::string> tags;  // Of lines that the report gives, in its order.
  std::string total = "1 finding\n";
};

const Bug kBugs[] = {
    {"use_after_free",
     "use after free: hipMemcpy is given src, which points into 1 KiB of freed device memory",
     {"use", "early free", "used allocation"}},
    {"double_free", "double free: hipFree is given ptr", {"second free", "first free", "twice freed"}},
    {"freed_argument", "argument 1 of scale(int, float*) points into 1 KiB of freed", {"launch", "argument's free"}},
    {"freed_member", "argument 0 of scale_view(View) has at offset 8 a pointer", {"view"}},
    {"destroyed_stream", "destroyed stream: hipStreamSynchronize", {"stream's use", "stream's end"}},
    {"destroyed_event", "destroyed event: hipEventDestroy", {"event's second end", "event's end"}},
    {"unchecked_launch", "unread error: hipLaunchKernel failed with hipErrorInvalidConfiguration", {"refused launch"}},
    {"dropped_status", "unread error: hipMalloc failed with hipErrorOutOfMemory", {"dropped"}},
    {"pinned_under_copy", "freed under a pending copy: 1 KiB of pinned memory", {"pinned free", "pinned copy"}},
    {"registered_under_copy", "freed under a pending copy: 1 KiB of registered memory", {"delete", "registered copy"}},
    {"leaks", "leak: 3 KiB of device memory in 3 blocks", {"lost memory", "lost stream"}, "2 findings\n"},
};

// The command's outcomes on the mock, recorded through the hip back end, and replayed.
std::vector<Outcome> in_each_mode(const Command& command) {
  const std::string trace = scratch(command.back());
  return {run(command, kCheck), record(trace, command, kHipBackEnd), replay(trace, command, kCheck)};
}

class Check : public testing::TestWithParam<Bug> {};

TEST_P(Check, FindsTheBugWithItsLines) {
  if (GetParam().scenario == std::string("dropped_status")) {
    SKIP_IF_SANITIZED("it is found by reading the code after the call, where a sanitizer puts its own");
  }
  const Bug& bug = GetParam();
  for (const Outcome& outcome : in_each_mode({program("misuse"), bug.scenario})) {
    EXPECT_EQ(outcome.status, 123) << outcome;
    EXPECT_THAT(outcome.err, HasSubstr("--check made " + bug.total));
    std::size_t place = outcome.err.find(bug.heading);
    for (const std::string& tag : bug.tags) place = outcome.err.find(line_of(tag), place);
    EXPECT_NE(place, std::string::npos) << outcome;
  }
}

TEST_P(Check, PassesTheMendedTwin) {
  for (const Outcome& outcome : in_each_mode({program("misuse"), GetParam().scenario, "mended"})) {
    EXPECT_EQ(outcome.status, 0) << outcome;
  }
}

void PrintTo(const Bug& bug, std::ostream* stream) { *stream << bug.scenario; }
INSTANTIATE_TEST_SUITE_P(Misuse, Check, testing::ValuesIn(kBugs));

TEST(CheckOption, PassesWhatIsKeptOnPurpose) {
  for (const char* scenario : {"habits", "exit_with_locals"}) {
    for (const Outcome& outcome : in_each_mode({program("misuse"), scenario})) EXPECT_EQ(outcome.status, 0) << outcome;
  }
}

TEST(CheckOption, SeesAnInjectedErrorThatIsNeverRead) {
  const Outcome outcome = run({program("misuse"), "freed_argument", "mended"},
                              kCheck + Command{"--inject", "launch:error=hipErrorOutOfMemory"});
  EXPECT_EQ(outcome.status, 123) << outcome;
  EXPECT_THAT(outcome.err, HasSubstr("unread error: hipLaunchKernel failed with hipErrorOutOfMemory"));
  EXPECT_THAT(outcome.err, HasSubstr(line_of("launch")));
}

TEST(CheckOption, IsOffByDefault) {
  const Outcome outcome = run({program("misuse"), "double_free"});
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.err, Not(HasSubstr("double free")));
}

TEST(CheckOption, LeavesATraceThatReplaysWithoutIt) {
  const Command command{program("misuse"), "double_free"};
  EXPECT_EQ(record(scratch("trace"), command, kCheck).status, 123);
  EXPECT_EQ(replay(scratch("trace"), command).status, 0);
}

}  // namespace
}  // namespace hiptape::test
