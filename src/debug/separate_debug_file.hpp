#pragma once

#include <filesystem>

#include "src/debug/elf_file.hpp"

namespace hiptape::debug {

// Finds the debug file of `module`, which was opened from `path`, in the places on disk where gdb looks: by build id,
// then by .gnu_debuglink. Returns an empty file if there is none from the same build.
ElfFile find_separate_debug_file(const ElfFile& module, const std::filesystem::path& path,
                                 const std::filesystem::path& debug_root = "/usr/lib/debug");

}  // namespace hiptape::debug
