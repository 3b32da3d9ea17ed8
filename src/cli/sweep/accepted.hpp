#pragma once

#include "src/cli/sweep/case.hpp"

namespace hiptape::cli {

// The findings that a project knows of. Each line of their file is VERDICT API WHERE, with shell wildcards.
class AcceptedFindings {
 public:
  explicit AcceptedFindings(const std::string& path);  // None for an empty path. Throws Failure.

  bool covers(const Case& finding);
  std::vector<std::string> unused() const;  // The lines that have covered nothing, as FILE:LINE.

  static std::string line_for(const Case& finding);

 private:
  struct Line {
    std::string verdict, api, where, origin;
    bool is_used = false;
  };

  std::vector<Line> lines_;
};

}  // namespace hiptape::cli
