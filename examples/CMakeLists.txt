# A stand-alone HIP project whose tests need no GPU. Copy this folder anywhere.
#
#   cmake -B build && cmake --build build && ctest --test-dir build
#   cmake --build build --target hiptape-record     on a machine with a GPU, to record the trace afresh
cmake_minimum_required(VERSION 3.25)
project(hiptape_example CXX)
set(CMAKE_CXX_STANDARD 17)
enable_testing()

set(HIPTAPE_GIT_URL "" CACHE STRING "Build hiptape from this repository, instead of finding an installed one")
set(HIPTAPE_GIT_TAG main CACHE STRING "Its branch, tag or commit")
if(HIPTAPE_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(hiptape GIT_REPOSITORY ${HIPTAPE_GIT_URL} GIT_TAG ${HIPTAPE_GIT_TAG})
  FetchContent_MakeAvailable(hiptape)
else()
  find_package(hiptape 0.1 REQUIRED)
endif()
find_package(GTest REQUIRED)
find_library(AMDHIP64 amdhip64 HINTS ENV ROCM_PATH PATHS /opt/rocm PATH_SUFFIXES lib REQUIRED)

# ---- A program, tested as it is. hiptape does not mind how it is built: CMake's HIP language will do as well. ----

hiptape_hip_objects(saxpy_objects saxpy SOURCES saxpy.hip ARCHITECTURES gfx90a OPTIONS -O2 -g)
add_executable(saxpy ${saxpy_objects})
set_target_properties(saxpy PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(saxpy PRIVATE ${AMDHIP64})
hiptape_add_twin(saxpy_twin SOURCES saxpy.hip)  # Only for recording on an NVIDIA GPU.

hiptape_add_mock_test(saxpy.mock COMMAND saxpy OPTIONS --device mi210 --check)
hiptape_add_sweep_test(saxpy.sweep COMMAND saxpy)
# The trace comes from an NVIDIA H100, and from a build for HIP 5: with another major version, record it afresh.
hiptape_add_replay_test(saxpy.replay TRACE saxpy.hiptape TWIN saxpy_twin COMMAND saxpy)

# ---- A library, with unit tests that link to the mock. ----

hiptape_hip_objects(sum_objects sum SOURCES sum.hip ARCHITECTURES gfx90a OPTIONS -O2)
add_library(sum STATIC ${sum_objects})
set_target_properties(sum PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(sum PUBLIC ${AMDHIP64})

add_executable(sum_test sum_test.cpp)
target_link_libraries(sum_test PRIVATE sum hiptape::testing GTest::gmock GTest::gtest_main)
include(GoogleTest)
gtest_discover_tests(sum_test)
