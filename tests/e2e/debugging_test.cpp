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

TEST_F(Debugging, GdbStopsInsideTheCallThatDiverges) {
  const Outcome outcome = replay(trace, {"gdb", "-nx", "-batch", "-iex", "set debuginfod enabled off", "-ex", "run",
                                         "-ex", "backtrace", "--args", program("saxpy"), "1001"});
  EXPECT_EQ(outcome.status, 123) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr("in hipMalloc"));
}

}  // namespace
}  // namespace hiptape::test
