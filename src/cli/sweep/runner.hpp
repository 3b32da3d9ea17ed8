// Running the program many times, side by side.
#pragma once

#include <functional>
#include <list>
#include <map>

#include "replay/link/site_table.hpp"
#include "src/cli/sweep/printout.hpp"

namespace hiptape::cli {

struct Visits {
  const Api* api;
  Word successes = 0, errors = 0, injected = 0;

  Word calls() const { return successes + errors + injected; }
};

// What one run did.
struct Conduct {
  int status = 0;  // As a shell gives it.
  bool timed_out = false;
  bool fired = false;
  bool called_again = false;  // The API that failed.
  Nanoseconds duration = 0;
  std::map<SiteId, Visits> sites;
  Printout out, err;
};

// It forks, so the process must have one thread.
class Runner {
 public:
  using Done = std::function<void(Conduct, const SiteTable&)>;

  explicit Runner(std::size_t jobs);
  ~Runner();

  // `arguments` are hiptape's, and start with a command. `done` may add more runs.
  void add(std::vector<std::string> arguments, Nanoseconds limit, Done done);

  // Returns when all have ended. Throws Failure.
  void run_all();

  std::size_t started() const { return started_; }

 private:
  struct Request {
    std::vector<std::string> arguments;
    Nanoseconds limit;
    Done done;
  };
  class Run;

  std::size_t jobs_;
  std::size_t started_ = 0;
  std::deque<Request> waiting_;
  std::list<Run> running_;
};

}  // namespace hiptape::cli
