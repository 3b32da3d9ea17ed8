find_package(CapnProto REQUIRED)

# What both processes use: records, and the memory that they share.
file(GLOB format_sources CONFIGURE_DEPENDS format/*.cpp link/*.cpp)
add_library(hiptape_format STATIC ${format_sources})
target_link_libraries(hiptape_format PUBLIC hiptape_base)

# The layers in the program's process.
file(GLOB layer_sources CONFIGURE_DEPENDS capture/*.cpp inject/*.cpp check/*.cpp record/*.cpp play/*.cpp)
add_library(hiptape_layers STATIC ${layer_sources})
target_link_libraries(hiptape_layers PUBLIC hiptape_format hiptape_device)

# The trace file, for the hiptape process alone: Debian's static libkj cannot go into a shared object.
set(CAPNPC_SRC_PREFIX ${PROJECT_SOURCE_DIR})
set(CAPNPC_OUTPUT_DIR ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${CAPNPC_OUTPUT_DIR})
capnp_generate_cpp(schema_sources schema_headers trace/trace.capnp)
set_property(SOURCE ${schema_sources} PROPERTY COMPILE_OPTIONS -include replay/trace/kj_comparisons.hpp)
find_library(HIPTAPE_STATIC_capnp libcapnp.a REQUIRED)
find_library(HIPTAPE_STATIC_kj libkj.a REQUIRED)

file(GLOB trace_sources CONFIGURE_DEPENDS trace/*.cpp)
add_library(hiptape_trace STATIC ${trace_sources} ${schema_sources} ${schema_headers})
target_include_directories(hiptape_trace SYSTEM PUBLIC ${CAPNPC_OUTPUT_DIR})
target_link_libraries(hiptape_trace PUBLIC hiptape_format ${HIPTAPE_STATIC_capnp} ${HIPTAPE_STATIC_kj})
