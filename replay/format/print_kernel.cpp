// The Printer on kernels: their names, and their arguments by what those names tell of their types.
#include <bit>
#include <cmath>

#include "device/support/text.hpp"
#include "replay/capture/fingerprint.hpp"
#include "replay/format/print.hpp"
#include "replay/format/signature.hpp"

namespace hiptape {
namespace {

constexpr std::size_t kMaxArgumentBytes = 64;
constexpr Word kLargestSmallNumber = 1 << 28;  // Floats of ordinary size lie above.

// As fmt would, which takes several times as long.
void write_real(TextBuffer& out, std::floating_point auto real) {
  const bool is_plain = real == 0 || (std::abs(real) > 1e-3F && std::abs(real) < 1e7F);
  is_plain ? out.convert(real, std::chars_format::fixed) : out << formatted("{}", real);
}

template <class Number>
void write_number(TextBuffer& out, const std::byte* bytes) {
  if constexpr (std::floating_point<Number>) {
    const std::size_t start = out.size();
    write_real(out, load<Number>(bytes));
    if (std::ranges::all_of(out.view(start), [](char c) { return c == '-' || (c >= '0' && c <= '9'); })) out << ".0";
  } else {
    out << load<Number>(bytes);
  }
}

struct NumberType {
  std::string_view name;
  std::size_t size;
  void (*write)(TextBuffer&, const std::byte*);
};

template <class Number>
constexpr NumberType number_type(std::string_view name) {
  return {name, sizeof(Number), write_number<Number>};
}

constexpr NumberType kNumberTypes[] = {
    number_type<float>("float"),
    number_type<double>("double"),
    number_type<std::int16_t>("short"),
    number_type<std::int32_t>("int"),
    number_type<std::uint32_t>("unsigned int"),
    number_type<std::int64_t>("long"),
    number_type<std::int64_t>("long long"),
    number_type<std::uint64_t>("unsigned long"),
    number_type<std::uint64_t>("unsigned long long"),
};

// Small integers and random bits make floats of extreme size.
template <class Integer, class Real>
void write_integer_or_real(TextBuffer& out, Bytes bytes) {
  const auto real = load<Real>(bytes.data());
  if (std::abs(real) > 1e-9F && std::abs(real) < 1e12F) {
    write_pointer(out, load<std::make_unsigned_t<Integer>>(bytes.data()));
    write_real(out << "/*", real);
    out << "*/";
  } else {
    out << load<Integer>(bytes.data());
  }
}

void write_hex(TextBuffer& out, Bytes bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (i > 0 && i % 4 == 0) out << ' ';
    const auto byte = std::to_integer<std::size_t>(bytes[i]);
    out << kDigits[byte / 16] << kDigits[byte % 16];
  }
}

void write_untyped(TextBuffer& out, Bytes bytes, bool is_pointer) {
  switch (bytes.size()) {
    case 1: return write_number<std::uint8_t>(out, bytes.data());
    case 2: return write_number<std::uint16_t>(out, bytes.data());
    case 4: return write_integer_or_real<std::int32_t, float>(out, bytes);
    case 8:
      if (is_pointer) return write_pointer(out, load<Word>(bytes.data()));
      return write_integer_or_real<std::int64_t, double>(out, bytes);
    default: break;
  }
  write_hex(out << '<', bytes.first(std::min(bytes.size(), kMaxArgumentBytes)));
  if (bytes.size() > kMaxArgumentBytes) out << " ... " << bytes.size() << " bytes";
  out << '>';
}

}  // namespace

std::string argument_text(Bytes bytes, bool is_pointer) {
  return text_from([&](TextBuffer& out) { write_untyped(out, bytes, is_pointer); });
}

const Printer::Known& Printer::known(Word identity) const {
  static const Known null{"NULL", "NULL"};
  static const Known unregistered{"<unregistered>", "<unregistered>"};
  if (const auto found = known_.find(identity); found != known_.end()) return found->second;
  if (identity == 0) return null;
  const auto found = names_.find(identity);
  if (found == names_.end()) return unregistered;

  const Kernel& kernel = found->second;
  Known& entry = known_[identity];
  entry.name = printable(demangle(kernel.name));
  Signature signature = Signature::parse(entry.name);
  entry.short_name = std::move(signature.name);
  const bool has_types = signature.parameters.size() == kernel.arguments.size();
  for (const KernelArgument& place : kernel.arguments) {
    std::string type = has_types ? std::move(signature.parameters[entry.arguments.size()]) : "";
    const NumberType* number = std::ranges::find(kNumberTypes, type, &NumberType::name);
    const bool is_number = number != std::end(kNumberTypes) && number->size == place.size;
    entry.arguments.push_back({place, std::move(type), is_number ? number->write : nullptr});
  }
  return entry;
}

// For a word that may or may not be an address.
bool Printer::write_label_if_address(TextBuffer& out, Word word) const {
  if (word < kPageSize) return false;
  if (!style_.hides_addresses || !looks_like_address(word))
    return style_.label && style_.label(out, Kind::address, word);
  write_object(out, Kind::address, word);
  return true;
}

// Its members are not known, so it is shown by words: each as an address, a small number, or bytes.
void Printer::write_struct(TextBuffer& out, Bytes bytes) const {
  const std::size_t shown = style_.is_verbose ? bytes.size() : std::min(bytes.size(), kMaxArgumentBytes);
  out << '{';
  Separator comma;
  for (std::size_t at = 0; at < shown; at += sizeof(Word)) {
    const Bytes part = bytes.subspan(at, std::min(sizeof(Word), shown - at));
    Word word = 0;
    std::memcpy(&word, part.data(), part.size());
    if (write_label_if_address(out << comma, word)) continue;
    if (word < kLargestSmallNumber) {
      out << word;
    } else if (looks_like_address(word)) {
      write_pointer(out, word);
    } else {
      write_hex(out << '<', part);
      out << '>';
    }
  }
  if (shown < bytes.size()) out << ", ... " << bytes.size() << " bytes";
  out << '}';
}

void Printer::write_argument(TextBuffer& out, const Argument& argument, Bytes bytes) const {
  if (argument.write_number != nullptr) return argument.write_number(out, bytes.data());
  if (bytes.size() == sizeof(Word)) {
    if (argument.place.is_pointer) return write_object(out, Kind::address, load<Word>(bytes.data()));
    if (write_label_if_address(out, load<Word>(bytes.data()))) return;
  }
  const bool is_scalar = std::has_single_bit(bytes.size()) && bytes.size() <= sizeof(Word);
  is_scalar ? write_untyped(out, bytes, false) : write_struct(out, bytes);
}

void Printer::write_arguments(TextBuffer& out, const Record& record, const Known& kernel) const {
  const auto note = record.notes().find(NoteKind::kernel_arguments, 0);
  out << '(';
  if (note && !note->bytes.empty()) {
    if (kernel.arguments.empty()) write_struct(out, note->bytes);
    Separator comma;
    for (const Argument& argument : kernel.arguments) {
      if (!fits(argument.place.offset, argument.place.size, note->bytes.size())) break;
      out << comma;
      if (style_.is_verbose && !argument.type.empty()) out << '(' << argument.type << ')';
      write_argument(out, argument, note->bytes.subspan(argument.place.offset, argument.place.size));
    }
  }
  out << ')';
}

}  // namespace hiptape
