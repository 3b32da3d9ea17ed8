find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp sweep/*.cpp)
add_executable(hiptape ${sources})
target_compile_definitions(hiptape PRIVATE HIPTAPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(hiptape PRIVATE hiptape_trace hiptape_settings hiptape_debug CLI11::CLI11
                                      nlohmann_json::nlohmann_json)
add_dependencies(hiptape hiptape_shim)
add_executable(hiptape::hiptape ALIAS hiptape)
install(TARGETS hiptape EXPORT hiptape DESTINATION bin)
