// What the program's processes and the hiptape process say to each other. Both are of one build, so none of this is
// part of the trace format.
#pragma once

#include <tuple>
#include <vector>

#include "replay/format/catalog.hpp"

namespace hiptape {

// The places of the words of a call_ended message. Notes follow.
struct CallEnded {
  enum Place : std::size_t { kResult, kFlags, kTimestamp, kSkippedTime, kWords };
};

// The answer to claim_process: what the player needs besides records.
struct Directory {
  ProcessId process = 0;  // 0 if the trace has no such process.
  SessionInfo session;
  std::optional<Ending> ending;  // None if the trace is cut or damaged.
  std::string damage;
  Profiles devices;
  std::vector<LaneInfo> lanes;
  std::vector<Kernel> kernels;
  std::vector<PieceLocation> pieces;
};

// A return address, in terms that outlast the process.
struct StackFrame {
  std::string module;
  Word offset = 0;
};

struct Divergence {
  std::optional<LaneId> lane;  // None if the recording had no such thread.
  Word index = 0;              // Of the record that was expected; past the lane's end if none was.
  std::vector<std::string> differences = {};
  std::string actual = {};  // The call, printed.
  std::vector<StackFrame> stack = {};
};

// The question of argument_types.
struct KernelQuestion {
  Kernel kernel;
  std::vector<std::string> modules;  // Files that may have debug information on it.
};

// The answer has one for each argument.
struct ArgumentLayout {
  enum Use : char { kData = 'd', kPadding = '-', kPointer = 'p', kUnknown = '?' };
  std::string type;
  std::string bytes;  // A Use for each.
  bool assumed_empty = false;
};

// The members that a message carries of each struct. Any other struct goes as its bytes.
// clang-format off
inline auto members(Directory& x) { return std::tie(x.process, x.session, x.ending, x.damage, x.devices, x.lanes, x.kernels, x.pieces); }
inline auto members(StackFrame& x) { return std::tie(x.module, x.offset); }
inline auto members(Divergence& x) { return std::tie(x.lane, x.index, x.differences, x.actual, x.stack); }
inline auto members(KernelQuestion& x) { return std::tie(x.kernel, x.modules); }
inline auto members(ArgumentLayout& x) { return std::tie(x.type, x.bytes, x.assumed_empty); }
inline auto members(Kernel& x) { return std::tie(x.name, x.identity, x.code_digest, x.arguments); }
inline auto members(SessionInfo& x) { return std::tie(x.backend, x.monotonic_start, x.realtime_start); }
inline auto members(ProcessIdentity& x) { return std::tie(x.parent, x.fork_number, x.program, x.arguments_digest, x.rank, x.hip_version, x.rules, x.reads_clock_early); }
// clang-format on

template <class T>
void write(Words& message, const T& value) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    message.add_padded(bytes_of(value));
  } else if constexpr (std::is_same_v<T, std::string>) {
    message.add_bytes(text_bytes(value));
  } else if constexpr (requires { value.size(); }) {
    message.add(value.size());
    for (const auto& element : value) write(message, element);
  } else {
    std::apply([&](const auto&... member) { (write(message, member), ...); }, members(const_cast<T&>(value)));
  }
}

template <class T>
T read(WordReader& message) {
  T value{};
  if constexpr (std::is_trivially_copyable_v<T>) {
    value = load<T>(message.words(words_for(sizeof value)).data());
  } else if constexpr (std::is_same_v<T, std::string>) {
    value = as_text(message.bytes());
  } else if constexpr (requires { value.size(); }) {
    for (Word left = message.number(); left > 0; --left) value.push_back(read<typename T::value_type>(message));
  } else {
    std::apply([&]<class... Members>(Members&... member) { ((member = read<Members>(message)), ...); }, members(value));
  }
  return value;
}

template <class... Ts>
Words message_of(const Ts&... values) {
  Words message;
  (write(message, values), ...);
  return message;
}

[[noreturn]] inline void throw_overwritten() {
  throw Failure("the program has overwritten the memory that it shares with hiptape");
}

}  // namespace hiptape
