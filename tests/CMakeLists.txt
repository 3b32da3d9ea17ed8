find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(bench)
add_subdirectory(debug)
add_subdirectory(numerics)

# The tests' own code is not worth optimising, and compiles in a fraction of the time without.
add_compile_options(-O0)
set(PROGRAMS ${PROJECT_BINARY_DIR}/programs)
file(MAKE_DIRECTORY ${PROGRAMS})

add_library(hiptape_test_support STATIC support/run.cpp)
target_compile_definitions(hiptape_test_support PRIVATE HIPTAPE_BUILD_DIR="${PROJECT_BINARY_DIR}"
                                                        HIPTAPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
set(HIPTAPE_TEST_TIMEOUT 180)
set(runtime "")
if(HIPTAPE_SANITIZE)
  set(HIPTAPE_TEST_TIMEOUT 1800)
  string(REGEX REPLACE "^(.).*" "libclang_rt.\\1san-x86_64.so" runtime ${HIPTAPE_SANITIZE})
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${runtime}
                  OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
target_compile_definitions(hiptape_test_support PRIVATE HIPTAPE_SANITIZER_RUNTIME="${runtime}")
target_link_libraries(hiptape_test_support PUBLIC GTest::gmock GTest::gtest_main)

add_subdirectory(programs)
add_subdirectory(api)
add_subdirectory(unit)
add_subdirectory(hostile)
add_subdirectory(testing)

set_source_files_properties(e2e/surface_test.cpp PROPERTIES
                            COMPILE_DEFINITIONS HIPTAPE_INSTALLED_HIP="${HIPTAPE_AMDHIP64}")

file(GLOB e2e_sources CONFIGURE_DEPENDS e2e/*.cpp)
add_executable(e2e_tests ${e2e_sources})
target_link_libraries(e2e_tests PRIVATE hiptape_test_support)
set_target_properties(e2e_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
gtest_discover_tests(e2e_tests DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT ${HIPTAPE_TEST_TIMEOUT})
