#pragma once

#include <deque>
#include <set>
#include <string>

#include "device/support/bytes.hpp"

namespace hiptape::cli {

// What a run wrote to one stream, in bounded memory however much that is.
class Printout {
 public:
  void add(std::string_view text);
  void finish();

  // Of the program's own lines, and not hiptape's: all their bytes, and each line's words with the figures left out.
  Word digest() const { return digest_; }
  const std::set<Word>& wording() const { return wording_; }

  const std::deque<std::string>& last_lines() const { return last_lines_; }
  bool shows_corruption() const { return shows_corruption_; }  // The C library or a sanitizer has said so.

 private:
  void end_line();

  std::string line_;
  Word digest_ = 0;
  std::set<Word> wording_;
  std::deque<std::string> last_lines_;
  bool shows_corruption_ = false;
};

}  // namespace hiptape::cli
