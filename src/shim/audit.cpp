// The LD_AUDIT module. It hands the dynamic loader a stand-in whenever that looks for HIP or ROCm SMI, whether by
// soname, DT_RPATH or absolute path. It lives in a namespace of its own, and the loader's lock guards it.
// It has no libc but bare_libc.cpp.
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <climits>
#include <cstdlib>

#include "device/host.hpp"
#include "src/shim/loader.hpp"

namespace hiptape {
namespace {

struct Library {
  std::string_view stem;
  std::string_view request;  // For the real one.
  char real_path[PATH_MAX];
};

Library hip{"libamdhip64", kRealHip, {}};
Library smi{"librocm_smi64", kRealSmi, {}};

// The part of `text` from `start` on. Unlike substr it cannot throw, which would need libstdc++.
std::string_view from(std::string_view text, std::size_t start) {
  text.remove_prefix(start);
  return text;
}

std::string_view file_name(std::string_view path) { return from(path, path.rfind('/') + 1); }

// A Python wheel may add a hash to the stem.
bool is_file_of(const Library& library, std::string_view name) {
  if (!name.starts_with(library.stem)) return false;
  const std::string_view rest = from(name, library.stem.size());
  return rest.starts_with(".so") || (rest.starts_with('-') && rest.find(".so") != std::string_view::npos);
}

// The digit after the first `marker` that has one, or 0.
char digit_after(std::string_view text, std::string_view marker) {
  for (std::size_t at = text.find(marker); at != std::string_view::npos; at = text.find(marker, at + 1)) {
    const std::string_view rest = from(text, at + marker.size());
    if (!rest.empty() && rest[0] >= '0' && rest[0] <= '9') return rest[0];
  }
  return 0;
}

// A real library's soname is among its strings, whatever its file is called.
char major_in_file(const char* path) {
  const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  const auto size = static_cast<std::size_t>(lseek(descriptor, 0, SEEK_END));
  void* contents = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  close(descriptor);
  if (contents == MAP_FAILED) return 0;
  const char major = digit_after({static_cast<const char*>(contents), size}, "libamdhip64.so.");
  munmap(contents, size);
  return major;
}

bool is_same_file(const char* first, const char* second) {
  struct stat a {};
  struct stat b {};
  return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

// Writes `text` from `place` on, as far as there is room, and ends the path there.
void write_path(char (&path)[PATH_MAX], std::size_t place, std::string_view text) {
  for (const char letter : text) {
    if (place < PATH_MAX - 1) path[place++] = letter;
  }
  path[place] = '\0';
}

char own_path[PATH_MAX];

// Now, since the program may change its environment.
[[gnu::constructor]] void find_own_path() {
  const char* variable = std::getenv("LD_AUDIT");
  std::string_view modules = variable != nullptr ? variable : "";
  const std::size_t name = modules.find(loader::kAuditModule);
  if (name == std::string_view::npos) return;
  modules.remove_suffix(modules.size() - name);
  write_path(own_path, 0, from(modules, modules.rfind(':') + 1));
}

const char* beside_this_module(const char* name) {
  write_path(own_path, std::string_view(own_path).rfind('/') + 1, name);
  return own_path;
}

const char* stand_in(const Library& library, char major) {
  if (&library == &smi) return beside_this_module("librocm_smi64.so.1");
  const char* preferred = std::getenv(loader::kHipMajorVariable);
  if (major == 0) major = preferred != nullptr ? *preferred : '6';
  char name[] = "libamdhip64.so.?";
  name[sizeof name - 2] = major;
  return beside_this_module(name);
}

// The loader calls first with the name that it was given, then with each place where it looks for that.
const char* redirect(Library& library, const char* path, unsigned stage) {
  const std::string_view name = file_name(path);
  const bool is_a_place = name.data() != path;
  char major = digit_after(name, ".so.");
  const bool needs_real = (&library == &hip && major == 0) || std::getenv(loader::kFindRealVariable) != nullptr;
  if (!needs_real) return stand_in(library, major);
  if (is_a_place && access(path, R_OK) == 0) {
    const char* replacement = stand_in(library, major != 0 || &library != &hip ? major : major_in_file(path));
    if (library.real_path[0] == '\0' && !is_same_file(path, replacement)) {
      write_path(library.real_path, 0, path);
    }
    return replacement;
  }
  const std::string_view folder(path, static_cast<std::size_t>(name.data() - path));
  const bool is_last_place = stage == LA_SER_DEFAULT && (folder == "/usr/lib/" || folder == "/usr/lib64/");
  return is_last_place || (is_a_place && stage == LA_SER_ORIG) ? stand_in(library, major) : path;
}

const char* resolve(const char* path, unsigned stage) {
  const std::string_view text = path;
  // By this bare name it can be preloaded from a folder with a space in its name.
  if (text == loader::kHostLibrary) return beside_this_module(loader::kHostLibrary);
  if (text == loader::kHeapLibrary) return beside_this_module(loader::kHeapLibrary);
  for (Library* library : {&hip, &smi}) {
    if (text.starts_with(library->request)) {
      if (text.size() > library->request.size()) return path + library->request.size();
      return library->real_path[0] != '\0' ? library->real_path : nullptr;
    }
    if (is_file_of(*library, file_name(text))) return redirect(*library, path, stage);
  }
  return path;
}

}  // namespace
}  // namespace hiptape

extern "C" {

[[gnu::visibility("default")]] unsigned la_version(unsigned version) {
  return version < LAV_CURRENT ? version : LAV_CURRENT;
}

[[gnu::visibility("default")]] char* la_objsearch(const char* name, uintptr_t*, unsigned flag) {
  return const_cast<char*>(hiptape::resolve(name, flag));
}
}
