#include "replay/format/print.hpp"

#include <bit>
#include <cmath>

#include "device/support/text.hpp"

namespace hiptape {
namespace {

constexpr std::size_t kMaxElements = 32;
constexpr std::size_t kMaxArgumentBytes = 64;

std::string quoted(std::string_view text) { return '"' + printable(text.substr(0, text.find('\0'))) + '"'; }
std::string pointer_text(Word address) { return address == 0 ? "NULL" : formatted("{:#x}", address); }

// Small integers and random bits make floats of extreme size.
std::string integer_or_real(auto integer, auto real) {
  const bool plausible = std::abs(real) > 1e-9F && std::abs(real) < 1e12F;
  return plausible ? formatted("{:#x}/*{}*/", static_cast<std::make_unsigned_t<decltype(integer)>>(integer), real)
                   : std::to_string(integer);
}

}  // namespace

std::string argument_text(Bytes bytes, bool is_pointer) {
  switch (bytes.size()) {
    case 1: return std::to_string(load<std::uint8_t>(bytes.data()));
    case 2: return std::to_string(load<std::uint16_t>(bytes.data()));
    case 4: return integer_or_real(load<std::int32_t>(bytes.data()), load<float>(bytes.data()));
    case 8:
      if (is_pointer) return pointer_text(load<Word>(bytes.data()));
      return integer_or_real(load<std::int64_t>(bytes.data()), load<double>(bytes.data()));
    default: break;
  }
  std::string text = "<";
  for (std::size_t i = 0; i < std::min(bytes.size(), kMaxArgumentBytes); ++i) {
    text += formatted("{}{:02x}", i > 0 && i % 4 == 0 ? " " : "", std::to_integer<int>(bytes[i]));
  }
  return text + (bytes.size() > kMaxArgumentBytes ? formatted(" ... {} bytes>", bytes.size()) : ">");
}

std::string label_of(const Input& input) {
  std::string label(input.param.name);
  if (input.param.count != nullptr && input.field.kind != Kind::opaque) label += formatted("[{}]", input.element);
  return input.field.name.empty() ? label : formatted("{}.{}", label, input.field.name);
}

std::string Printer::name(Word identity) const {
  if (identity == 0) return "NULL";
  const auto found = names_.find(identity);
  return found == names_.end() ? "<unregistered>" : printable(demangle(found->second.name));
}

std::string Printer::value(const Field& field, Word value) const {
  switch (field.kind) {
    case Kind::integer: {
      const std::string_view enumerator = name_of(static_cast<std::int64_t>(value), field.enumerators);
      return enumerator.empty() ? std::to_string(static_cast<std::int64_t>(value)) : std::string(enumerator);
    }
    case Kind::natural:
    case Kind::chars: return std::to_string(value);
    case Kind::bits: return value == 0 ? "0" : formatted("{:#x}", value);
    case Kind::real: return formatted("{}", std::bit_cast<float>(static_cast<std::uint32_t>(value)));
    case Kind::stream:
      if (Handle{value} == Handle::legacy_stream) return "hipStreamLegacy";
      return Handle{value} == Handle::per_thread_stream ? "hipStreamPerThread" : pointer_text(value);
    case Kind::address:
    case Kind::event:
    case Kind::module:
    case Kind::object: return pointer_text(value);
    case Kind::kernel:
    case Kind::function:
    case Kind::symbol: return name(value);
    default: return value == 0 ? "NULL" : "<given>";
  }
}

// field_text(element, field) gives each value.
std::string Printer::elements(const Param& param, std::size_t count, auto field_text) const {
  std::vector<std::string> items;
  for (std::size_t element = 0; element < std::min(count, kMaxElements); ++element) {
    std::vector<std::string> members;
    for (std::size_t i = 0; i < param.fields.size(); ++i) {
      const std::string_view member = param.fields[i].name;
      const bool labelled = member.size() > 1;  // A dim3 reads better without its x, y and z.
      members.push_back(formatted("{}{}{}", labelled ? member : "", labelled ? "=" : "", field_text(element, i)));
    }
    items.push_back(param.fields[0].name.empty() ? members[0] : '{' + join(members, ", ") + '}');
  }
  if (count > kMaxElements) items.emplace_back("...");
  return join(items, ", ");
}

std::string Printer::kernel_arguments(const Record& record) const {
  const auto note = record.notes().find(NoteKind::kernel_arguments, 0);
  const auto kernel = names_.find(kernel_of(record));
  if (!note) return "()";
  if (kernel == names_.end() || kernel->second.arguments.empty()) return argument_text(note->bytes, false);
  std::vector<std::string> items;
  for (const KernelArgument& argument : kernel->second.arguments) {
    if (!fits(argument.offset, argument.size, note->bytes.size())) break;
    items.push_back(argument_text(note->bytes.subspan(argument.offset, argument.size), argument.is_pointer));
  }
  return '(' + join(items, ", ") + ')';
}

std::string Printer::param(const Record& record, std::size_t index, bool with_outputs) const {
  const std::span<const Param> params = record.api().params;
  const Param& param = params[index];
  const Word* words = record.params().data();
  for (const Param& before : params.first(index)) words += before.pass == Pass::copy ? before.fields.size() : 1;
  const Kind kind = param.fields[0].kind;

  if (param.pass == Pass::value && words[0] != 0 && (kind == Kind::kernel_params || kind == Kind::kernel_extra)) {
    return kernel_arguments(record);
  }
  if (param.pass == Pass::value || param.pass == Pass::copy) {
    return elements(param, 1, [&](std::size_t, std::size_t i) { return value(param.fields[i], words[i]); });
  }
  if (words[0] == 0) return "NULL";
  if (const auto text = record.notes().find(NoteKind::text, index)) return quoted(as_text(text->bytes));
  if (const auto output = with_outputs ? record.notes().find(NoteKind::output, index) : std::nullopt) {
    if (param.pass == Pass::text_out || (kind == Kind::chars && param.element_size == 1)) {
      return '[' + quoted(as_text(output->bytes)) + ']';
    }
    const auto field_text = [&](std::size_t element, std::size_t i) {
      const Field& field = param.fields[i];
      const Bytes bytes = output->bytes.subspan(element * param.element_size);
      if (field.kind == Kind::chars) return quoted(as_text(bytes.subspan(field.offset, field.size)));
      const Word word = field.read(bytes.data());
      return field.kind >= Kind::kernel ? pointer_text(word) : value(field, word);  // An output holds no identities.
    };
    return '[' + elements(param, output->bytes.size() / param.element_size, field_text) + ']';
  }
  const auto input = record.notes().find(NoteKind::elements, index);
  if (!input) return "[]";
  const std::size_t width = param.fields.size();
  const auto field_text = [&](std::size_t element, std::size_t i) {
    return value(param.fields[i], input->words()[element * width + i]);
  };
  return '[' + elements(param, input->words().size() / width, field_text) + ']';
}

std::string Printer::function_name(const Record& record) {
  return formatted("{}{}", record.api().name, record.has(Record::kPerThreadStream) ? "_spt" : "");
}

std::string Printer::signature(const Record& record, bool with_outputs) const {
  const Api& api = record.api();
  std::vector<std::string> items;
  for (std::size_t i = 0; i < api.params.size(); ++i) {
    items.push_back(formatted("{}={}", api.params[i].name, param(record, i, with_outputs)));
  }
  return formatted("{}({})", function_name(record), api.is(trait::Unmodelled) ? "..." : join(items, ", "));
}

std::string Printer::result(const Record& record) {
  if (record.has(Record::kUnfinished)) return "<unfinished>";
  switch (record.api().returns) {
    case Returns::status: {
      const std::string_view name = name_of(static_cast<int>(record.error()), kErrorNames);
      return name.empty() ? std::to_string(static_cast<int>(record.error())) : std::string(name);
    }
    case Returns::text: {
      const auto text = record.notes().find(NoteKind::output, Note::kResult);
      return text ? quoted(as_text(text->bytes)) : "NULL";
    }
    case Returns::nothing: return "void";
    default: return std::to_string(static_cast<std::int64_t>(record.result()));
  }
}

std::string Printer::call(const Record& record) const { return signature(record, false); }

std::string Printer::line(const Record& record) const {
  return formatted("{} = {}{}", signature(record, true), result(record),
                   record.has(Record::kUnmodelled) ? " <not modelled>" : "");
}

}  // namespace hiptape
