find_library(HIPTAPE_AMDHIP64 amdhip64 REQUIRED)

# add_test_program(<name> [SOURCE <file>] [TWIN] [OPTIONS <flag>...] [LIBRARIES <library>...])
# An ordinary HIP program, built by hipcc into build/programs. Its twin, if it has one, is <name>.fatbin there.
function(add_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "TWIN" "SOURCE" "OPTIONS;LIBRARIES")
  if(NOT arg_SOURCE)
    set(arg_SOURCE ${name}.hip)
  endif()
  hiptape_hip_objects(objects ${name} SOURCES ${arg_SOURCE}
                      OPTIONS ${HIPTAPE_WARNINGS} ${HIPTAPE_HIPCC_SANITIZE} -I${PROJECT_SOURCE_DIR} -O2 ${arg_OPTIONS})
  add_executable(program_${name} ${objects})
  target_link_libraries(program_${name} PRIVATE ${HIPTAPE_AMDHIP64} ${arg_LIBRARIES})
  set_target_properties(program_${name} PROPERTIES
                        OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${PROGRAMS} LINKER_LANGUAGE CXX)
  if(arg_TWIN)
    hiptape_add_twin(twin_${name} SOURCES ${arg_SOURCE} OUTPUT ${PROGRAMS}/${name}.fatbin
                     OPTIONS -I${PROJECT_SOURCE_DIR})
  endif()
endfunction()

# The tests expect each line to have a frame, and each loop to be one call site.
add_test_program(misuse OPTIONS -g -fno-optimize-sibling-calls -fno-unroll-loops)
add_test_program(tools)
add_test_program(faults OPTIONS -g)
add_test_program(host_bugs OPTIONS -g)
add_test_program(random_calls)
add_test_program(reset_flag)
add_test_program(ordering)
add_test_program(pacing)

add_test_program(saxpy SOURCE ${PROJECT_SOURCE_DIR}/examples/saxpy.hip TWIN OPTIONS -g)
add_test_program(overheads SOURCE ${PROJECT_SOURCE_DIR}/benchmarks/overheads.hip TWIN)
add_test_program(gpu TWIN)
add_test_program(gpu-O0 SOURCE gpu.hip OPTIONS -O0)
add_test_program(changes OPTIONS -g)
add_test_program(changes-no-debug SOURCE changes.hip)
add_test_program(mapped)
add_test_program(process)
add_test_program(random LIBRARIES rocrand)

add_executable(late_loader late_loader.cpp)
if(HIPTAPE_SANITIZE)
  target_compile_options(late_loader PRIVATE -fno-sanitize=function)  # The stand-in has its own names for types.
endif()
add_executable(static_program static_program.cpp)
target_link_options(static_program PRIVATE -static -fno-sanitize=all)
target_compile_options(static_program PRIVATE -fno-sanitize=all)
set_target_properties(late_loader static_program PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROGRAMS})
add_library(slow_runtime MODULE slow_runtime.cpp)
target_compile_options(slow_runtime PRIVATE -fno-sanitize=all)  # It has one type for all functions.
target_link_libraries(slow_runtime PRIVATE -Wl,--no-as-needed hiptape-hip6)
set_target_properties(slow_runtime PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROGRAMS})
add_library(patient_driver MODULE patient_driver.cpp)
target_include_directories(patient_driver PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(patient_driver PRIVATE -fno-sanitize=all)  # Its resolvers run while it is being loaded.
set_target_properties(patient_driver PROPERTIES
                      OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY ${PROGRAMS}/patient_driver)
add_test_program(graphs TWIN)
add_test_program(scaling SOURCE ${PROJECT_SOURCE_DIR}/benchmarks/scaling.hip)

# add_sanitized_program(<name> <suffix> <flag>...) links a program again, as <name>_<suffix>, with a sanitizer's runtime.
# Debian's hipcc has none, so g++ gives its own. That is enough for the allocator and the interceptors.
function(add_sanitized_program name suffix)
  set(target program_${name}_${suffix})
  add_executable(${target} ${CMAKE_CURRENT_BINARY_DIR}/${name}.${name}.o)
  add_dependencies(${target} program_${name})
  target_link_libraries(${target} PRIVATE ${HIPTAPE_AMDHIP64})
  if(NOT HIPTAPE_SANITIZE)
    target_link_options(${target} PRIVATE ${ARGN})
  endif()
  set_target_properties(${target} PROPERTIES
                        OUTPUT_NAME ${name}_${suffix} RUNTIME_OUTPUT_DIRECTORY ${PROGRAMS} LINKER_LANGUAGE CXX)
endfunction()

add_sanitized_program(saxpy asan -fsanitize=address)
# Statically, as clang does it.
add_sanitized_program(misuse asan -fsanitize=address -static-libasan -rdynamic)
add_sanitized_program(gpu asan -fsanitize=address -static-libasan -rdynamic)
