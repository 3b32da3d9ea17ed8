// From a live call to the words of a record. The recorder stores them; the player compares them with the stored ones.
#pragma once

#include "device/runtime/runtime.hpp"
#include "replay/format/record.hpp"

namespace hiptape {

// Hears of each kernel and variable that a record refers to by identity.
class NameListener {
 public:
  virtual void named(const Kernel& kernel) = 0;

 protected:
  ~NameListener() = default;
};

// Replaces `words` with a record of the call's inputs. Its result and times are zero.
void encode_inputs(const Call& call, Runtime& runtime, NameListener& names, Words& words);

// Notes what a call writes through its output pointers.
class OutputWatch {
 public:
  // Before the call. Small outputs get a marker, since a call that fails may or may not write them.
  explicit OutputWatch(const Call& call) : call_(call) {
    if (call.api.has_outputs) mark();
  }

  // After it. Puts back what the call left alone.
  void add_notes(Words& words) const;

 private:
  void mark();

  const Call& call_;
  Word originals_[Call::kBlindArguments];
};

}  // namespace hiptape
