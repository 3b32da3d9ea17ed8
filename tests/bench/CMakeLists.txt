hiptape_add_twin(twin_names SOURCES twin_names.hip)
if(TARGET twin_names)
  hiptape_hip_objects(object twin_names SOURCES twin_names.hip)
  add_custom_target(twin_names_object ALL DEPENDS ${object})
  add_test(NAME Twin.HasTheNamesThatHipccGives
           COMMAND ${CMAKE_COMMAND} -DOBJECT=${object} -DPTX=${CMAKE_CURRENT_BINARY_DIR}/twin_names.twin/twin.ptx
                   -DAT_LEAST=13 -P ${CMAKE_CURRENT_SOURCE_DIR}/twin_names_test.cmake)
endif()

add_executable(bench_test emulator.cpp host_logic_test.cpp kernels_test.cpp)
target_compile_definitions(bench_test PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(bench_test PRIVATE -O1 -fno-strict-aliasing -Wno-unknown-pragmas)
if(HIPTAPE_SANITIZE)
  # The emulator switches stacks, which ThreadSanitizer cannot follow. With k = 0 the kernels step a null pointer that
  # they never read.
  set_source_files_properties(emulator.cpp kernels_test.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread,pointer-overflow)
endif()
target_link_libraries(bench_test PRIVATE hiptape_bench_logic GTest::gmock_main)
set_target_properties(bench_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
gtest_discover_tests(bench_test)
