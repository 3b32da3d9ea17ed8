add_library(debug_stack_printer OBJECT stack_printer.cpp)
target_compile_options(debug_stack_printer PRIVATE -O0 -fno-sanitize=all)  # it counts its own frames

add_executable(debug_test debug_info_test.cpp)
target_link_libraries(debug_test PRIVATE hiptape_debug GTest::gtest_main)
target_compile_options(debug_test PRIVATE -O0)
target_compile_definitions(debug_test PRIVATE FIXTURES="${CMAKE_CURRENT_BINARY_DIR}" OBJCOPY="${CMAKE_OBJCOPY}")
gtest_discover_tests(debug_test)

# Builds kernels.hip into the program <name>, and keeps what it prints in <name>.stacks.
function(add_debug_fixture name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "COMPILE;LINK")
  hiptape_hip_objects(objects ${name} SOURCES kernels.hip OPTIONS ${arg_COMPILE})
  add_executable(debug_${name} ${objects} $<TARGET_OBJECTS:debug_stack_printer>)
  set_target_properties(debug_${name} PROPERTIES
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} LINKER_LANGUAGE CXX)
  target_link_options(debug_${name} PRIVATE -fno-sanitize=all ${arg_LINK})
  add_custom_command(TARGET debug_${name} POST_BUILD COMMAND debug_${name} > ${name}.stacks)
  add_dependencies(debug_test debug_${name})
endfunction()

add_debug_fixture(unoptimized COMPILE -O0 -gdwarf-5 LINK -pie -Wl,--build-id=0xabcdef12)
add_debug_fixture(optimized COMPILE -O2 -gdwarf-5 LINK -no-pie -Wl,--build-id=none)
add_debug_fixture(host_only COMPILE -O2 -gdwarf-4 -Xarch_device -g0 LINK -pie)
