// A sweep's results, for people and for machines.
#pragma once

#include "src/cli/sweep/case.hpp"

namespace hiptape::cli {

struct SweepReport {
  std::string program;
  std::size_t sites = 0, runs = 0;
  std::vector<Case> cases;  // A site's lie together.

  std::size_t count(Response response) const;
  std::size_t new_findings() const;

  std::string text() const;
  std::string json() const;
  std::string junit() const;
};

}  // namespace hiptape::cli
