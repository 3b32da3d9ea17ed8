find_package(fmt REQUIRED)
find_package(zstd REQUIRED)
find_library(HIPTAPE_STATIC_iberty libiberty.a REQUIRED)

add_library(hiptape_digest_avx2 OBJECT support/digest.cpp)
target_compile_options(hiptape_digest_avx2 PRIVATE -mavx2)
target_compile_definitions(hiptape_digest_avx2 PRIVATE HIPTAPE_AVX2_VARIANT)

# What both processes use: the API table, profiles, code objects.
file(GLOB base_sources CONFIGURE_DEPENDS api/*.cpp code/*.cpp profile/*.cpp support/*.cpp)
add_library(hiptape_base STATIC ${base_sources} $<TARGET_OBJECTS:hiptape_digest_avx2>)
target_link_libraries(hiptape_base PUBLIC zstd::libzstd_static ${HIPTAPE_STATIC_iberty})
if(HIPTAPE_FUZZ) # Tracing its search for a misspelt name would take nine tenths of the rule fuzzer's time.
  set_source_files_properties(support/text.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link)
endif()

# The model of HIP, and the back ends.
file(GLOB device_sources CONFIGURE_DEPENDS runtime/*.cpp runtime/calls/*.cpp mock/*.cpp hip/*.cpp cuda/*.cpp)
add_library(hiptape_device STATIC ${device_sources})
target_link_libraries(hiptape_device PUBLIC hiptape_base)
# A launch or an allocation passes through these. As one unit they inline into each other, which spares a quarter of its
# instructions; link-time optimisation would do that over again for each of seven libraries.
set_target_properties(hiptape_device PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(runtime/address_map.cpp runtime/allocating.cpp runtime/pools.cpp runtime/queueing.cpp
                            runtime/runtime.cpp runtime/calls/launch.cpp runtime/calls/memory.cpp mock/memory.cpp
                            mock/mock_engine.cpp mock/timeline.cpp PROPERTIES UNITY_GROUP hot_path)
