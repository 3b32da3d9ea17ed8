#include "device/runtime/program.hpp"

#include <algorithm>

#include "device/code/bundle.hpp"
#include "device/support/format.hpp"

namespace hiptape {

void Program::register_function(Module& module, Address host_key, std::string_view name) {
  const auto [entry, is_new] = functions_by_key_.try_emplace(host_key);
  if (is_new) entry->second = &module.functions.emplace(name, Function{&module, name, host_key})->second;
}

void Program::register_symbol(Module& module, Address host_key, std::string_view name, std::uint64_t size) {
  const auto [entry, is_new] = symbols_by_key_.try_emplace(host_key);
  if (!is_new) return;
  module.symbol_keys.push_back(host_key);
  entry->second = &module.symbols.emplace(name, Symbol{&module, std::string(name), size, host_key}).first->second;
}

void Program::name_function(Function& function, Handle handle) {
  function.handle = handle;
  functions_by_handle_[handle] = &function;
}

void Program::remove(Module& module) {
  for (const auto& [name, function] : module.functions) {
    functions_by_key_.erase(function.host_key);
    functions_by_handle_.erase(function.handle);
  }
  for (const Address key : module.symbol_keys) symbols_by_key_.erase(key);
  generation_.fetch_add(1, std::memory_order_release);
  modules.remove(module.handle);
}

std::vector<std::vector<Target>> Program::sample_targets() const {
  constexpr std::size_t kFromEachEnd = 3;
  std::vector<std::shared_ptr<Module>> binaries = modules.all();
  std::erase_if(binaries, [](const auto& module) { return module->fat_binary == nullptr; });
  std::ranges::sort(binaries, {}, &Module::handle);
  std::vector<std::vector<Target>> samples;
  for (std::size_t i = 0; i < binaries.size(); ++i) {
    if (i >= kFromEachEnd && i + kFromEachEnd < binaries.size()) continue;
    try {
      samples.push_back(bundle_targets(image_at(binaries[i]->fat_binary)));
    } catch (const Failure&) {
      continue;  // Using one of its kernels will say what is wrong with it.
    }
  }
  return samples;
}

}  // namespace hiptape
