# The CMake package, and CPack's .deb and tarball. Each target's own folder says where it is installed.
include(CMakePackageConfigHelpers)

set(package_folder lib/cmake/hiptape)
write_basic_package_version_file(hiptapeConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT hiptape NAMESPACE hiptape:: FILE hiptapeTargets.cmake DESTINATION ${package_folder})
install(FILES cmake/hiptapeConfig.cmake ${PROJECT_BINARY_DIR}/hiptapeConfigVersion.cmake
              cmake/HiptapeHip.cmake cmake/HiptapeTests.cmake cmake/HiptapeTwin.cmake
        DESTINATION ${package_folder})
install(DIRECTORY cmake/twin DESTINATION ${package_folder})
install(DIRECTORY docs examples DESTINATION share/doc/hiptape USE_SOURCE_PERMISSIONS PATTERN build EXCLUDE)
install(FILES README.md DESTINATION share/doc/hiptape OPTIONAL)
install(FILES LICENSE DESTINATION share/doc/hiptape RENAME copyright)
include(cmake/Notices.cmake)

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_CONTACT "The hiptape developers")
set(CPACK_PACKAGE_DESCRIPTION "Runs unmodified HIP programs on a mock GPU, records them on a real one,
and replays them on none.")
set(CPACK_PACKAGE_FILE_NAME hiptape-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# Not dpkg-shlibdeps, which would add ROCm for hiptape-bench: under hiptape that runs without.
execute_process(COMMAND getconf GNU_LIBC_VERSION OUTPUT_VARIABLE glibc ERROR_QUIET)
string(REGEX MATCH "[0-9.]+" glibc "${glibc}")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= ${glibc}), libgcc-s1, libstdc++6")
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  string(REGEX MATCH "^[0-9]+" gcc ${CMAKE_CXX_COMPILER_VERSION})
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS " (>= ${gcc})")
endif()
include(CPack)
