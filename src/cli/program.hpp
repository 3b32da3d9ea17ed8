// Starting the program with the stand-ins in it, and seeing it to its end.
#pragma once

#include <csignal>
#include <map>

#include "replay/format/catalog.hpp"
#include "replay/link/arena.hpp"
#include "src/shim/settings.hpp"

namespace hiptape::cli {

// The program is not found, or cannot be run.
struct ProgramFailure : Failure {
  ProgramFailure(Verdict status, const std::string& message) : Failure("{}", message), verdict(status) {}
  Verdict verdict;
};

// Make it before any other thread: it blocks signals for the whole process.
class Program {
 public:
  // Finds the program, and checks that the stand-ins can get into it. Throws ProgramFailure or Failure.
  explicit Program(std::vector<std::string> command);

  std::string name() const;  // Its file's.
  void set_variable(const std::string& name, std::string value) { variables_[name] = std::move(value); }

  // Returns when the program has ended, and so has every process of it that uses HIP. Signals that are sent to hiptape
  // go to the program.
  Ending run(Settings settings, const OwnedArena& arena);

 private:
  pid_t spawn() const;
  int await(pid_t child) const;
  void await_stragglers(const OwnedArena& arena) const;
  void extend_variable(const char* name, const std::string& first, char separator = ':');

  std::vector<std::string> command_;
  std::string path_;
  std::map<std::string, std::string> variables_;
  sigset_t handled_{}, original_mask_{};
};

// The status that run, record and replay end with.
int exit_status(const Arena& arena, const Ending& ending);

// Says how many kernels were skipped, and whether results were simulated.
void say_summary(const Arena& arena);

}  // namespace hiptape::cli
