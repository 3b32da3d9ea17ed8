set(module ${PROGRAMS}/fixtures.hsaco)
add_custom_command(
  OUTPUT ${module}
  COMMAND ${HIPTAPE_HIPCC} --genco --offload-arch=gfx90a ${CMAKE_CURRENT_SOURCE_DIR}/fixtures.hip -o ${module}
  DEPENDS fixtures.hip
  VERBATIM)
hiptape_hip_objects(fixtures api SOURCES fixtures.hip OPTIONS ${HIPTAPE_WARNINGS})

add_custom_target(api_fixtures DEPENDS ${fixtures} ${module})

function(add_api_tests name stand_in pattern)
  file(GLOB sources CONFIGURE_DEPENDS ${pattern})
  add_executable(${name} ${sources} ${fixtures})
  add_dependencies(${name} api_fixtures)
  target_compile_definitions(${name} PRIVATE HIPTAPE_FIXTURE_MODULE="${module}")
  target_link_libraries(${name} PRIVATE ${stand_in} hiptape-smi hiptape_base GTest::gtest_main)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROGRAMS})
endfunction()

add_api_tests(api_tests hiptape-hip6 *.cpp)
add_api_tests(api_tests_7 hiptape-hip7 hip7/*.cpp)
