#pragma once

#include "tests/support/run.hpp"

namespace hiptape::test {

// Records a scenario once, and replays variants of it.
class Recording {
 public:
  explicit Recording(const Command& scenario, const Command& options = {}, const std::string& name = "changes")
      : command_{program(name), scenario[0]}, recorded_(expect_round_trip(Command{program(name)} + scenario, options)) {
    EXPECT_EQ(recorded_.status, 0) << recorded_;
  }

  Outcome replay_with(const Command& variant, const Command& options = {}) const {
    return replay(scratch("trace"), command_ + variant, options);
  }

  // The report.
  std::string diverges(const std::string& variant, const Command& options = {}) const {
    const Outcome outcome = replay_with({variant}, options);
    EXPECT_EQ(outcome.status, 123) << variant << ": " << outcome;
    return outcome.err;
  }

  void passes(const std::string& variant, const Command& options = {}) const {
    const Outcome outcome = replay_with({variant}, options);
    EXPECT_EQ(outcome.status, 0) << variant << ": " << outcome;
    EXPECT_EQ(outcome.out, recorded_.out) << variant;
  }

 private:
  Command command_;
  Outcome recorded_;
};

}  // namespace hiptape::test
