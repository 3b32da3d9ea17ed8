// HIP 7's libraries. One is a module that reports a bad image only when it is first asked about, and whose kernels
// serve both as functions and as host keys.
#include <unistd.h>

#include "device/runtime/calls/handlers.hpp"

namespace hiptape::calls {
namespace {

Error finish_loading(Caller& caller, Handle* handle, Error loaded) {
  Registry<Module>& modules = caller.runtime.program.modules;
  if (loaded != Success) caller.publish(modules, std::make_shared<Module>(), handle);
  modules.find(*handle)->is_library = true;
  return Success;
}

const Module* find_library(const Caller& caller, Handle handle) {
  const Module* module = caller.runtime.program.modules.find(handle);
  return module != nullptr && module->is_library ? module : nullptr;
}

Error check_code(const Caller& caller, Handle handle) {
  const Module* library = find_library(caller, handle);
  if (library == nullptr) return InvalidValue;
  return library->code ? Success : InvalidImage;
}

const Function* find_kernel(const Caller& caller, Handle handle) {
  const Function* function = caller.runtime.program.function(handle);
  return function != nullptr && function->module->is_library ? function : nullptr;
}

}  // namespace

Error hipLibraryLoadData(Caller& caller, Handle* library, const std::byte* image, void*, void*,
                         std::uint32_t jit_options, void*, void*, std::uint32_t) {
  if (library == nullptr || image == nullptr || jit_options > 0) return InvalidValue;
  return finish_loading(caller, library, hipModuleLoadData(caller, library, image));
}

Error hipLibraryLoadFromFile(Caller& caller, Handle* library, const char* path, void*, void*, std::uint32_t jit_options,
                             void*, void*, std::uint32_t) {
  if (library == nullptr || path == nullptr || access(path, F_OK) != 0 || jit_options > 0) return InvalidValue;
  return finish_loading(caller, library, hipModuleLoad(caller, library, path));
}

Error hipLibraryUnload(Caller& caller, Handle library) {
  return find_library(caller, library) != nullptr ? hipModuleUnload(caller, library) : InvalidHandle;
}

Error hipLibraryGetKernelCount(Caller& caller, std::uint32_t* count, Handle library) {
  if (count == nullptr) return InvalidValue;
  HIPTAPE_TRY(check_code(caller, library));
  return hipModuleGetFunctionCount(caller, count, library);
}

Error hipLibraryGetKernel(Caller& caller, Handle* kernel, Handle library, const char* name) {
  if (kernel == nullptr || name == nullptr) return InvalidValue;
  HIPTAPE_TRY(check_code(caller, library));
  HIPTAPE_TRY(hipModuleGetFunction(caller, kernel, library, name));
  Program& program = caller.runtime.program;
  const Function& function = *program.function(*kernel);
  program.register_function(*function.module, to_word(*kernel), function.name);
  return Success;
}

Error hipLibraryGetGlobal(Caller& caller, Address* pointer, std::uint64_t* size, Handle library, const char* name) {
  if (library != Handle::null) HIPTAPE_TRY(check_code(caller, library));
  return hipModuleGetGlobal(caller, pointer, size, library, name);
}

Error hipKernelGetLibrary(Caller& caller, Handle* library, Handle handle) {
  if (library == nullptr || handle == Handle::null) return InvalidValue;
  const Function* kernel = find_kernel(caller, handle);
  return kernel != nullptr ? answer(library, kernel->module->handle) : InvalidHandle;
}

Error hipKernelGetName(Caller& caller, const char** name, Handle handle) {
  if (name == nullptr || handle == Handle::null) return InvalidValue;
  return find_kernel(caller, handle) != nullptr ? answer(name, hipKernelNameRef(caller, handle)) : InvalidHandle;
}

Error hipKernelGetParamInfo(Caller& caller, Handle handle, std::uint64_t index, std::uint64_t* offset,
                            std::uint64_t* size) {
  if (handle == Handle::null || offset == nullptr) return InvalidValue;
  Function* function = caller.runtime.program.function(handle);
  if (function == nullptr || !caller.runtime.resolve(*function, caller.thread.device)) return InvalidDeviceFunction;
  const std::vector<KernelArgument>& arguments = function->kernel->arguments;
  if (index >= arguments.size()) return InvalidValue;
  answer_if_asked(size, arguments[index].size);
  return answer(offset, arguments[index].offset);
}

Error hipKernelGetAttribute(Caller& caller, int* value, int attribute, Handle kernel, int device) {
  if (value != nullptr && kernel != Handle::null && !caller.runtime.has_device(device)) return InvalidDevice;
  return hipFuncGetAttribute(caller, value, attribute, kernel);
}

Error hipKernelGetFunction(Caller&, Handle* function, Handle kernel) {
  return kernel != Handle::null ? answer(function, kernel) : InvalidValue;
}

}  // namespace hiptape::calls
