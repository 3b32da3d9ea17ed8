// One way for one call site to fail, and what the program made of it.
#pragma once

#include "replay/format/inject_rule.hpp"
#include "src/debug/debug_info.hpp"

namespace hiptape::cli {

struct CallSite {
  SiteId id;
  const Api* api;
  bool launches;
  debug::Frame frame;               // The line that makes the call,
  std::vector<debug::Frame> stack;  // and the program's frames from there outwards.
};

// "timer.cpp:88", or "libfoo.so+0x1234".
std::string place_of(const debug::Frame& frame);

enum class Manner : std::uint8_t {
  once,
  lasting,  // Every call of the API fails from this site's first on, wherever it is made.
  fault,
};

enum class Response : std::uint8_t { reported, recovered, ignored, crashed, hung, inconclusive };
inline constexpr std::string_view kResponseNames[] = {"reported", "recovered", "ignored",
                                                      "crashed",  "hung",      "inconclusive"};

inline std::string_view name_of(Response response) { return kResponseNames[static_cast<std::size_t>(response)]; }
inline bool is_finding(Response response) { return response >= Response::ignored && response <= Response::hung; }
std::string_view name_of(Manner manner);

struct Judgement {
  Response response = Response::inconclusive;
  std::string detail;  // Completes "the program ...".
};

struct Case {
  const CallSite* site;
  Manner manner;
  Error error;

  Judgement judgement = {};
  bool is_accepted = false;
  int status = 0;
  Nanoseconds duration = 0;
  std::string command = {};  // Reproduces it, in a shell.

  std::string rule() const;
  std::string failure() const;  // "hipMalloc fails once with hipErrorOutOfMemory".
  bool needs_attention() const { return judgement.response >= Response::ignored && !is_accepted; }
  bool is_new_finding() const { return is_finding(judgement.response) && !is_accepted; }
};

}  // namespace hiptape::cli
