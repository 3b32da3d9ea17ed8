find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
# Static where possible, so that the program can be copied to a GPU machine that has only a C++ runtime.
find_library(HIPTAPE_OPENBLAS NAMES libopenblas.a openblas REQUIRED)
find_library(HIPTAPE_YAML_CPP NAMES libyaml-cpp.a yaml-cpp REQUIRED)

# The logic that makes no HIP call.
add_library(hiptape_bench_logic STATIC
  command_line.cpp csv.cpp cu_mask.cpp options.cpp plan.cpp problem.cpp reference.cpp verifier.cpp yaml_input.cpp)
target_compile_definitions(hiptape_bench_logic PUBLIC __HIP_PLATFORM_AMD__ PRIVATE HIPTAPE_BENCH_VERSION="${PROJECT_VERSION}")
# Printed errors must not depend on whether the CPU has FMA.
target_compile_options(hiptape_bench_logic PRIVATE -ffp-contract=off)
target_link_libraries(hiptape_bench_logic
  PUBLIC fmt::fmt-header-only hiptape::numerics
  PRIVATE CLI11::CLI11 ${HIPTAPE_OPENBLAS} ${HIPTAPE_YAML_CPP} Threads::Threads)

add_executable(hiptape-bench benchmark.cpp device_matrices.cpp gpu.cpp health.cpp main.cpp)
target_link_libraries(hiptape-bench PRIVATE hiptape_bench_logic hiptape_kernels)
install(TARGETS hiptape-bench)
