# hiptape::mock5, mock6 and mock7: a stand-in's exports, the host library and the mock, as one library to link to.
add_library(hiptape_testing OBJECT injection.cpp mock_gpu.cpp rig.cpp)
target_link_libraries(hiptape_testing PUBLIC hiptape_layers)

foreach(header IN ITEMS gtest.hpp mock_gpu.hpp)
  configure_file(${header} ${PROJECT_BINARY_DIR}/include/hiptape/testing/${header} COPYONLY)
  install(FILES ${header} DESTINATION include/hiptape/testing)
endforeach()

foreach(abi IN ITEMS 5 6 7)
  set(target hiptape-mock${abi})
  # The stand-in's version nodes. The tests' interface and the wrapped clocks stay global, with no version.
  file(READ ${PROJECT_BINARY_DIR}/src/shim/hiptape-hip${abi}.map script)
  string(REPLACE "local: *;" "local: stand_in_*;" script "${script}")
  file(CONFIGURE OUTPUT ${target}.map CONTENT "${script}")

  add_library(${target} SHARED $<TARGET_OBJECTS:hiptape-hip${abi}> $<TARGET_OBJECTS:hiptape-host>)
  add_library(hiptape::mock${abi} ALIAS ${target})
  target_link_libraries(${target} PRIVATE hiptape_testing)
  target_link_options(${target} PRIVATE LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/${target}.map
                      LINKER:--exclude-libs,ALL,--gc-sections,-z,nodelete)
  target_compile_features(${target} INTERFACE cxx_std_17)
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
  # Not beside the stand-ins: this folder goes on a test's run path, where they would hide the real libraries.
  set_target_properties(${target} PROPERTIES EXPORT_NAME mock${abi}
                                             LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/hiptape/testing)
  install(TARGETS ${target} EXPORT hiptape DESTINATION lib/hiptape/testing INCLUDES DESTINATION include)
endforeach()
_hiptape_choose_testing_library(GLOBAL)
