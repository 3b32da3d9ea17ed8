// What a trace says besides its records.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "device/api/abi.hpp"
#include "device/code/kernel.hpp"
#include "device/support/digest.hpp"
#include "replay/format/record.hpp"

namespace hiptape {

using ProcessId = std::uint32_t;  // From 1.

// For each device, its Profile::assignments().
using Profiles = std::vector<std::vector<std::string>>;

struct SessionInfo {
  std::string tool_version;
  std::string backend;
  std::string program;  // Its file name alone: paths and arguments may be private.
  Nanoseconds monotonic_start = 0;
  Nanoseconds realtime_start = 0;
  std::string injected = {};  // The rules of --inject, one on each line.
};

// How the recording ended. A trace without it was cut off.
struct Ending {
  int status = 0;  // As a shell gives it.
  int signal = 0;
  bool simulated = false;  // A mock answered, even if behind the hip back end.
};

// What tells one of a program's processes from the others, in every run.
struct ProcessIdentity {
  ProcessId parent = 0;  // Set for the child of a fork, with its number among that parent's forks.
  std::uint32_t fork_number = 0;
  std::string program;
  Word arguments_digest = 0;
  std::string rank;
  HipVersion hip_version = 0;
  int rules = 0;
  bool reads_clock_early = false;  // Before it loads HIP.
};

struct ProcessInfo {
  ProcessId id = 0;
  ProcessIdentity identity;
  std::optional<Profiles> devices = {};  // Once HIP has started.
};

struct LaneInfo {
  LaneId id = 0;
  ProcessId process = 0;
  Word thread_key = 0;  // HostThread::key.
  bool is_callbacks = false;
  // The reader works out the rest.
  bool ended = false;  // Its thread returned before the process ended.
  Word records = 0;
  Word required_end = 0;  // One past its last required record.
};

// Kernels and device variables by identity. A variable is an entry with only a name.
using Names = std::unordered_map<Word, Kernel>;

// Where in the file each piece of data lies.
struct PieceLocation {
  Digest digest;
  Word offset;
};

}  // namespace hiptape
