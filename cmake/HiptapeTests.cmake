# CTest tests that put a HIP program through hiptape. docs/testing.md describes them.
include_guard(GLOBAL)

# Finds the program, which may be an executable target, and refuses what the calling function did not expect.
macro(_hiptape_check_arguments function)
  if(arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES OR NOT DEFINED arg_COMMAND)
    message(FATAL_ERROR "${function}(${name}): expected COMMAND <program> [<argument>...] and the keywords of "
                        "hiptape's docs/testing.md, got '${ARGN}'")
  endif()
  list(GET arg_COMMAND 0 program)
  set(program_target "")
  if(TARGET "${program}")
    set(program_target ${program})
    # Not list(TRANSFORM), which would split an argument that holds a semicolon.
    string(LENGTH "${program}" length)
    string(SUBSTRING "${arg_COMMAND}" ${length} -1 arguments)
    set(arg_COMMAND "$<TARGET_FILE:${program}>${arguments}")
  endif()
  if(NOT arg_WORKING_DIRECTORY)
    set(arg_WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  endif()
endmacro()

macro(_hiptape_add_test label)
  add_test(NAME ${name} COMMAND hiptape::hiptape ${ARGN} ${arg_OPTIONS} -- ${arg_COMMAND}
           WORKING_DIRECTORY ${arg_WORKING_DIRECTORY})
  set_tests_properties(${name} PROPERTIES LABELS "hiptape;hiptape-${label}")
endmacro()

# hiptape_add_mock_test(<name> COMMAND <program> [<argument>...] [OPTIONS <option>...] [WORKING_DIRECTORY <folder>])
#
# Passes if the program ends with status 0 under `hiptape run`.
function(hiptape_add_mock_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "WORKING_DIRECTORY" "COMMAND;OPTIONS")
  _hiptape_check_arguments(hiptape_add_mock_test ${ARGN})
  _hiptape_add_test(mock run)
endfunction()

# hiptape_add_sweep_test(<name> COMMAND ... [TRACE <file>] [OPTIONS <option>...] [WORKING_DIRECTORY <folder>])
#
# Passes if `hiptape sweep` finds nothing.
function(hiptape_add_sweep_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TRACE;WORKING_DIRECTORY" "COMMAND;OPTIONS")
  _hiptape_check_arguments(hiptape_add_sweep_test ${ARGN})
  if(DEFINED arg_TRACE)
    cmake_path(ABSOLUTE_PATH arg_TRACE NORMALIZE)
    list(PREPEND arg_OPTIONS --trace ${arg_TRACE})
  endif()
  _hiptape_add_test(sweep sweep)
endfunction()

# hiptape_add_replay_test(<name> TRACE <file> COMMAND ... [OPTIONS <option>...] [RECORD_OPTIONS <option>...]
#                         [TWIN <target>] [WORKING_DIRECTORY <folder>])
#
# Passes if the program follows the trace and ends with status 0. The target hiptape-record-<name> records the trace
# afresh, and hiptape-record records all of them. TWIN names a target of hiptape_add_twin, which is used
# if nvcc was there to build it.
function(hiptape_add_replay_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TRACE;TWIN;WORKING_DIRECTORY" "COMMAND;OPTIONS;RECORD_OPTIONS")
  _hiptape_check_arguments(hiptape_add_replay_test ${ARGN})
  if(NOT DEFINED arg_TRACE)
    message(FATAL_ERROR "hiptape_add_replay_test(${name}): expected TRACE <file>")
  endif()
  cmake_path(ABSOLUTE_PATH arg_TRACE NORMALIZE)
  _hiptape_add_test(replay replay ${arg_TRACE})

  # Of several tests that replay one trace, the first records it.
  get_property(recorded GLOBAL PROPERTY HIPTAPE_TRACES)
  if(arg_TRACE IN_LIST recorded)
    return()
  endif()
  set_property(GLOBAL APPEND PROPERTY HIPTAPE_TRACES ${arg_TRACE})
  set(needed ${program_target} hiptape::hiptape)
  if(TARGET "${arg_TWIN}")
    list(APPEND needed ${arg_TWIN})
    list(APPEND arg_RECORD_OPTIONS --kernels $<TARGET_PROPERTY:${arg_TWIN},HIPTAPE_TWIN>)
  endif()
  cmake_path(GET arg_TRACE PARENT_PATH folder)
  string(REGEX REPLACE "[^A-Za-z0-9_.+-]" "_" target "hiptape-record-${name}")
  # USES_TERMINAL also keeps Ninja from running two at once, which would disturb each other's times.
  add_custom_target(${target}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
    COMMAND hiptape::hiptape record -o ${arg_TRACE} ${HIPTAPE_RECORD_OPTIONS} ${arg_RECORD_OPTIONS} -- ${arg_COMMAND}
    WORKING_DIRECTORY ${arg_WORKING_DIRECTORY}
    COMMENT "Recording ${arg_TRACE}"
    USES_TERMINAL VERBATIM)
  add_dependencies(${target} ${needed})
  if(NOT TARGET hiptape-record)
    add_custom_target(hiptape-record)
  endif()
  add_dependencies(hiptape-record ${target})
endfunction()

set(HIPTAPE_RECORD_OPTIONS "" CACHE STRING "Options of `hiptape record` for every trace, as a list")

# Defines hiptape::testing as the mock library for the HIP version in use.
function(_hiptape_choose_testing_library)
  set(HIPTAPE_HIP_MAJOR "" CACHE STRING "The HIP version that hiptape::testing stands in for (default: its headers')")
  set(major ${HIPTAPE_HIP_MAJOR})
  if(NOT major)
    find_file(HIPTAPE_HIP_VERSION_HEADER hip/hip_version.h
              HINTS ${hip_INCLUDE_DIRS} ENV ROCM_PATH PATHS /opt/rocm PATH_SUFFIXES include)
    if(NOT HIPTAPE_HIP_VERSION_HEADER)
      return()
    endif()
    file(STRINGS ${HIPTAPE_HIP_VERSION_HEADER} major REGEX "define HIP_VERSION_MAJOR")
    string(REGEX MATCH "[0-9]+" major "${major}")
  endif()
  if(NOT TARGET hiptape::mock${major})
    message(STATUS "There is no hiptape::testing for HIP ${major}")
  elseif(NOT TARGET hiptape::testing)
    add_library(hiptape::testing INTERFACE IMPORTED ${ARGN})
    target_link_libraries(hiptape::testing INTERFACE hiptape::mock${major})
    # Ahead of the real libamdhip64, wherever that is among a target's libraries.
    target_link_options(hiptape::testing INTERFACE LINKER:--push-state,--no-as-needed
                        $<TARGET_FILE:hiptape::mock${major}> LINKER:--pop-state)
  endif()
endfunction()
