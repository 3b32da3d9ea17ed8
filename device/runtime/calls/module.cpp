// Fat binaries, modules and their variables.
#include <fcntl.h>
#include <unistd.h>

#include "device/code/bundle.hpp"
#include "device/runtime/allocating.hpp"
#include "device/runtime/calls/handlers.hpp"
#include "device/runtime/queueing.hpp"
#include "device/support/file.hpp"
#include "device/support/format.hpp"

namespace hiptape::calls {
namespace {

Error load_module(Caller& caller, Handle* handle, Bytes image) {
  auto module = std::make_shared<Module>();
  try {
    module->code = load_code(image, caller.profile().target());
  } catch (const Failure& failure) {
    say("{} cannot read its image: {}", caller.call.api.name, failure.what());
    return InvalidImage;
  }
  if (!module->code) return caller.runtime.is_before(7) ? NoBinaryForGpu : InvalidImage;
  caller.publish(caller.runtime.program.modules, std::move(module), handle);
  return Success;
}

void unload(Caller& caller, Module& module) {
  release_symbols(caller, module);
  caller.runtime.program.remove(module);
}

Error find_module(Caller& caller, Handle handle, const char* name, Module*& module) {
  if (name == nullptr || *name == '\0') return InvalidValue;
  if (handle == Handle::null) return InvalidHandle;
  module = caller.runtime.program.modules.find(handle);
  return module != nullptr && module->code ? Success : NotFound;
}

Error publish_function(Caller& caller, Function& function, Handle* handle) {
  Program& program = caller.runtime.program;
  const Handle wanted = caller.chosen(handle);
  if (function.handle == Handle::null || (wanted != Handle::null && wanted != function.handle)) {
    program.name_function(function, caller.runtime.new_handle(wanted, program.function(wanted) != nullptr));
  }
  return answer(handle, function.handle);
}

}  // namespace

Word __hipRegisterFatBinary(Caller& caller, const std::byte* data) {
  const auto wrapper = load<FatBinaryWrapper>(data);
  if (wrapper.magic == FatBinaryWrapper::kKpackMagic) caller.unmodelled();
  if (wrapper.magic != FatBinaryWrapper::kMagic || wrapper.version != 1) return 0;
  auto module = std::make_shared<Module>();
  module->fat_binary = wrapper.image;
  Handle handle{caller.call.result};
  caller.publish(caller.runtime.program.modules, std::move(module), &handle);
  return to_word(handle);
}

void __hipUnregisterFatBinary(Caller& caller, Handle handle) {
  // A callback that calls exit would be waiting for itself.
  for (int device = 0; caller.runtime.has_device(device) && !caller.thread.in_callback; ++device) {
    caller.engine().finish(caller, device);
  }
  if (Module* module = caller.runtime.program.modules.find(handle)) unload(caller, *module);
}

void __hipRegisterFunction(Caller& caller, Handle handle, Address key, const char*, const char* name, std::uint32_t,
                           void*, void*, void*, void*, void*) {
  Program& program = caller.runtime.program;
  if (Module* module = program.modules.find(handle)) program.register_function(*module, key, name);
}

void __hipRegisterVar(Caller& caller, Handle handle, Address key, const char* name, const char*, int,
                      std::uint64_t size, int, int) {
  Program& program = caller.runtime.program;
  if (Module* module = program.modules.find(handle)) program.register_symbol(*module, key, name, size);
}

void __hipRegisterManagedVar(Caller& caller, void* handle, Address* pointer, const std::byte* initial_value,
                             const char* name, std::uint64_t size, std::uint32_t) {
  caller.runtime.start();
  Module* module = caller.runtime.program.modules.find(Handle{address_of(handle)});
  if (const Error error = place_managed_variable(caller, name, {initial_value, size}, pointer); error != Success) {
    throw Failure("cannot place the managed variable {}: {}", name, error_name(error));
  }
  if (module == nullptr) return;
  caller.runtime.program.register_symbol(*module, address_of(pointer), name, size);
  caller.runtime.program.symbol_at(address_of(pointer))->managed = caller.runtime.memory.locate(*pointer).allocation;
}

Error hipModuleLoad(Caller& caller, Handle* module, const char* path) {
  if (module == nullptr || path == nullptr) return InvalidValue;
  std::string image;
  try {
    image = File(path, O_RDONLY).read_all(kMaxImageSize);
  } catch (const Failure&) {
    return FileNotFound;
  }
  if (image.empty()) return caller.runtime.is_before(7) ? InvalidValue : InvalidImage;
  return load_module(caller, module, text_bytes(image));
}

Error hipModuleLoadData(Caller& caller, Handle* module, const std::byte* image) {
  return module == nullptr || image == nullptr ? InvalidValue : load_module(caller, module, image_at(image));
}

Error hipModuleLoadDataEx(Caller& caller, Handle* module, const std::byte* image, std::uint32_t, void*, void*) {
  return hipModuleLoadData(caller, module, image);
}

Error hipModuleLoadFatBinary(Caller& caller, Handle* module, const std::byte* image) {
  return hipModuleLoadData(caller, module, image);
}

Error hipModuleGetFunctionCount(Caller& caller, std::uint32_t* count, Handle handle) {
  if (handle == Handle::null) return InvalidHandle;
  const Module* module = caller.runtime.program.modules.find(handle);
  if (module == nullptr || !module->code) return NotFound;
  return answer(count, static_cast<std::uint32_t>(module->code->kernels().size()));
}

Error hipModuleUnload(Caller& caller, Handle handle) {
  if (handle == Handle::null) return InvalidHandle;
  Module* module = caller.runtime.program.modules.find(handle);
  if (module == nullptr) return NotFound;
  unload(caller, *module);
  return Success;
}

Error hipModuleGetFunction(Caller& caller, Handle* handle, Handle module_handle, const char* name) {
  if (handle == nullptr) return InvalidValue;
  Module* module = nullptr;
  HIPTAPE_TRY(find_module(caller, module_handle, name, module));
  const Kernel* kernel = module->code->kernel(name);
  if (kernel == nullptr) return NotFound;
  auto entry = module->functions.find(name);
  if (entry == module->functions.end()) entry = module->functions.emplace(kernel->name, Function{module, kernel->name});
  return publish_function(caller, entry->second, handle);
}

Error hipGetFuncBySymbol(Caller& caller, Handle* handle, Address key) {
  if (handle == nullptr) return InvalidValue;
  Function* function = caller.runtime.program.function_at(key);
  if (function == nullptr || !caller.runtime.resolve(*function, caller.thread.device)) return InvalidDeviceFunction;
  return publish_function(caller, *function, handle);
}

Error hipModuleGetGlobal(Caller& caller, Address* pointer, std::uint64_t* size, Handle handle, const char* name) {
  if (pointer == nullptr && size == nullptr) return InvalidValue;
  Module* module = nullptr;
  HIPTAPE_TRY(find_module(caller, handle, name, module));
  const Variable* variable = module->code->variable(name);
  if (variable == nullptr) return NotFound;
  Symbol& symbol = module->symbols.try_emplace(name, Symbol{module, name, variable->size}).first->second;
  Allocation* storage = nullptr;
  HIPTAPE_TRY(place_symbol(caller, symbol, storage, pointer));
  answer_if_asked(size, symbol.size);
  return Success;
}

Error hipGetSymbolAddress(Caller& caller, Address* pointer, Address key) {
  if (pointer == nullptr) return InvalidValue;
  Symbol* symbol = caller.runtime.program.symbol_at(key);
  Allocation* storage = nullptr;
  return symbol != nullptr ? place_symbol(caller, *symbol, storage, pointer) : InvalidSymbol;
}

Error hipGetSymbolSize(Caller& caller, std::uint64_t* size, Address key) {
  if (size == nullptr) return InvalidValue;
  const Symbol* symbol = caller.runtime.program.symbol_at(key);
  return symbol != nullptr ? answer(size, symbol->size) : InvalidSymbol;
}

}  // namespace hiptape::calls
