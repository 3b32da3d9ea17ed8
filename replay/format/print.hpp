// Records as text, in the manner of strace. Whatever came from the program or the trace is made printable.
#pragma once

#include <functional>
#include <string>

#include "replay/format/catalog.hpp"
#include "replay/format/signature.hpp"

namespace hiptape {

struct PrintStyle {
  // A name for a handle or an address, as in stream#2; empty if it has none.
  std::function<std::string(Kind, Word)> label = {};
  bool hides_addresses = false;  // Those that have no label, which differ from run to run.
  bool is_verbose = false;       // Cuts nothing short, and gives the types of kernel arguments.
};

// For one thread at a time.
class Printer {
 public:
  explicit Printer(const Names& names, PrintStyle style = {}) : names_(names), style_(std::move(style)) {}

  // hipMalloc(ptr=[0x300000000000], size=4096) = hipSuccess
  std::string line(const Record& record) const;
  // The same without outputs and result, for a call that has not been answered.
  std::string call(const Record& record) const;

  // The parts of a line.
  static std::string function_name(const Record& record);
  std::string param(const Record& record, std::size_t index, bool with_outputs = true) const;
  static std::string result(const Record& record);
  std::string value(const Field& field, Word value) const;
  std::string name(Word identity) const;        // Of a kernel or variable, demangled.
  std::string short_name(Word identity) const;  // Without its return and parameter types.

 private:
  const Signature& signature_of(const Kernel& kernel) const;
  std::string object(Kind kind, Word value) const;
  std::string label_if_address(Word word) const;
  std::string struct_text(Bytes bytes) const;
  std::string argument(Bytes bytes, bool is_pointer, std::string_view type) const;
  std::vector<std::string> launch_items(const Record& record, bool with_outputs) const;
  std::string signature(const Record& record, bool with_outputs) const;
  std::string elements(const Param& param, std::size_t count, auto field_text) const;
  std::string kernel_arguments(const Record& record) const;

  const Names& names_;
  PrintStyle style_;
  mutable std::unordered_map<Word, Signature> signatures_;
};

// Whether the call launches one kernel, which kernel_of() names.
bool is_launch(const Record& record);

// One kernel argument. Its type is not known, so four bytes that look like a float are shown as one too.
std::string argument_text(Bytes bytes, bool is_pointer);

// "size", "gridDim.x", "cuMask[2]".
std::string label_of(const Input& input);

}  // namespace hiptape
