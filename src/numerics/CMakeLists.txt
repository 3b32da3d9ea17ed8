include(GNUInstallDirs)
find_package(Threads REQUIRED)
find_path(HIPTAPE_HIGHWAY_INCLUDES hwy/highway.h REQUIRED)

add_library(hiptape_numerics STATIC almost_equal.cpp counters.cpp)
add_library(hiptape::numerics ALIAS hiptape_numerics)
set_target_properties(hiptape_numerics PROPERTIES EXPORT_NAME numerics)
target_compile_features(hiptape_numerics PUBLIC cxx_std_20)
target_include_directories(hiptape_numerics SYSTEM PRIVATE ${HIPTAPE_HIGHWAY_INCLUDES})
target_link_libraries(hiptape_numerics PRIVATE Threads::Threads)

install(TARGETS hiptape_numerics EXPORT hiptape INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES almost_equal.hpp narrow_float.hpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/hiptape/numerics)

find_package(benchmark QUIET)
if(benchmark_FOUND AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_executable(almost_equal_benchmark EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/benchmarks/almost_equal_benchmark.cpp)
  target_link_libraries(almost_equal_benchmark PRIVATE hiptape::numerics benchmark::benchmark)
endif()
