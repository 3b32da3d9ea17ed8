add_library(hiptape_debug STATIC
  code_index.cpp debug_info.cpp demangle.cpp elf_file.cpp module.cpp separate_debug_file.cpp
  type_index.cpp type_layout.cpp)
target_link_libraries(hiptape_debug PRIVATE hiptape_base)

# Static, so that the installed hiptape needs only glibc and libstdc++. Nothing here may call libdwfl (dwfl_*), whose
# search for debug files falls back to debuginfod servers.
foreach(library IN ITEMS dw elf z lzma bz2 zstd)
  find_library(HIPTAPE_STATIC_${library} lib${library}.a REQUIRED)
  target_link_libraries(hiptape_debug PRIVATE ${HIPTAPE_STATIC_${library}})
endforeach()
