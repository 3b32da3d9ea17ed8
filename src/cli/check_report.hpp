#pragma once

#include <set>

#include "replay/check/finding.hpp"
#include "replay/link/server.hpp"
#include "src/cli/investigator.hpp"

namespace hiptape::cli {

// Prints the findings of --check as they come, each once. It has an arena of its own, so it works alike whatever else
// hiptape is serving.
class CheckReport {
 public:
  int arena_id() const { return arena_.id(); }

  // For when the program has ended. Says how many findings there were, and tells `session`.
  void finish(Arena& session);

 private:
  void serve(Connection& connection);
  void print(const Finding& finding);

  OwnedArena arena_;
  Investigator investigator_;
  std::mutex mutex_;
  std::set<std::string> printed_;
  std::optional<Server> server_{std::in_place, *arena_, [this](Connection& connection) { serve(connection); }};
};

}  // namespace hiptape::cli
