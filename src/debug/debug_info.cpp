#include "src/debug/debug_info.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <sstream>

#include "src/debug/demangle.hpp"
#include "src/debug/module.hpp"
#include "src/debug/type_layout.hpp"

namespace hiptape::debug {
namespace {

std::string file_name(const std::string& path) { return std::filesystem::path(path).filename(); }

bool is_system_header(const std::string& file) {
  constexpr std::array kPrefixes{"/usr/include/", "/usr/local/include/", "/usr/lib/", "/opt/rocm"};
  constexpr std::array kFolders{"/include/hip/", "/include/c++/", "/lib/clang/", "/lib/gcc/"};
  const std::string path = std::filesystem::path(file).lexically_normal();
  return std::ranges::any_of(kPrefixes, [&](const char* prefix) { return path.starts_with(prefix); }) ||
         std::ranges::any_of(kFolders, [&](const char* folder) { return path.find(folder) != std::string::npos; });
}

// These start every thread, and have line information wherever their debug packages are installed.
bool is_language_runtime(const std::string& module) {
  constexpr std::array kPrefixes{"libc.so", "libpthread.so", "libstdc++.so", "ld-linux"};
  const std::string name = file_name(module);
  return std::ranges::any_of(kPrefixes, [&](const char* prefix) { return name.starts_with(prefix); });
}

bool is_user_code(const Frame& frame) {
  return frame.function.find("__device_stub__") == std::string::npos && !is_system_header(frame.file) &&
         !is_language_runtime(frame.module);
}

// Clang gives a kernel's host stub no debug information, so the parameters come from the kernel's device code.
// Kernels of internal linkage can share a name: only what all of them agree on is kept.
std::vector<std::optional<Layout>> device_layouts(std::string_view kernel, std::span<const std::uint32_t> sizes,
                                                  std::span<Module* const> modules, const FindClass& find_class) {
  std::vector<std::optional<Layout>> layouts(sizes.size());
  for (Module* module : modules) {
    for (const std::vector<Dwarf_Die>& types : module->kernel_parameter_types(kernel)) {
      if (types.size() != sizes.size()) continue;
      for (std::size_t i = 0; i < sizes.size(); ++i) {
        const auto layout = layout_of(types[i], find_class);
        if (layout && layout->size() == sizes[i]) layouts[i] = layouts[i] ? agreement(*layouts[i], *layout) : *layout;
      }
    }
  }
  return layouts;
}

ArgumentType argument_from_name(const std::string& type, std::uint32_t size, const FindClass& find_class) {
  if (type.empty()) return {type, Layout(size, ByteUse::unknown)};
  if (const auto use = builtin_use(type, size)) return {type, Layout(size, *use)};
  if (const auto definition = find_class(type)) {
    if (const auto layout = layout_of(*definition, find_class); layout && layout->size() == size)
      return {type, *layout};
  }
  if (size == 1) return {type, {ByteUse::padding}, true};
  return {type, Layout(size, ByteUse::unknown)};
}

}  // namespace

std::string to_string(const Frame& frame) {
  std::ostringstream text;
  if (frame.line > 0) {
    text << frame.file << ':' << frame.line;
  } else {
    text << file_name(frame.module) << "+0x" << std::hex << frame.offset;
  }
  if (!frame.function.empty()) text << " in " << frame.function;
  return text.str();
}

class DebugInfo::ModuleCache {
 public:
  Module& open(const std::string& path) { return by_path_.try_emplace(path, path).first->second; }

 private:
  std::map<std::string, Module> by_path_;
};

DebugInfo::DebugInfo() : modules_(std::make_unique<ModuleCache>()) {}
DebugInfo::DebugInfo(DebugInfo&&) noexcept = default;
DebugInfo& DebugInfo::operator=(DebugInfo&&) noexcept = default;
DebugInfo::~DebugInfo() = default;

std::vector<Frame> DebugInfo::frames(std::span<const CodeAddress> stack) {
  std::vector<Frame> result;
  for (const auto& [module, offset] : stack) {
    // A return address may already belong to the next line or function; the byte before it is in the call.
    for (Frame& frame : modules_->open(module).frames_at(offset - 1)) {
      frame.module = module;
      frame.offset = offset;
      result.push_back(std::move(frame));
    }
  }
  return result;
}

Frame DebugInfo::call_site(std::span<const CodeAddress> stack) {
  return stack.empty() ? Frame{} : call_chain(stack, 1).front();
}

std::vector<Frame> DebugInfo::call_chain(std::span<const CodeAddress> stack, std::size_t limit) {
  if (stack.empty()) return {};
  std::vector<Frame> chain;
  std::optional<Frame> without_line;
  for (const CodeAddress& address : stack) {
    for (const Frame& frame : frames({&address, 1})) {
      if (!is_user_code(frame)) continue;
      if (frame.line > 0) chain.push_back(frame);
      if (chain.size() == limit) return chain;
      if (!without_line) without_line = frame;
    }
  }
  if (chain.empty()) chain.push_back(without_line ? *without_line : frames(stack.first(1)).front());
  return chain;
}

std::vector<ArgumentType> DebugInfo::kernel_arguments(std::string_view mangled_kernel_name,
                                                      std::span<const std::uint32_t> argument_sizes,
                                                      std::span<const std::string> modules) {
  std::vector<Module*> opened;
  for (const std::string& path : modules) opened.push_back(&modules_->open(path));
  const FindClass find_class = [&](std::string_view name) -> std::optional<Dwarf_Die> {
    for (Module* module : opened) {
      if (const auto definition = module->find_class(name)) return definition;
    }
    return std::nullopt;
  };

  std::vector<std::string> names = parameter_types(mangled_kernel_name);
  if (names.size() != argument_sizes.size()) names.assign(argument_sizes.size(), "");
  const auto layouts = device_layouts(mangled_kernel_name, argument_sizes, opened, find_class);
  std::vector<ArgumentType> arguments;
  arguments.reserve(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    arguments.push_back(layouts[i] ? ArgumentType{names[i], *layouts[i]}
                                   : argument_from_name(names[i], argument_sizes[i], find_class));
  }
  return arguments;
}

}  // namespace hiptape::debug
