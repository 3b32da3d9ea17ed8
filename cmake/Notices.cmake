# Installs the notices of the libraries that are compiled or linked into hiptape, from their Debian packages.
set(packages
  libbz2-dev libcapnp-dev libcli11-dev libdw-dev libelf-dev libfmt-dev libiberty-dev liblzma-dev libmsgpack-cxx-dev
  libtomlplusplus-dev libxxhash-dev libzstd-dev nlohmann-json3-dev zlib1g-dev)
if(TARGET hiptape-bench)
  list(APPEND packages libamdhip64-dev libhwy-dev libopenblas-dev libyaml-cpp-dev rocm-device-libs)
endif()
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.a OUTPUT_VARIABLE runtime)
if(runtime MATCHES "/([0-9]+)/libstdc")
  list(APPEND packages libstdc++-${CMAKE_MATCH_1}-dev)  # Its notice covers libgcc too.
endif()

set(folder share/doc/hiptape/third-party)
set(licences)
foreach(package IN LISTS packages)
  file(REAL_PATH /usr/share/doc/${package}/copyright notice)
  if(NOT EXISTS ${notice})
    list(APPEND missing_notices ${package})
    continue()
  endif()
  install(FILES ${notice} DESTINATION ${folder} RENAME ${package}.copyright)
  # A notice gives a common licence only by its path, which a tarball's machine may not have.
  file(READ ${notice} text)
  string(REGEX MATCHALL "/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]" named "${text}")
  list(APPEND licences ${named})
endforeach()
list(REMOVE_DUPLICATES licences)
foreach(licence IN LISTS licences)
  cmake_path(GET licence FILENAME name)
  file(REAL_PATH ${licence} licence)
  install(FILES ${licence} DESTINATION ${folder}/common-licenses RENAME ${name})
endforeach()

execute_process(COMMAND dpkg-query --show "--showformat=\${Package} \${source:Package}=\${source:Version}\n" ${packages}
                OUTPUT_FILE ${PROJECT_BINARY_DIR}/sources.txt ERROR_QUIET)
install(FILES ${PROJECT_BINARY_DIR}/sources.txt DESTINATION ${folder} OPTIONAL)
if(missing_notices)
  install(CODE "message(WARNING \"Add the notices of these before you distribute hiptape: ${missing_notices}\")")
endif()
