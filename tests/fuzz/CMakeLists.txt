# libFuzzer targets. run.sh builds and runs them.
foreach(name IN ITEMS code rule trace)
  add_executable(${name}_fuzzer ${name}_fuzzer.cpp)
  target_link_libraries(${name}_fuzzer PRIVATE hiptape_format)
  target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
endforeach()
target_sources(trace_fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/src/cli/ledger.cpp)
target_link_libraries(trace_fuzzer PRIVATE hiptape_trace)
