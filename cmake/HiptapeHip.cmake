# Builds HIP programs with hipcc. CMake's own HIP language does not work with Debian 12's ROCm layout.
include_guard(GLOBAL)
find_program(HIPTAPE_HIPCC hipcc)

# hiptape_hip_objects(<variable> <name> SOURCES <file>... [ARCHITECTURES <gfx>...] [OPTIONS <flag>...])
#
# Compiles the sources for the host and for each architecture (default gfx90a), and sets <variable> to the object
# files. List those among the sources of a target, and link that target to amdhip64.
function(hiptape_hip_objects variable name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;ARCHITECTURES;OPTIONS")
  if(NOT arg_ARCHITECTURES)
    set(arg_ARCHITECTURES gfx90a)
  endif()
  list(TRANSFORM arg_ARCHITECTURES PREPEND --offload-arch=)
  set(objects)
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source STEM stem)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.${stem}.o)
    add_custom_command(
      OUTPUT ${object}
      COMMAND ${HIPTAPE_HIPCC} -std=c++20 -fPIC ${arg_ARCHITECTURES} ${arg_OPTIONS}
              -MD -MF ${object}.d -c ${source} -o ${object}
      DEPENDS ${source}
      DEPFILE ${object}.d
      COMMENT "Building HIP object ${name}.${stem}.o"
      VERBATIM)
    list(APPEND objects ${object})
  endforeach()
  set(${variable} ${objects} PARENT_SCOPE)
endfunction()
