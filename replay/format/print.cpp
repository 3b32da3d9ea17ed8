#include "replay/format/print.hpp"

#include <bit>

#include "device/support/text.hpp"

namespace hiptape {
namespace {

constexpr std::size_t kMaxElements = 32;

void write_quoted(TextBuffer& out, Bytes bytes) {
  const std::string_view text = as_text(bytes);
  out << '"' << printable(text.substr(0, text.find('\0'))) << '"';
}

void write_enumerator(TextBuffer& out, std::int64_t value, std::span<const Enumerator> names) {
  const std::string_view name = name_of(value, names);
  name.empty() ? out << value : out << name;
}

void write_flags(TextBuffer& out, Word flags, std::span<const Enumerator> names) {
  if (flags == 0 || !name_of(static_cast<std::int64_t>(flags), names).empty()) {
    return write_enumerator(out, static_cast<std::int64_t>(flags), names);
  }
  Separator bar{"|"};
  for (const Enumerator& flag : names) {
    if ((flags & static_cast<Word>(flag.value)) == 0) continue;
    out << bar << flag.name;
    flags &= ~static_cast<Word>(flag.value);
  }
  if (flags != 0) write_pointer(out << bar, flags);
}

bool holds_arguments(const Field& field) {
  return field.kind == Kind::kernel_params || field.kind == Kind::kernel_extra;
}

// Whether `params` starts with the likes of gridDimX, gridDimY and gridDimZ.
bool starts_with_triple(std::span<const Param> params) {
  return params.size() >= 3 && params[0].name.ends_with('X') && params[2].name.ends_with('Z');
}

// The kernel and its arguments come first in a launch's line, and what is 0 or NULL is left out.
bool is_listed_in_launch(const ParamCursor& at) {
  const Field& field = at.param().fields[0];
  if (at.param().pass != Pass::value) return at.param().pass == Pass::copy || at.words()[0] != 0;
  return field.kind < Kind::kernel && (at.words()[0] != 0 || !name_of(0, field.enumerators).empty());
}

}  // namespace

void write_pointer(TextBuffer& out, Word address) { address == 0 ? out << "NULL" : (out << "0x").convert(address, 16); }

bool is_launch(const Record& record) { return record.api().family == Family::launch && kernel_of(record) != 0; }

std::string label_of(const Input& input) {
  std::string label(input.param.name);
  if (input.param.count != nullptr && input.field.kind != Kind::opaque) label += formatted("[{}]", input.element);
  return input.field.name.empty() ? label : formatted("{}.{}", label, input.field.name);
}

void Printer::write_object(TextBuffer& out, Kind kind, Word value) const {
  if (value != 0 && style_.label && style_.label(out, kind, value)) return;
  if (value == 0 || !style_.hides_addresses) return write_pointer(out, value);
  out << (kind == Kind::address ? "<address>" : "<unknown>");
}

void Printer::write_value(TextBuffer& out, const Field& field, Word value) const {
  switch (field.kind) {
    case Kind::integer: return write_enumerator(out, static_cast<std::int64_t>(value), field.enumerators);
    case Kind::natural:
    case Kind::chars: out << value; return;
    case Kind::bits: return write_flags(out, value, field.enumerators);
    case Kind::real: out << formatted("{}", std::bit_cast<float>(static_cast<std::uint32_t>(value))); return;
    case Kind::stream:
      if (Handle{value} != Handle::legacy_stream && Handle{value} != Handle::per_thread_stream) break;
      out << (Handle{value} == Handle::legacy_stream ? "hipStreamLegacy" : "hipStreamPerThread");
      return;
    case Kind::address:
    case Kind::event:
    case Kind::module:
    case Kind::object: break;
    case Kind::kernel:
    case Kind::function:
    case Kind::symbol: out << name(value); return;
    default: out << (value == 0 ? "NULL" : "<given>"); return;
  }
  write_object(out, field.kind, value);
}

// write_field(element, index of the field) writes each value.
void Printer::write_elements(TextBuffer& out, const Param& param, std::size_t count, auto write_field) const {
  const std::size_t shown = style_.is_verbose ? count : std::min(count, kMaxElements);
  Separator between_elements;
  for (std::size_t element = 0; element < shown; ++element) {
    out << between_elements;
    if (param.fields[0].name.empty()) {
      write_field(element, 0);
      continue;
    }
    out << '{';
    Separator comma;
    for (std::size_t i = 0; i < param.fields.size(); ++i) {
      out << comma;
      // A dim3 reads better without its x, y and z.
      if (const std::string_view member = param.fields[i].name; member.size() > 1) out << member << '=';
      write_field(element, i);
    }
    out << '}';
  }
  if (count > shown) out << ", ...";
}

void Printer::write_output(TextBuffer& out, const Param& param, Bytes output) const {
  if (param.pass == Pass::text_out || (param.fields[0].kind == Kind::chars && param.element_size == 1)) {
    return write_quoted(out, output);
  }
  write_elements(out, param, output.size() / param.element_size, [&](std::size_t element, std::size_t i) {
    const Field& field = param.fields[i];
    const Bytes bytes = output.subspan(element * param.element_size);
    if (field.kind == Kind::chars) return write_quoted(out, bytes.subspan(field.offset, field.size));
    const Word word = field.read(bytes.data());
    // An output holds no identities.
    field.kind >= Kind::kernel ? write_object(out, field.kind, word) : write_value(out, field, word);
  });
}

void Printer::write_param(TextBuffer& out, const Record& record, const ParamCursor& at, bool with_outputs) const {
  const Param& param = at.param();
  const auto write_inputs = [&](WordSpan words, std::size_t count) {
    write_elements(out, param, count, [&](std::size_t element, std::size_t i) {
      const Word word = words[element * param.fields.size() + i];
      if (word == 0 || !holds_arguments(param.fields[i])) return write_value(out, param.fields[i], word);
      write_arguments(out, record, known(kernel_of(record)));
    });
  };
  if (param.pass == Pass::value && param.fields[0].name.empty() && !holds_arguments(param.fields[0])) {
    return write_value(out, param.fields[0], at.words()[0]);
  }
  if (param.pass == Pass::value || param.pass == Pass::copy) return write_inputs(at.words(), 1);
  if (at.words()[0] == 0) return write_pointer(out, 0);
  if (const auto text = record.notes().find(NoteKind::text, at.index())) return write_quoted(out, text->bytes);
  out << '[';
  if (const auto output = with_outputs ? record.notes().find(NoteKind::output, at.index()) : std::nullopt) {
    write_output(out, param, output->bytes);
  } else if (const auto input = record.notes().find(NoteKind::elements, at.index())) {
    write_inputs(input->words(), input->words().size() / param.fields.size());
  }
  out << ']';
}

void Printer::write_function(TextBuffer& out, const Record& record) {
  out << record.api().name;
  if (record.has(Record::kPerThreadStream)) out << "_spt";
}

void Printer::write_launch(TextBuffer& out, const Record& record, bool with_outputs) const {
  const Known& kernel = known(kernel_of(record));
  write_arguments(out << kernel.short_name, record, kernel);
  for (ParamCursor at(record); !at.done(); at.advance()) {
    const std::string_view label = at.param().name;
    if (starts_with_triple(at.rest())) {
      write_param(out << ", " << label.substr(0, label.size() - 1) << "={", record, at);
      for (int axis = 1; axis < 3; ++axis) {
        at.advance();
        write_param(out << ", ", record, at);
      }
      out << '}';
    } else if (is_listed_in_launch(at)) {
      write_param(out << ", " << label << '=', record, at, with_outputs);
    }
  }
}

void Printer::write_call(TextBuffer& out, const Record& record, bool with_outputs) const {
  write_function(out, record);
  out << '(';
  if (record.api().is(trait::Unmodelled)) {
    out << "...";
  } else if (is_launch(record)) {
    write_launch(out, record, with_outputs);
  } else {
    Separator comma;
    for (ParamCursor at(record); !at.done(); at.advance()) {
      write_param(out << comma << at.param().name << '=', record, at, with_outputs);
    }
  }
  out << ')';
}

void Printer::write_result(TextBuffer& out, const Record& record) {
  const Returns returns = record.api().returns;
  if (record.has(Record::kUnfinished)) {
    out << "<unfinished>";
  } else if (returns == Returns::status) {
    write_enumerator(out, static_cast<int>(record.error()), kErrorNames);
  } else if (returns == Returns::text) {
    const auto text = record.notes().find(NoteKind::output, Note::kResult);
    text ? write_quoted(out, text->bytes) : write_pointer(out, 0);
  } else {
    returns == Returns::nothing ? out << "void" : out << static_cast<std::int64_t>(record.result());
  }
}

void Printer::write_line(TextBuffer& out, const Record& record) const {
  write_call(out, record, true);
  write_result(out << " = ", record);
  if (record.has(Record::kUnmodelled)) out << " <not modelled>";
}

std::string Printer::line(const Record& record) const {
  return text_from([&](TextBuffer& out) { write_line(out, record); });
}

std::string Printer::call(const Record& record) const {
  return text_from([&](TextBuffer& out) { write_call(out, record, false); });
}

std::string Printer::function_name(const Record& record) {
  return text_from([&](TextBuffer& out) { write_function(out, record); });
}

std::string Printer::param(const Record& record, std::size_t index) const {
  ParamCursor at(record);
  while (at.index() < index) at.advance();
  return text_from([&](TextBuffer& out) { write_param(out, record, at); });
}

std::string Printer::result(const Record& record) {
  return text_from([&](TextBuffer& out) { write_result(out, record); });
}

std::string Printer::value(const Field& field, Word value) const {
  return text_from([&](TextBuffer& out) { write_value(out, field, value); });
}

}  // namespace hiptape
