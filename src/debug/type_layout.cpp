#include "src/debug/type_layout.hpp"

#include <algorithm>
#include <climits>
#include <map>
#include <utility>

#include "src/debug/type_index.hpp"

namespace hiptape::debug {
namespace {

// Both far beyond any kernel argument. They bound the work that damaged DWARF can cause.
constexpr Dwarf_Word kMaxSize = 1 << 16;
constexpr int kMaxTypesVisited = 1 << 16;

constexpr std::size_t kX87Bytes = 10;

// The data members and base classes that take up room in an object.
std::vector<Dwarf_Die> fields_of(Dwarf_Die type) {
  std::vector<Dwarf_Die> fields = children(type);
  std::erase_if(fields, [](Dwarf_Die& die) {
    const int tag = dwarf_tag(&die);
    return (tag != DW_TAG_member && tag != DW_TAG_inheritance) || is_declaration(die);
  });
  return fields;
}

Dwarf_Word first_bit(Dwarf_Die field) {
  if (const auto bit = number_attribute(field, DW_AT_data_bit_offset)) return *bit;
  const Dwarf_Word start = number_attribute(field, DW_AT_data_member_location).value_or(0) * CHAR_BIT;
  // The older form of a bit-field counts down from the top of its storage unit.
  const auto from_top = number_attribute(field, DW_AT_bit_offset);
  if (!from_top) return start;
  return start + number_attribute(field, DW_AT_byte_size).value_or(0) * CHAR_BIT - *from_top -
         number_attribute(field, DW_AT_bit_size).value_or(0);
}

// Fields may overlap in each other's padding, and a field of unknown size may seem to overlap more.
void overlay(Layout& layout, std::size_t offset, const Layout& field) {
  for (std::size_t i = 0; i < field.size() && offset + i < layout.size(); ++i) {
    ByteUse& use = layout[offset + i];
    if (field[i] != ByteUse::padding && (use == ByteUse::padding || use == ByteUse::unknown)) use = field[i];
  }
}

// The room from `offset` to the next field or to the end of the object.
std::size_t room_at(std::size_t offset, std::span<const Dwarf_Die> fields, std::size_t size) {
  std::size_t end = size;
  for (const Dwarf_Die& field : fields) {
    if (const std::size_t start = first_bit(field) / CHAR_BIT; start > offset) end = std::min(end, start);
  }
  return end - offset;
}

std::optional<Dwarf_Word> element_count(Dwarf_Die dimension) {
  if (const auto count = number_attribute(dimension, DW_AT_count)) return count;
  if (const auto last = number_attribute(dimension, DW_AT_upper_bound)) return *last + 1;
  return std::nullopt;
}

class LayoutReader {
 public:
  explicit LayoutReader(const FindClass& find_class) : find_class_(find_class) {}

  std::optional<Layout> read(Dwarf_Die type, int depth) {
    if (depth > kMaxDieDepth || ++types_visited_ > kMaxTypesVisited || dwarf_peel_type(&type, &type) != 0) {
      return std::nullopt;
    }
    const int tag = dwarf_tag(&type);
    if (is_class_tag(tag) && is_declaration(type)) {
      const auto definition = find_class_(qualified_name(type));
      return definition ? read(*definition, depth + 1) : std::nullopt;
    }
    if (tag == DW_TAG_array_type) return read_array(type, depth);
    if (tag == DW_TAG_pointer_type || tag == DW_TAG_reference_type || tag == DW_TAG_rvalue_reference_type) {
      return Layout(sizeof(void*), ByteUse::pointer);
    }
    const auto size = number_attribute(type, DW_AT_byte_size);
    if (!size || *size > kMaxSize) return std::nullopt;
    if (tag == DW_TAG_union_type) return read_union(type, *size, depth);
    if (is_class_tag(tag)) return read_class(fields_of(type), *size, depth);
    if (tag != DW_TAG_base_type && tag != DW_TAG_enumeration_type) return std::nullopt;
    Layout layout(text_attribute(type, DW_AT_name) == "long double" ? kX87Bytes : *size, ByteUse::data);
    layout.resize(*size, ByteUse::padding);
    return layout;
  }

 private:
  std::optional<Layout> read_type_of(Dwarf_Die die, int depth) {
    const auto type = type_of(die);
    return type ? read(*type, depth + 1) : std::nullopt;
  }

  std::optional<Layout> read_array(Dwarf_Die array, int depth) {
    std::optional<Layout> layout = read_type_of(array, depth);
    if (!layout) return std::nullopt;
    for (const Dwarf_Die& dimension : children(array)) {
      const auto count = element_count(dimension);
      if (!count || *count > kMaxSize || *count * layout->size() > kMaxSize) return std::nullopt;
      const Layout element = std::exchange(*layout, {});
      for (Dwarf_Word i = 0; i < *count; ++i) layout->insert(layout->end(), element.begin(), element.end());
    }
    // A vector of three elements has the size of four.
    layout->resize(std::min(number_attribute(array, DW_AT_byte_size).value_or(layout->size()), kMaxSize),
                   ByteUse::padding);
    return layout;
  }

  Layout read_union(Dwarf_Die type, std::size_t size, int depth) {
    std::optional<Layout> layout;
    for (const Dwarf_Die& member : fields_of(type)) {
      const Layout alternative = read_class({&member, 1}, size, depth);
      layout = layout ? agreement(*layout, alternative) : alternative;
    }
    return layout.value_or(Layout(size, ByteUse::padding));
  }

  Layout read_class(std::span<const Dwarf_Die> fields, std::size_t size, int depth) {
    Layout layout(size, ByteUse::padding);
    std::map<std::size_t, int> bits_used;  // by bit-fields, in each byte
    for (const Dwarf_Die& field : fields) {
      const Dwarf_Word begin = first_bit(field);
      const std::size_t offset = begin / CHAR_BIT;
      if (offset >= size) continue;
      if (number_attribute(field, DW_AT_virtuality).value_or(0) != 0) {
        overlay(layout, 0, Layout(size, ByteUse::unknown));  // a virtual base has no fixed place
      } else if (const auto width = number_attribute(field, DW_AT_bit_size)) {
        for (Dwarf_Word bit = begin; bit < begin + *width && bit < size * CHAR_BIT; ++bit) ++bits_used[bit / CHAR_BIT];
      } else if (const auto inner = read_type_of(field, depth)) {
        overlay(layout, offset, *inner);
      } else {
        overlay(layout, offset, Layout(room_at(offset, fields, size), ByteUse::unknown));
      }
    }
    // A byte that is part data and part padding is neither.
    for (const auto& [offset, bits] : bits_used) layout[offset] = bits == CHAR_BIT ? ByteUse::data : ByteUse::unknown;
    return layout;
  }

  const FindClass& find_class_;
  int types_visited_ = 0;
};

}  // namespace

std::optional<Layout> layout_of(Dwarf_Die type, const FindClass& find_class) {
  return LayoutReader(find_class).read(type, 0);
}

Layout agreement(Layout a, const Layout& b) {
  std::ranges::transform(a, b, a.begin(), [](ByteUse x, ByteUse y) { return x == y ? x : ByteUse::unknown; });
  return a;
}

}  // namespace hiptape::debug
