include(GNUInstallDirs)
set(HIPTAPE_BENCH_ARCHITECTURES gfx908 gfx90a gfx1030 CACHE STRING "The AMD GPUs that hiptape-bench has code for")
find_library(HIPTAPE_AMDHIP64 amdhip64 HINTS ENV ROCM_PATH PATHS /opt/rocm PATH_SUFFIXES lib REQUIRED)
set(sources fill.hip gemm.hip)

hiptape_hip_objects(objects kernels SOURCES ${sources} ARCHITECTURES ${HIPTAPE_BENCH_ARCHITECTURES}
                    OPTIONS -O3 -I${PROJECT_SOURCE_DIR} ${HIPTAPE_WARNINGS})
add_library(hiptape_kernels STATIC ${objects})
set_target_properties(hiptape_kernels PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(hiptape_kernels INTERFACE ${HIPTAPE_AMDHIP64})

set(twin ${PROJECT_BINARY_DIR}/share/hiptape/hiptape-bench.fatbin)
hiptape_add_twin(hiptape_bench_twin SOURCES ${sources} OUTPUT ${twin} OPTIONS -I${PROJECT_SOURCE_DIR})
if(TARGET hiptape_bench_twin)
  install(FILES ${twin} DESTINATION ${CMAKE_INSTALL_DATADIR}/hiptape)
endif()
