// Running hiptape and the test programs as a user would.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/types.h>

#include <string>
#include <vector>

namespace hiptape::test {

using Command = std::vector<std::string>;
Command operator+(Command first, const Command& second);

struct Outcome {
  int status = 0;  // As a shell gives it.
  std::string out, err;
  long peak_kib = 0;  // Of the largest process.
};
std::ostream& operator<<(std::ostream& stream, const Outcome& outcome);

// A command that runs in the background, in a process group of its own, with its output going to files.
class Process {
 public:
  explicit Process(const Command& command);
  pid_t pid() const { return pid_; }
  // Returns once its output holds `text`. False if it does not within a generous time.
  bool await_output(const std::string& text) const;
  Outcome wait() const;

 private:
  std::string out_, err_;
  pid_t pid_ = 0;
};

Outcome execute(const Command& command);
Outcome hiptape(const Command& arguments);

std::string build_path(const std::string& relative);
std::string source_path(const std::string& relative);
std::string program(const std::string& name);  // One of tests/programs.

// The sanitizer's shared runtime, in a build of `./dev sanitize`; otherwise empty.
std::string sanitizer_runtime();
// For a program that this build did not link. Under a sanitizer it needs that runtime to load a stand-in.
Command foreign(const Command& command);

#define SKIP_IF_SANITIZED(reason) \
  if (!hiptape::test::sanitizer_runtime().empty()) GTEST_SKIP() << (reason)

// How many seeds a random test tries: HIPTAPE_SEEDS, if that is set.
int seed_count(int usual);

// A path in a folder that is the current test's own, and is removed when the test program ends.
std::string scratch(const std::string& name);
std::string read_file(const std::string& path);
void write_file(const std::string& path, const std::string& content);

// hiptape run OPTIONS -- COMMAND, and so on. `record` uses the mock unless the options say otherwise.
Outcome run(const Command& command, const Command& options = {});
Outcome record(const std::string& trace, const Command& command, const Command& options = {});
Outcome replay(const std::string& trace, const Command& command, const Command& options = {});

// Options for the hip back end, with a second stand-in as its runtime. The recorder takes that for a real GPU.
Command through_hip();
Command through_slow_hip();  // Where threads overtake each other; see tests/programs/slow_runtime.cpp.

// The output, but under a sanitizer without its addresses: that reserves terabytes, which may hold a recorded one.
std::string comparable(const std::string& output);

// Records the command to scratch("trace"), and expects its replay to give the same output and status.
Outcome expect_round_trip(const Command& command, const Command& options = {});

// hiptape refused with this status and one line, which holds `cause`.
testing::AssertionResult refused(const Outcome& outcome, int status, const std::string& cause);

}  // namespace hiptape::test
