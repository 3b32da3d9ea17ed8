// Debuggers and memory checkers on a program under replay.
#include "tests/support/run.hpp"

namespace hiptape::test {
namespace {

using testing::HasSubstr;

class Debugging : public testing::Test {
 protected:
  const std::string trace = scratch("trace");
  const std::string recorded = record(trace, {program("saxpy"), "1000"}).out;
};

TEST_F(Debugging, ValgrindFindsNothingWrong) {
  SKIP_IF_SANITIZED("valgrind cannot run a sanitized program");
  const Outcome outcome =
      replay(trace, {"valgrind", "-q", "--leak-check=full", "--error-exitcode=9", program("saxpy"), "1000"});
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_EQ(outcome.out, recorded);
}

TEST_F(Debugging, AddressSanitizerFindsNothingWrong) {
  const Outcome outcome = replay(trace, {program("saxpy_asan"), "1000"});
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_EQ(outcome.out, recorded);
}

// LeakSanitizer objects to what these programs leave to the end of the process.
Command sanitized(const std::string& name, const std::string& scenario) {
  return {"env", "LSAN_OPTIONS=detect_leaks=0", program(name + "_asan"), scenario};
}

TEST(SanitizedProgram, HasTheClockReadingsAndThreadsOfThePlainOne) {
  for (const std::string scenario : {"timing", "threads"}) {
    const Outcome outcome = replay(source_path("traces/" + scenario + ".hiptape"), sanitized("gpu", scenario));
    EXPECT_EQ(outcome.out + "[status 0]\n", read_file(source_path("traces/" + scenario + ".txt"))) << outcome;
  }
  ASSERT_EQ(record(scratch("trace"), sanitized("misuse", "habits")).status, 0);
  EXPECT_THAT(hiptape({"dump", scratch("trace")}).out, testing::Not(HasSubstr("clock_gettime")));
}

TEST(SanitizedProgram, IsCheckedThroughItsOwnAllocator) {
  EXPECT_EQ(run(sanitized("misuse", "habits"), {"--check"}).status, 0);
  EXPECT_THAT(run(sanitized("misuse", "registered_under_copy"), {"--check"}).err, HasSubstr("under a pending copy"));
}

TEST_F(Debugging, GdbStopsInsideTheCallThatDiverges) {
  const Outcome outcome = replay(trace, {"gdb", "-nx", "-batch", "-iex", "set debuginfod enabled off", "-ex", "run",
                                         "-ex", "backtrace", "--args", program("saxpy"), "1001"});
  EXPECT_EQ(outcome.status, 123) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr("in hipMalloc"));
}

}  // namespace
}  // namespace hiptape::test
