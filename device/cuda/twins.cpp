#include "device/cuda/twins.hpp"

#include "device/support/format.hpp"
#include "device/support/text.hpp"

namespace hiptape::cuda {
namespace {

// Of CUfunction_attribute.
constexpr int kStaticSharedSize = 1;
constexpr int kMaxDynamicSharedSize = 8;

// nvcc does not mangle a static variable at file scope: _ZL4name is name there.
std::string plain_static_name(std::string_view name) {
  return name.starts_with("_ZL") ? demangle(name) : std::string(name);
}

}  // namespace

const std::vector<ModuleHandle>& Twins::modules(int device) {
  const std::scoped_lock lock(mutex_);
  std::vector<ModuleHandle>& loaded = modules_[device];
  while (loaded.size() < paths_.size()) {
    const std::string& path = paths_[loaded.size()];
    ModuleHandle module = nullptr;
    if (const Result result = driver_.load_module(&module, path.c_str()); result != Result::success) {
      throw Failure("cannot load the twin {}: {}", path, driver_.name_of(result));
    }
    loaded.push_back(module);
  }
  return loaded;
}

FunctionHandle Twins::function(int device, const Kernel& kernel, std::uint64_t shared_limit) {
  for (ModuleHandle module : modules(device)) {
    FunctionHandle function = nullptr;
    if (driver_.get_function(&function, module, kernel.name.c_str()) != Result::success) continue;
    check_layout(function, kernel);
    int static_size = 0;
    driver_.function_attribute(&static_size, kStaticSharedSize, function);
    driver_.set_function_attribute(function, kMaxDynamicSharedSize, static_cast<int>(shared_limit) - static_size);
    return function;
  }
  throw_missing(kernel.name);
}

Address Twins::variable(int device, std::string_view name, std::uint64_t size) {
  for (ModuleHandle module : modules(device)) {
    for (const std::string& spelling : {std::string(name), plain_static_name(name)}) {
      Address address = 0;
      std::size_t twins_size = 0;
      if (driver_.get_variable(&address, &twins_size, module, spelling.c_str()) != Result::success) continue;
      if (twins_size == size) return address;
      throw Failure("{} has {} bytes, and its twin {}", demangle(name), size, twins_size);
    }
  }
  throw_missing(name);
}

void Twins::check_layout(FunctionHandle function, const Kernel& kernel) const {
  for (std::size_t index = 0; index <= kernel.arguments.size(); ++index) {
    std::size_t offset = 0;
    std::size_t size = 0;
    const bool twin_has_it = driver_.parameter_info(function, index, &offset, &size) == Result::success;
    if (twin_has_it != (index < kernel.arguments.size())) {
      throw Failure("{} takes {}, and its twin {}", demangle(kernel.name), counted(kernel.arguments.size(), "argument"),
                    twin_has_it ? "more" : "fewer");
    }
    if (twin_has_it && (size != kernel.arguments[index].size || offset != kernel.arguments[index].offset)) {
      throw Failure("argument {} of {} is {} bytes at offset {}, and its twin's {} at {}", index, demangle(kernel.name),
                    kernel.arguments[index].size, kernel.arguments[index].offset, size, offset);
    }
  }
}

void Twins::throw_missing(std::string_view name) const {
  if (paths_.empty()) throw Failure("{} needs a twin to run on an NVIDIA GPU; give one with --kernels", demangle(name));
  throw Failure("{} has no twin in {}", demangle(name), join(paths_, " or "));
}

}  // namespace hiptape::cuda
