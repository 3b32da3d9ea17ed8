# Builds twins: the kernels of a HIP program, compiled for NVIDIA GPUs, for `hiptape --backend cuda --kernels TWIN`.
include_guard(GLOBAL)
find_program(HIPTAPE_NVCC nvcc HINTS ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES bin)
find_file(HIPTAPE_HIP_RUNTIME_API hip/hip_runtime_api.h HINTS ENV ROCM_PATH PATHS /opt/rocm PATH_SUFFIXES include)

# hiptape_add_twin(<target> SOURCES <file>... [OUTPUT <file>] [ARCHITECTURES <sm_NN>...] [OPTIONS <flag>...])
#
# Has nvcc build a fat binary, by default <target>.fatbin in the current binary folder, from the sources that hipcc
# builds. It holds code for each architecture (default sm_90) and PTX for the first. The target's HIPTAPE_TWIN property
# is its path. Without nvcc nothing is created: test with if(TARGET <target>).
#
# The sources are compiled as one unit. Kernels and variables get hipcc's mangled names, with two exceptions:
#  - a `static __device__` variable at file scope is `name` here and `_ZL4name` there;
#  - a kernel's signature may hold only the vector types of twin/hip/hip_vector_types.h. Pass others in a struct.
function(hiptape_add_twin target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "OUTPUT" "SOURCES;ARCHITECTURES;OPTIONS")
  if(NOT arg_SOURCES OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "hiptape_add_twin(${target}): expected SOURCES <file>..., got '${ARGN}'")
  endif()
  if(NOT HIPTAPE_NVCC OR NOT HIPTAPE_HIP_RUNTIME_API)
    message(STATUS "Skipping the twin ${target}: it needs nvcc and HIP's headers")
    return()
  endif()
  if(NOT arg_OUTPUT)
    set(arg_OUTPUT ${target}.fatbin)
  endif()
  if(NOT arg_ARCHITECTURES)
    set(arg_ARCHITECTURES sm_90)
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  cmake_path(GET arg_OUTPUT PARENT_PATH output_folder)
  set(support ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/twin)
  set(work ${CMAKE_CURRENT_BINARY_DIR}/${target}.twin)

  set(unit "")
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    string(APPEND unit "#include \"${source}\"\n")
  endforeach()
  file(GENERATE OUTPUT ${work}/twin.cu CONTENT "${unit}")

  # nvcc declares dim3 before any header can object.
  file(READ ${HIPTAPE_HIP_RUNTIME_API} api)
  string(REGEX REPLACE "typedef struct dim3 {[^#]*#[^#]*#endif[^}]*} dim3;" "" api "${api}")
  file(CONFIGURE OUTPUT ${work}/hiptape_twin_runtime_api.h CONTENT "@api@" @ONLY)
  cmake_path(GET HIPTAPE_HIP_RUNTIME_API PARENT_PATH hip_folder)
  cmake_path(GET hip_folder PARENT_PATH hip_includes)

  list(GET arg_ARCHITECTURES 0 first)
  string(REPLACE sm_ compute_ virtual ${first})
  list(JOIN arg_ARCHITECTURES , real)
  add_custom_command(
    OUTPUT ${arg_OUTPUT}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${output_folder}
    COMMAND ${HIPTAPE_NVCC} -std=c++20 --expt-relaxed-constexpr --extended-lambda -arch=${virtual}
            -I${support} -isystem ${work} -Xcompiler=-idirafter,${hip_includes} ${arg_OPTIONS}
            -MD -MF ${work}/twin.d -MT ${arg_OUTPUT} -ptx ${work}/twin.cu -o ${work}/nvcc.ptx
    COMMAND ${CMAKE_COMMAND} -DINPUT=${work}/nvcc.ptx -DOUTPUT=${work}/twin.ptx -P ${support}/MatchNames.cmake
    COMMAND ${HIPTAPE_NVCC} -arch=${virtual} -code=${real},${virtual} ${arg_OPTIONS}
            -fatbin ${work}/twin.ptx -o ${arg_OUTPUT}
    DEPENDS ${work}/twin.cu ${support}/MatchNames.cmake
    DEPFILE ${work}/twin.d
    COMMENT "Building twin ${target}"
    VERBATIM)
  add_custom_target(${target} ALL DEPENDS ${arg_OUTPUT})
  set_target_properties(${target} PROPERTIES HIPTAPE_TWIN ${arg_OUTPUT})
endfunction()
