hiptape_add_twin(twin_names SOURCES twin_names.hip)
if(TARGET twin_names)
  hiptape_hip_objects(object twin_names SOURCES twin_names.hip)
  add_custom_target(twin_names_object ALL DEPENDS ${object})
  add_test(NAME Twin.HasTheNamesThatHipccGives
           COMMAND ${CMAKE_COMMAND} -DOBJECT=${object} -DPTX=${CMAKE_CURRENT_BINARY_DIR}/twin_names.twin/twin.ptx
                   -DAT_LEAST=11 -P ${CMAKE_CURRENT_SOURCE_DIR}/twin_names_test.cmake)
endif()
