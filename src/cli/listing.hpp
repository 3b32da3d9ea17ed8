#pragma once

#include <cstdio>
#include <map>

#include "replay/trace/trace.hpp"
#include "src/cli/tools.hpp"

namespace hiptape::cli {

// A trace as text that two runs of one program have in common: thread by thread, with no times or addresses.
//
// A trace has to be read in the order of time, so the lines wait in a temporary file.
class Listing {
 public:
  struct Line {
    Word number;            // As `dump` shows it; 0 if the line is no call.
    std::string_view text;  // It lasts until the next is read.
  };

  struct Section {
    struct Block {
      off_t offset;
      std::size_t size;
    };

    std::string title = {};
    std::string label = {};  // The lane's, as `dump` shows it.
    std::vector<Block> blocks = {};
    std::string tail = {};  // What follows the blocks.
  };

  // The same for a thread in every run: its process's rank, whether it is a lane of callbacks, its key, and its rank
  // among those with that key. The section about the whole trace has zeros.
  using Key = std::tuple<std::size_t, bool, Word, std::size_t>;

  class Reader {
   public:
    Reader(const Listing& listing, const Section& section) : file_(listing.file_.get()), section_(section) {}
    std::optional<Line> next();

   private:
    std::FILE* file_;
    const Section& section_;
    std::size_t next_block_ = 0;
    std::string text_;
    std::size_t place_ = 0;
  };

  Listing(const Trace& trace, const Comparison& comparison);

  const std::map<Key, Section>& sections() const { return sections_; }

 private:
  void describe(const Trace& trace);
  void add(Section& section, Word number, std::string_view text);

  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
  std::map<Key, Section> sections_;
};

}  // namespace hiptape::cli
