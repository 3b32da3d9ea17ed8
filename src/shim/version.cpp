#include "src/shim/version.hpp"

#include <link.h>

#include "device/support/format.hpp"
#include "src/shim/session.hpp"

namespace hiptape {
namespace {

constexpr HipVersion kLastHip5 = hip_version(5, 7, 31921);

// Whether the object needs a symbol version that HIP 5.2 lacks.
int needs_later_hip_5(dl_phdr_info* object, std::size_t, void*) {
  Address strings = 0;
  Address need = 0;
  for (const ElfW(Phdr) & segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
    if (segment.p_type != PT_DYNAMIC) continue;
    for (auto* entry = pointer_to<ElfW(Dyn)>(object->dlpi_addr + segment.p_vaddr); entry->d_tag != DT_NULL; ++entry) {
      // The loader relocates some entries and not others.
      const Address address = entry->d_un.d_ptr + (entry->d_un.d_ptr < object->dlpi_addr ? object->dlpi_addr : 0);
      if (entry->d_tag == DT_STRTAB) strings = address;
      if (entry->d_tag == DT_VERNEED) need = address;
    }
  }
  while (need != 0) {
    const auto& library = *pointer_to<ElfW(Verneed)>(need);
    Address next = need + library.vn_aux;
    for (int i = 0; i < library.vn_cnt; ++i) {
      const auto& version = *pointer_to<ElfW(Vernaux)>(next);
      const std::string_view node = pointer_to<char>(strings + version.vna_name);
      if (node.starts_with("hip_5.") && node > "hip_5.2") return 1;
      next += version.vna_next;
    }
    need = library.vn_next != 0 ? need + library.vn_next : 0;
  }
  return 0;
}

}  // namespace

// One soname covers 5.2 and 5.7, which differ in enumerations and error codes.
HipVersion choose_version(const Settings& settings) {
  const int major = major_of(kStandInVersion);
  if (major_of(settings.hip_version) == major) return settings.hip_version;
  if (settings.hip_version != 0 && settings.mode != Mode::replay) {
    throw Failure("--hip-version names a release of HIP {}, and the program is for HIP {}",
                  major_of(settings.hip_version), major);
  }
  return major == 5 && dl_iterate_phdr(needs_later_hip_5, nullptr) != 0 ? kLastHip5 : kStandInVersion;
}

}  // namespace hiptape
