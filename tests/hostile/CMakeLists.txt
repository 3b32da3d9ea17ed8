add_executable(hostile_test code_test.cpp hostile_test.cpp)
target_link_libraries(hostile_test PRIVATE hiptape_test_support hiptape_trace)
set_target_properties(hostile_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
gtest_discover_tests(hostile_test DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT ${HIPTAPE_TEST_TIMEOUT})
