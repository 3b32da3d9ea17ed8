#include "src/debug/module.hpp"

#include "device/code/bundle.hpp"
#include "src/debug/demangle.hpp"
#include "src/debug/separate_debug_file.hpp"

namespace hiptape::debug {
namespace {

std::vector<Dwarf_Die> parameter_types_of(Dwarf_Die function) {
  std::vector<Dwarf_Die> types;
  for (Dwarf_Die child : children(function)) {
    if (dwarf_tag(&child) != DW_TAG_formal_parameter) continue;
    if (const auto type = type_of(child)) types.push_back(*type);
  }
  return types;
}

}  // namespace

Module::Module(const std::string& path)
    : file_(path), debug_file_(file_.dwarf() ? ElfFile() : find_separate_debug_file(file_, path)) {}

Module::HostCode Module::read_host_code() const {
  HostCode code{CodeIndex(host_dwarf()), {}};
  for (const ElfFile* file : {&file_, &debug_file_}) {
    for (const auto& [name, begin, end] : file->functions()) code.symbols.add(begin, end, name);
  }
  return code;
}

Module::DeviceCode Module::read_device_code() const {
  DeviceCode code;
  // A bundle's other code objects hold the same kernels, for other architectures.
  const std::span<char> section = file_.section(".hip_fatbin");
  for (const Bytes image : first_code_objects(std::as_bytes(section))) {
    ElfFile file(section.subspan(address_of(image.data()) - address_of(section.data()), image.size()));
    if (!file.dwarf()) continue;
    for (const FunctionSymbol& symbol : file.functions()) {
      code.functions[symbol.name].insert({code.code_objects.size(), symbol.begin});
    }
    code.code_objects.push_back({std::move(file)});
  }
  return code;
}

std::vector<Frame> Module::frames_at(std::uint64_t address) {
  if (!host_code_) host_code_ = read_host_code();
  std::vector<Frame> frames = host_code_->index.frames_at(address);
  // For some functions DWARF has no name, or only one without its scope and parameters.
  std::string& function = frames.back().function;
  const std::string_view* symbol = host_code_->symbols.find(address);
  if (symbol && (function.find('(') == std::string::npos || function == "operator()")) function = demangle(*symbol);
  return frames;
}

std::optional<Dwarf_Die> Module::find_class(std::string_view qualified_name) {
  if (!host_types_) host_types_.emplace(host_dwarf());
  return host_types_->find(qualified_name);
}

std::vector<std::vector<Dwarf_Die>> Module::kernel_parameter_types(std::string_view mangled_name) {
  if (!device_code_) device_code_ = read_device_code();
  const auto found = device_code_->functions.find(mangled_name);
  if (found == device_code_->functions.end()) return {};
  std::vector<std::vector<Dwarf_Die>> kernels;
  for (const auto& [code_object, address] : found->second) {
    if (const auto kernel = device_code_->code_objects[code_object].index.function_at(address)) {
      kernels.push_back(parameter_types_of(*kernel));
    }
  }
  return kernels;
}

}  // namespace hiptape::debug
