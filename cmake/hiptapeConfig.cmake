# find_package(hiptape) reads this. docs/testing.md lists the targets and functions that it gives.
if(CMAKE_VERSION VERSION_LESS 3.21)
  set(hiptape_FOUND FALSE)
  set(hiptape_NOT_FOUND_MESSAGE "hiptape's CMake functions need CMake 3.21 or later")
  return()
endif()
cmake_policy(VERSION 3.21)

if(CMAKE_C_COMPILER_LOADED OR CMAKE_CXX_COMPILER_LOADED)
  find_package(Threads QUIET)  # For hiptape::numerics alone.
endif()
include(${CMAKE_CURRENT_LIST_DIR}/hiptapeTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/HiptapeHip.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/HiptapeTests.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/HiptapeTwin.cmake)
_hiptape_choose_testing_library()
