// Records as text, in the manner of strace. Whatever came from the program or the trace is made printable.
#pragma once

#include <string>

#include "replay/format/catalog.hpp"

namespace hiptape {

class Printer {
 public:
  explicit Printer(const Names& names) : names_(names) {}

  // hipMalloc(ptr=[0x300000000000], size=4096) = hipSuccess
  std::string line(const Record& record) const;
  // The same without outputs and result, for a call that has not been answered.
  std::string call(const Record& record) const;

  // The parts of a line.
  static std::string function_name(const Record& record);
  std::string param(const Record& record, std::size_t index, bool with_outputs = true) const;
  static std::string result(const Record& record);
  std::string value(const Field& field, Word value) const;
  std::string name(Word identity) const;  // Of a kernel or variable, demangled.

 private:
  std::string signature(const Record& record, bool with_outputs) const;
  std::string elements(const Param& param, std::size_t count, auto field_text) const;
  std::string kernel_arguments(const Record& record) const;

  const Names& names_;
};

// One kernel argument. Its type is not known, so four bytes that look like a float are shown as one too.
std::string argument_text(Bytes bytes, bool is_pointer);

// "size", "gridDim.x", "cuMask[2]".
std::string label_of(const Input& input);

}  // namespace hiptape
