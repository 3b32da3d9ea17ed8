hiptape_hip_objects(kernels testing SOURCES kernels.hip OPTIONS ${HIPTAPE_WARNINGS})
add_executable(testing_tests testing_test.cpp ${kernels} ${PROJECT_SOURCE_DIR}/examples/sum_test.cpp)
target_compile_definitions(testing_tests PRIVATE __HIP_PLATFORM_AMD__)
# The real library comes first on purpose: the mock has to answer all the same.
target_link_libraries(testing_tests PRIVATE ${HIPTAPE_AMDHIP64} hiptape::testing GTest::gmock GTest::gtest_main)
set_target_properties(testing_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
# All in one process, and twice, since each test has to find a fresh device.
add_test(NAME TestingLibrary COMMAND testing_tests --gtest_repeat=2)

add_test(NAME InstalledPackage
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package_test.sh ${PROJECT_BINARY_DIR})
add_test(NAME InstalledNotices COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/notices_test.sh ${PROJECT_BINARY_DIR})
set_tests_properties(InstalledNotices PROPERTIES SKIP_RETURN_CODE 77)
set_tests_properties(TestingLibrary InstalledPackage PROPERTIES TIMEOUT 600)
if(HIPTAPE_SANITIZE)
  # It checks what hiptape needs at run time, and builds programs that lack the sanitizer's runtime.
  set_tests_properties(InstalledPackage PROPERTIES DISABLED ON)
endif()
