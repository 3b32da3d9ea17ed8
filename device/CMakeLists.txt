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

# The model of HIP, and the back ends.
file(GLOB device_sources CONFIGURE_DEPENDS runtime/*.cpp runtime/calls/*.cpp mock/*.cpp hip/*.cpp cuda/*.cpp)
add_library(hiptape_device STATIC ${device_sources})
target_link_libraries(hiptape_device PUBLIC hiptape_base)
