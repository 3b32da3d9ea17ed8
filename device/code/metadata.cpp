#include "device/code/metadata.hpp"

#define MSGPACK_NO_BOOST
#include <msgpack/unpack.hpp>

#include "device/support/format.hpp"

namespace hiptape {
namespace {

constexpr std::size_t kMaxDepth = 16;

std::span<const msgpack::object_kv> entries(const msgpack::object& map) {
  if (map.type != msgpack::type::MAP) throw msgpack::type_error();
  return {map.via.map.ptr, map.via.map.size};
}

std::span<const msgpack::object> elements(const msgpack::object& array) {
  if (array.type == msgpack::type::NIL) return {};
  if (array.type != msgpack::type::ARRAY) throw msgpack::type_error();
  return {array.via.array.ptr, array.via.array.size};
}

std::string_view text(const msgpack::object& string) {
  if (string.type != msgpack::type::STR) throw msgpack::type_error();
  return {string.via.str.ptr, string.via.str.size};
}

std::uint32_t number(const msgpack::object& value) {
  if (value.type == msgpack::type::BOOLEAN) return value.via.boolean ? 1 : 0;
  if (value.type != msgpack::type::POSITIVE_INTEGER || value.via.u64 > UINT32_MAX) throw msgpack::type_error();
  return static_cast<std::uint32_t>(value.via.u64);
}

void add_argument(Kernel& kernel, const msgpack::object& description) {
  KernelArgument argument{};
  for (const auto& [key, value] : entries(description)) {
    const std::string_view name = text(key);
    if (name == ".offset") argument.offset = number(value);
    if (name == ".size") argument.size = number(value);
    if (name != ".value_kind") continue;
    if (text(value).starts_with("hidden_")) return;
    argument.is_pointer = text(value) == "global_buffer";
  }
  if (!fits(argument.offset, argument.size, Kernel::kMaxArgumentBytes)) {
    throw Failure("a kernel's arguments pass the limit of {} bytes", Kernel::kMaxArgumentBytes);
  }
  kernel.arguments.push_back(argument);
  kernel.argument_bytes = std::max(kernel.argument_bytes, argument.offset + argument.size);
}

Kernel read_kernel(const msgpack::object& description) {
  Kernel kernel;
  for (const auto& [key, value] : entries(description)) {
    const std::string_view name = text(key);
    if (name == ".name") kernel.name = text(value);
    if (name == ".max_flat_workgroup_size") kernel.max_block_size = number(value);
    if (name == ".group_segment_fixed_size") kernel.static_lds = number(value);
    if (name == ".private_segment_fixed_size") kernel.private_bytes = number(value);
    if (name == ".vgpr_count") kernel.vgprs = number(value);
    if (name == ".sgpr_count") kernel.sgprs = number(value);
    if (name == ".wavefront_size") kernel.wave_size = number(value) == 32 ? 32 : 64;
    if (name == ".uniform_work_group_size") kernel.needs_uniform_blocks = number(value) != 0;
    if (name == ".workgroup_processor_mode") kernel.wgp_mode = number(value) != 0;
    if (name != ".args") continue;
    for (const msgpack::object& argument : elements(value)) add_argument(kernel, argument);
  }
  kernel.identity = identity_of(kernel.name);
  return kernel;
}

}  // namespace

Metadata read_metadata(Bytes note) try {
  // No container can have more elements than the note has bytes.
  const std::size_t most = note.size();
  const auto refer_to_note = [](msgpack::type::object_type, std::size_t, void*) { return true; };
  const msgpack::object_handle root =
      msgpack::unpack(reinterpret_cast<const char*>(note.data()), note.size(), refer_to_note, nullptr,
                      msgpack::unpack_limit(most, most, most, most, most, kMaxDepth));
  Metadata metadata;
  for (const auto& [key, value] : entries(root.get())) {
    if (text(key) == "amdhsa.target") metadata.target = text(value).substr(text(value).find("-gfx") + 1);
    if (text(key) != "amdhsa.kernels") continue;
    for (const msgpack::object& kernel : elements(value)) metadata.kernels.push_back(read_kernel(kernel));
  }
  return metadata;
} catch (const msgpack::depth_size_overflow&) {
  throw Failure("its metadata passes the limit of {} levels of nesting", kMaxDepth);
} catch (const msgpack::unpack_error& error) {
  throw Failure("its metadata is malformed ({})", error.what());
} catch (const msgpack::type_error&) {
  throw Failure("its metadata has a value of the wrong type");
}

}  // namespace hiptape
