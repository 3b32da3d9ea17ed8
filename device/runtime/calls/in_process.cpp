// Calls that the stand-in answers itself on every back end. None holds the Runtime's lock.
#include <dlfcn.h>

#include "device/host.hpp"
#include "device/runtime/calls/handlers.hpp"

namespace hiptape::calls {
namespace {

enum LookupStatus : int { kFound, kSymbolNotFound };
constexpr std::uint64_t kPerThreadStream = 2;

// Makes another call as if the program had, so that it is recorded and replayed. That serves for calls whose
// arguments or outputs lie where no role can describe them.
template <class... Args>
Error make_call(ApiIndex api, const Args&... args) {
  Word words[] = {to_word(args)...};
  Call call{.api = api_at(api), .args = words};
  const ProgramScope as_the_program;
  hiptape_process.entry.load()(call);
  return call.error();
}

void* own_export(const std::string& name) {
  static void* const library = [] {
    Dl_info self{};
    dladdr(&library, &self);
    return dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  }();
  return library != nullptr ? dlsym(library, name.c_str()) : nullptr;
}

}  // namespace

Error hipGetProcAddress(Caller& caller, const char* symbol, void** function, int version, std::uint64_t flags,
                        int* status) {
  if (symbol == nullptr || *symbol == '\0' || function == nullptr) return InvalidValue;
  std::string name = symbol;
  if (version >= 600 && (name == "hipGetDeviceProperties" || name == "hipChooseDevice")) name += "R0600";
  if (flags == 0 && caller.call.per_thread_stream) flags = kPerThreadStream;
  const bool wants_spt = flags == kPerThreadStream && !caller.runtime.is_before(7, 2);
  *function = wants_spt ? own_export(name + "_spt") : nullptr;
  if (*function == nullptr) *function = own_export(name);
  answer_if_asked(status, *function != nullptr ? kFound : kSymbolNotFound);
  return *function != nullptr ? Success : InvalidValue;
}

Error hipGetDriverEntryPoint(Caller& caller, const char* symbol, void** function, std::uint64_t flags, int* status) {
  if (flags > kPerThreadStream) return InvalidValue;
  return hipGetProcAddress(caller, symbol, function, 700, flags, status);
}

std::uint16_t __gnu_f2h_ieee(Caller&, float value) {
  return std::bit_cast<std::uint16_t>(static_cast<_Float16>(value));
}
float __gnu_h2f_ieee(Caller&, std::uint16_t half) { return static_cast<float>(std::bit_cast<_Float16>(half)); }

Error hipConfigureCall(Caller& caller, Dim3 grid, Dim3 block, std::uint64_t shared_bytes, Handle stream) {
  return __hipPushCallConfiguration(caller, grid, block, shared_bytes, stream);
}

Error hipSetupArgument(Caller& caller, const std::byte* value, std::uint64_t size, std::uint64_t offset) {
  if (caller.thread.configurations.empty()) return MissingConfiguration;
  if (value == nullptr || !fits(offset, size, Kernel::kMaxArgumentBytes)) return InvalidValue;
  std::vector<std::byte>& block = caller.thread.configurations.back().arguments;
  block.resize(std::max(block.size(), offset + size));
  std::copy_n(value, size, block.data() + offset);
  return Success;
}

Error hipLaunchByPtr(Caller& caller, Address key) {
  if (caller.thread.configurations.empty()) return MissingConfiguration;
  LaunchConfiguration launch = std::move(caller.thread.configurations.back());
  caller.thread.configurations.pop_back();
  std::vector<void*> params;
  if (const Function* function = caller.runtime.find_function(caller.thread, Kind::kernel, key)) {
    launch.arguments.resize(function->kernel->argument_bytes);
    for (const KernelArgument& argument : function->kernel->arguments) {
      params.push_back(launch.arguments.data() + argument.offset);
    }
  }
  return make_call(ApiIndex::hipLaunchKernel, key, launch.grid, launch.block, params.data(), launch.shared_bytes,
                   launch.stream);
}

Error hipMemRangeGetAttributes(Caller&, void* const* data, const std::uint64_t* sizes, const int* attributes,
                               std::uint64_t count, Address pointer, std::uint64_t size) {
  if (data == nullptr || sizes == nullptr || attributes == nullptr || count == 0) return InvalidValue;
  for (std::uint64_t i = 0; i < count; ++i) {
    HIPTAPE_TRY(make_call(ApiIndex::hipMemRangeGetAttribute, data[i], sizes[i], attributes[i], pointer, size));
  }
  return Success;
}

// An attribute that the pointer lacks is no error here.
Error hipDrvPointerGetAttributes(Caller&, std::uint32_t count, const PointerAttribute* attributes, void* const* data,
                                 Address pointer) {
  if (count == 0 || attributes == nullptr || data == nullptr || pointer == 0) return InvalidValue;
  for (std::uint32_t i = 0; i < count; ++i) {
    if (make_call(ApiIndex::hipPointerGetAttribute, data[i], attributes[i], pointer) == Success) continue;
    if (data[i] != nullptr) std::memset(data[i], 0, size_of(attributes[i]));
  }
  return Success;
}

}  // namespace hiptape::calls
