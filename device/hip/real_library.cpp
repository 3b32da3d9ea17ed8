#include "device/hip/real_library.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "device/api/roles.hpp"
#include "device/support/file.hpp"
#include "device/support/format.hpp"

namespace hiptape {
namespace {

using namespace role;
using Forwarder = Word (*)(void* function, const Word* args);

template <class Signature>
Word forward_as(void* function, const Word* args) {
  return Unpack<Signature>::call(reinterpret_cast<Signature*>(function), args);
}

using BlindSignature = Word(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word,
                            Word);

constexpr Forwarder kForwarders[kApiCount] = {
#define HIPTAPE_ROW(family, Result, id, name, node, traits, errors, ...) \
  forward_as<Result::Type(HIPTAPE_EACH(HIPTAPE_PARAM_TYPE, __VA_ARGS__))>,
#define HIPTAPE_UNMODELLED_ROW(...) forward_as<BlindSignature>,
#include "device/api/table.inc"
};

struct Alias {
  ApiId api;
  const char* symbol;
};

constexpr Alias kAliases[] = {
#define HIPTAPE_ALIAS_ROW(name, symbol, node) {ApiId::name, #symbol},
#define HIPTAPE_HIP_5_ROW(id, name, ...) {ApiId::name##_v5, #name},
#include "device/api/table.inc"
};

bool is_this_library(void* handle) {
  Dl_info self{};
  void* own_handle = nullptr;  // In glibc a handle is its object's link map.
  dladdr1(kForwarders, &self, &own_handle, RTLD_DL_LINKMAP);
  return handle == own_handle;
}

// The loader gives one instance for each file, so a stand-in can serve as its own runtime only through a copy.
void* load_copy(const std::string& path) {
  const std::string copy = formatted("/proc/self/fd/{}", memfd_create("hiptape-runtime", MFD_CLOEXEC));
  File(copy, O_WRONLY).write(text_bytes(File(path, O_RDONLY).read_all(kGiB)));
  return dlopen(copy.c_str(), RTLD_NOW | RTLD_LOCAL);
}

}  // namespace

RealLibrary::RealLibrary(std::string_view request, const std::string& path)
    : handle_(dlopen((std::string(request) + path).c_str(), RTLD_NOW | RTLD_LOCAL)) {
  if (handle_ != nullptr && is_this_library(handle_)) handle_ = path.empty() ? nullptr : load_copy(path);
  if (const char* error = handle_ == nullptr ? dlerror() : nullptr) load_error_ = error;
}

void* RealLibrary::symbol(const char* name) const { return dlsym(handle_, name); }

void forward_to(void* function, Call& call) { call.result = kForwarders[call.api.index](function, call.args); }

void RealLibrary::forward(Call& call) {
  std::atomic<void*>& cached = functions_[call.api.index][call.per_thread_stream ? 1 : 0];
  void* function = cached.load(std::memory_order_relaxed);
  if (function == nullptr) {
    function = symbol(call.symbol().c_str());
    for (const Alias& alias : kAliases) {  // An older release may have only the other name.
      if (function == nullptr && alias.api == call.api.id) function = symbol(alias.symbol);
    }
    if (function == nullptr) throw Failure("the real library has no {}", call.symbol());
    cached.store(function, std::memory_order_relaxed);
  }
  forward_to(function, call);
}

}  // namespace hiptape
