// Records as text, in the manner of strace. Whatever came from the program or the trace is made printable.
#pragma once

#include <functional>
#include <string>

#include "replay/format/catalog.hpp"
#include "replay/format/text_buffer.hpp"

namespace hiptape {

struct PrintStyle {
  // Writes a name for a handle or an address, as in stream#2; false if it has none.
  std::function<bool(TextBuffer&, Kind, Word)> label = {};
  bool hides_addresses = false;  // Those that have no label, which differ from run to run.
  bool is_verbose = false;       // Cuts nothing short, and gives the types of kernel arguments.
};

// Steps through a record's parameters.
class ParamCursor {
 public:
  explicit ParamCursor(const Record& record) : params_(record.api().params), words_(record.params().data()) {}

  bool done() const { return index_ == params_.size(); }
  void advance() {
    words_ += width();
    ++index_;
  }

  std::size_t index() const { return index_; }
  const Param& param() const { return params_[index_]; }
  std::span<const Param> rest() const { return params_.subspan(index_); }
  WordSpan words() const { return {words_, width()}; }

 private:
  std::size_t width() const { return param().pass == Pass::copy ? param().fields.size() : 1; }

  std::span<const Param> params_;
  const Word* words_;
  std::size_t index_ = 0;
};

// For one thread at a time.
class Printer {
 public:
  explicit Printer(const Names& names, PrintStyle style = {}) : names_(names), style_(std::move(style)) {}

  // hipMalloc(ptr=[0x300000000000], size=4096) = hipSuccess
  void write_line(TextBuffer& out, const Record& record) const;
  // The same without the result. A call that has not been answered has no outputs either.
  void write_call(TextBuffer& out, const Record& record, bool with_outputs) const;

  // The parts of a line.
  static void write_function(TextBuffer& out, const Record& record);
  void write_param(TextBuffer& out, const Record& record, const ParamCursor& at, bool with_outputs = true) const;
  static void write_result(TextBuffer& out, const Record& record);

  // The same as strings.
  std::string line(const Record& record) const;
  std::string call(const Record& record) const;
  static std::string function_name(const Record& record);
  std::string param(const Record& record, std::size_t index) const;
  static std::string result(const Record& record);
  std::string value(const Field& field, Word value) const;

  const std::string& name(Word identity) const { return known(identity).name; }  // Of a kernel or variable, demangled.
  // Without its return and parameter types.
  const std::string& short_name(Word identity) const { return known(identity).short_name; }

 private:
  struct Argument {
    KernelArgument place;
    std::string type;                                     // Empty if the kernel's name does not tell.
    void (*write_number)(TextBuffer&, const std::byte*);  // Null unless that is an arithmetic type.
  };

  struct Known {
    std::string name, short_name;
    std::vector<Argument> arguments = {};
  };

  // print.cpp: calls and their parameters.
  void write_object(TextBuffer& out, Kind kind, Word value) const;
  void write_value(TextBuffer& out, const Field& field, Word value) const;
  void write_elements(TextBuffer& out, const Param& param, std::size_t count, auto write_field) const;
  void write_output(TextBuffer& out, const Param& param, Bytes output) const;
  void write_launch(TextBuffer& out, const Record& record, bool with_outputs) const;

  // print_kernel.cpp: kernels and their arguments.
  const Known& known(Word identity) const;
  bool write_label_if_address(TextBuffer& out, Word word) const;
  void write_struct(TextBuffer& out, Bytes bytes) const;
  void write_argument(TextBuffer& out, const Argument& argument, Bytes bytes) const;
  void write_arguments(TextBuffer& out, const Record& record, const Known& kernel) const;

  const Names& names_;
  PrintStyle style_;
  mutable std::unordered_map<Word, Known> known_;
};

// Whether the call launches one kernel, which kernel_of() names.
bool is_launch(const Record& record);

// In hexadecimal, or as NULL.
void write_pointer(TextBuffer& out, Word address);

// One kernel argument. Its type is not known, so four bytes that look like a float are shown as one too.
std::string argument_text(Bytes bytes, bool is_pointer);

// "size", "gridDim.x", "cuMask[2]".
std::string label_of(const Input& input);

}  // namespace hiptape
