#include "replay/format/print.hpp"

#include <bit>
#include <cmath>

#include "device/support/text.hpp"
#include "replay/capture/fingerprint.hpp"

namespace hiptape {
namespace {

constexpr std::size_t kMaxElements = 32;
constexpr std::size_t kMaxArgumentBytes = 64;
constexpr Word kLargestSmallNumber = 1 << 28;  // Floats of ordinary size lie above.

std::string quoted(std::string_view text) { return '"' + printable(text.substr(0, text.find('\0'))) + '"'; }
std::string pointer_text(Word address) { return address == 0 ? "NULL" : formatted("{:#x}", address); }

// Small integers and random bits make floats of extreme size.
std::string integer_or_real(auto integer, auto real) {
  const bool plausible = std::abs(real) > 1e-9F && std::abs(real) < 1e12F;
  return plausible ? formatted("{:#x}/*{}*/", static_cast<std::make_unsigned_t<decltype(integer)>>(integer), real)
                   : std::to_string(integer);
}

bool is_scalar_size(std::size_t size) { return std::has_single_bit(size) && size <= sizeof(Word); }

std::string hex_text(Bytes bytes) {
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    text += formatted("{}{:02x}", i > 0 && i % 4 == 0 ? " " : "", std::to_integer<int>(bytes[i]));
  }
  return text;
}

std::string flags_text(Word flags, std::span<const Enumerator> names) {
  if (const std::string_view name = name_of(static_cast<std::int64_t>(flags), names); !name.empty()) {
    return std::string(name);
  }
  std::vector<std::string> parts;
  for (const Enumerator& flag : names) {
    if ((flags & static_cast<Word>(flag.value)) == 0) continue;
    parts.emplace_back(flag.name);
    flags &= ~static_cast<Word>(flag.value);
  }
  if (flags != 0) parts.push_back(formatted("{:#x}", flags));
  return parts.empty() ? "0" : join(parts, "|");
}

template <class Real>
std::string real_text(Bytes bytes) {
  const std::string text = formatted("{}", load<Real>(bytes.data()));
  return text.find_first_not_of("-0123456789") == std::string::npos ? text + ".0" : text;
}

// Empty unless `type` is an arithmetic type of this size.
std::string number_text(Bytes bytes, std::string_view type) {
  const auto is = [&](std::string_view name, std::size_t size) { return type == name && bytes.size() == size; };
  if (is("float", 4)) return real_text<float>(bytes);
  if (is("double", 8)) return real_text<double>(bytes);
  if (is("short", 2)) return std::to_string(load<std::int16_t>(bytes.data()));
  if (is("int", 4)) return std::to_string(load<std::int32_t>(bytes.data()));
  if (is("unsigned int", 4)) return std::to_string(load<std::uint32_t>(bytes.data()));
  if (is("long", 8) || is("long long", 8)) return std::to_string(load<std::int64_t>(bytes.data()));
  if (is("unsigned long", 8) || is("unsigned long long", 8)) return std::to_string(load<Word>(bytes.data()));
  return {};
}

// Whether `params` starts with the likes of gridDimX, gridDimY and gridDimZ.
bool starts_with_triple(std::span<const Param> params) {
  return params.size() >= 3 && params[0].name.ends_with('X') && params[2].name.ends_with('Z');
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
  const std::string text = hex_text(bytes.first(std::min(bytes.size(), kMaxArgumentBytes)));
  return '<' + text + (bytes.size() > kMaxArgumentBytes ? formatted(" ... {} bytes>", bytes.size()) : ">");
}

bool is_launch(const Record& record) { return record.api().family == Family::launch && kernel_of(record) != 0; }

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

const Signature& Printer::signature_of(const Kernel& kernel) const {
  const auto [entry, is_new] = signatures_.try_emplace(kernel.identity);
  if (is_new) entry->second = Signature::parse(printable(demangle(kernel.name)));
  return entry->second;
}

std::string Printer::short_name(Word identity) const {
  const auto found = names_.find(identity);
  return found == names_.end() ? name(identity) : signature_of(found->second).name;
}

std::string Printer::object(Kind kind, Word value) const {
  std::string label = value != 0 && style_.label ? style_.label(kind, value) : "";
  if (!label.empty()) return label;
  if (value == 0 || !style_.hides_addresses) return pointer_text(value);
  return kind == Kind::address ? "<address>" : "<unknown>";
}

std::string Printer::value(const Field& field, Word value) const {
  switch (field.kind) {
    case Kind::integer: {
      const std::string_view enumerator = name_of(static_cast<std::int64_t>(value), field.enumerators);
      return enumerator.empty() ? std::to_string(static_cast<std::int64_t>(value)) : std::string(enumerator);
    }
    case Kind::natural:
    case Kind::chars: return std::to_string(value);
    case Kind::bits: return flags_text(value, field.enumerators);
    case Kind::real: return formatted("{}", std::bit_cast<float>(static_cast<std::uint32_t>(value)));
    case Kind::stream:
      if (Handle{value} == Handle::legacy_stream) return "hipStreamLegacy";
      return Handle{value} == Handle::per_thread_stream ? "hipStreamPerThread" : object(field.kind, value);
    case Kind::address:
    case Kind::event:
    case Kind::module:
    case Kind::object: return object(field.kind, value);
    case Kind::kernel:
    case Kind::function:
    case Kind::symbol: return name(value);
    default: return value == 0 ? "NULL" : "<given>";
  }
}

// field_text(element, field) gives each value.
std::string Printer::elements(const Param& param, std::size_t count, auto field_text) const {
  std::vector<std::string> items;
  const std::size_t shown = style_.is_verbose ? count : std::min(count, kMaxElements);
  for (std::size_t element = 0; element < shown; ++element) {
    std::vector<std::string> members;
    for (std::size_t i = 0; i < param.fields.size(); ++i) {
      const std::string_view member = param.fields[i].name;
      const bool labelled = member.size() > 1;  // A dim3 reads better without its x, y and z.
      members.push_back(formatted("{}{}{}", labelled ? member : "", labelled ? "=" : "", field_text(element, i)));
    }
    items.push_back(param.fields[0].name.empty() ? members[0] : '{' + join(members, ", ") + '}');
  }
  if (count > shown) items.emplace_back("...");
  return join(items, ", ");
}

// Of a word that may or may not be an address.
std::string Printer::label_if_address(Word word) const {
  if (word < kPageSize) return {};
  if (style_.hides_addresses && looks_like_address(word)) return object(Kind::address, word);
  return style_.label ? style_.label(Kind::address, word) : "";
}

// Its members are not known, so it is shown by words: each as an address, a small number, or bytes.
std::string Printer::struct_text(Bytes bytes) const {
  const std::size_t shown = style_.is_verbose ? bytes.size() : std::min(bytes.size(), kMaxArgumentBytes);
  std::vector<std::string> items;
  for (std::size_t at = 0; at < shown; at += sizeof(Word)) {
    const Bytes part = bytes.subspan(at, std::min(sizeof(Word), shown - at));
    Word word = 0;
    std::memcpy(&word, part.data(), part.size());
    std::string text = label_if_address(word);
    if (text.empty() && word < kLargestSmallNumber) text = std::to_string(word);
    if (text.empty() && looks_like_address(word)) text = pointer_text(word);
    items.push_back(text.empty() ? '<' + hex_text(part) + '>' : text);
  }
  if (shown < bytes.size()) items.push_back(formatted("... {} bytes", bytes.size()));
  return '{' + join(items, ", ") + '}';
}

std::string Printer::argument(Bytes bytes, bool is_pointer, std::string_view type) const {
  if (std::string number = number_text(bytes, type); !number.empty()) return number;
  if (!is_scalar_size(bytes.size())) return struct_text(bytes);
  if (bytes.size() != sizeof(Word)) return argument_text(bytes, false);
  if (is_pointer) return object(Kind::address, load<Word>(bytes.data()));
  const std::string label = label_if_address(load<Word>(bytes.data()));
  return label.empty() ? argument_text(bytes, false) : label;
}

std::string Printer::kernel_arguments(const Record& record) const {
  const auto note = record.notes().find(NoteKind::kernel_arguments, 0);
  const auto found = names_.find(kernel_of(record));
  if (!note || note->bytes.empty()) return "()";
  if (found == names_.end() || found->second.arguments.empty()) return '(' + struct_text(note->bytes) + ')';
  const Kernel& kernel = found->second;
  const std::vector<std::string>& types = signature_of(kernel).parameters;
  std::vector<std::string> items;
  for (const KernelArgument& place : kernel.arguments) {
    if (!fits(place.offset, place.size, note->bytes.size())) break;
    const std::string_view type = types.size() == kernel.arguments.size() ? std::string_view(types[items.size()]) : "";
    const std::string text = argument(note->bytes.subspan(place.offset, place.size), place.is_pointer, type);
    items.push_back(style_.is_verbose && !type.empty() ? formatted("({}){}", type, text) : text);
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
      // An output holds no identities.
      return field.kind >= Kind::kernel ? object(field.kind, word) : value(field, word);
    };
    return '[' + elements(param, output->bytes.size() / param.element_size, field_text) + ']';
  }
  const auto input = record.notes().find(NoteKind::elements, index);
  if (!input) return "[]";
  const std::size_t width = param.fields.size();
  const auto field_text = [&](std::size_t element, std::size_t i) {
    const Word word = input->words()[element * width + i];
    const bool has_arguments =
        param.fields[i].kind == Kind::kernel_params || param.fields[i].kind == Kind::kernel_extra;
    return has_arguments && word != 0 ? kernel_arguments(record) : value(param.fields[i], word);
  };
  return '[' + elements(param, input->words().size() / width, field_text) + ']';
}

std::string Printer::function_name(const Record& record) {
  return formatted("{}{}", record.api().name, record.has(Record::kPerThreadStream) ? "_spt" : "");
}

// The kernel comes first, with its arguments. What has its default value is left out.
std::vector<std::string> Printer::launch_items(const Record& record, bool with_outputs) const {
  const std::span<const Param> params = record.api().params;
  std::vector<std::string> items{short_name(kernel_of(record)) + kernel_arguments(record)};
  for (std::size_t i = 0; i < params.size(); ++i) {
    const std::string_view label = params[i].name;
    if (starts_with_triple(params.subspan(i))) {
      items.push_back(formatted("{}={{{}, {}, {}}}", label.substr(0, label.size() - 1), param(record, i),
                                param(record, i + 1), param(record, i + 2)));
      i += 2;
    } else if (params[i].pass != Pass::value || params[i].fields[0].kind < Kind::kernel) {
      const std::string text = param(record, i, with_outputs);
      if (text != "0" && text != "NULL") items.push_back(formatted("{}={}", label, text));
    }
  }
  return items;
}

std::string Printer::signature(const Record& record, bool with_outputs) const {
  const Api& api = record.api();
  std::vector<std::string> items;
  if (api.is(trait::Unmodelled)) {
    items = {"..."};
  } else if (is_launch(record)) {
    items = launch_items(record, with_outputs);
  } else {
    for (std::size_t i = 0; i < api.params.size(); ++i) {
      items.push_back(formatted("{}={}", api.params[i].name, param(record, i, with_outputs)));
    }
  }
  return formatted("{}({})", function_name(record), join(items, ", "));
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
