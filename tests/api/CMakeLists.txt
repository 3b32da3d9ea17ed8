set(module ${PROGRAMS}/fixtures.hsaco)
add_custom_command(
  OUTPUT ${module}
  COMMAND ${HIPTAPE_HIPCC} --genco --offload-arch=gfx90a ${CMAKE_CURRENT_SOURCE_DIR}/fixtures.hip -o ${module}
  DEPENDS fixtures.hip
  VERBATIM)
hiptape_hip_objects(fixtures api SOURCES fixtures.hip OPTIONS ${HIPTAPE_WARNINGS})

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(api_tests ${sources} ${fixtures} ${module})
target_compile_definitions(api_tests PRIVATE HIPTAPE_FIXTURE_MODULE="${module}")
target_link_libraries(api_tests PRIVATE hiptape-hip6 hiptape-smi hiptape_base GTest::gtest_main)
set_target_properties(api_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROGRAMS})
