#include "src/shim/passing.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <cstdlib>

#include "device/hip/real_library.hpp"
#include "device/host.hpp"
#include "device/support/format.hpp"
#include "src/shim/loader.hpp"
#include "src/shim/session.hpp"
#include "src/shim/settings.hpp"

namespace hiptape {
namespace {

using Folders = std::vector<std::string>;

void add_folder_of(std::string_view file, Folders& folders) {
  if (const std::size_t slash = file.rfind('/'); slash != std::string_view::npos) {
    folders.emplace_back(file.substr(0, slash));
  }
}

void add_search_path(Folders& folders) {
  void* program = dlopen(nullptr, RTLD_LAZY);
  Dl_serinfo size{};
  if (dlinfo(program, RTLD_DI_SERINFOSIZE, &size) != 0) return;
  std::vector<Dl_serinfo> path(divide_up(size.dls_size, sizeof size) + 1, size);
  if (dlinfo(program, RTLD_DI_SERINFO, path.data()) != 0) return;
  const Dl_serpath* entries = path.front().dls_serpath;
  for (const Dl_serpath& entry : std::span(entries, size.dls_cnt)) folders.emplace_back(entry.dls_name);
}

// The loader cannot be asked, since the stand-in has taken the name. A library of ROCm's or a wheel's has HIP beside
// it.
Folders likely_folders() {
  Folders folders;
  add_folder_of(Settings::from_environment().runtime, folders);
  add_search_path(folders);
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t, void* list) {
        add_folder_of(object->dlpi_name, *static_cast<Folders*>(list));
        return 0;
      },
      &folders);
  const char* rocm = std::getenv("ROCM_PATH");
  folders.push_back(formatted("{}/lib", rocm != nullptr ? rocm : "/opt/rocm"));
  std::erase_if(folders, [](const std::string& folder) {
    return access(formatted("{}/{}", folder, loader::kAuditModule).c_str(), F_OK) == 0;  // It holds stand-ins.
  });
  return folders;
}

// The real library of this stand-in's major version, or null.
void* load(std::string_view stem) {
  for (const std::string& folder : likely_folders()) {
    const std::string request = formatted("{}{}/{}.so.{}", kRealHip, folder, stem, major_of(kStandInVersion));
    if (void* library = dlopen(request.c_str(), RTLD_NOW | RTLD_LOCAL)) return library;
  }
  return nullptr;
}

// HIP 5.2 has no libhiprtc. Later ones have, and it loads without the rest of the runtime.
void* library_for(std::string_view name) {
  if (name.starts_with("hiprtc")) {
    static void* const compiler = load("libhiprtc");
    if (compiler != nullptr) return compiler;
  }
  static void* const runtime = load("libamdhip64");
  return runtime;
}

}  // namespace

void pass_on(Call& call) {
  void* library = library_for(call.api.name);
  void* function = library != nullptr ? dlsym(library, call.symbol().c_str()) : nullptr;
  if (function == nullptr) {
    throw Failure("{} needs the real HIP {} libraries, though no GPU; install them, or set ROCM_PATH", call.api.name,
                  major_of(kStandInVersion));
  }
  forward_to(function, call);
}

}  // namespace hiptape
