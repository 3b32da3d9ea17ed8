cmake_minimum_required(VERSION 3.25)
project(hiptape VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Mock, record and replay for AMD HIP programs")

option(HIPTAPE_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(HIPTAPE_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

set(HIPTAPE_WARNINGS -Wall -Wextra -Wconversion)
if(HIPTAPE_WERROR)
  list(APPEND HIPTAPE_WARNINGS -Werror)
endif()
add_compile_options(${HIPTAPE_WARNINGS})
include_directories(${PROJECT_SOURCE_DIR})

include(cmake/HiptapeHip.cmake)
include(cmake/HiptapeTwin.cmake)

add_subdirectory(device)
add_subdirectory(src/debug)
add_subdirectory(kernels)
add_subdirectory(src/numerics)
add_subdirectory(src/bench)

if(HIPTAPE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
