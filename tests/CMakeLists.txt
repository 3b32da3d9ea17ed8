find_package(GTest REQUIRED)
include(GoogleTest)
add_subdirectory(bench)
add_subdirectory(debug)
