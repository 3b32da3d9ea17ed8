# The libraries that go into the program. All lie in one folder, which the launcher finds beside its own.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/hiptape)
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)

add_library(hiptape-audit MODULE audit.cpp bare_libc.cpp)
target_compile_options(hiptape-audit PRIVATE -fno-builtin -fno-stack-protector -U_GLIBCXX_ASSERTIONS -O2)
target_link_options(hiptape-audit PRIVATE -nostartfiles)
file(GLOB host_sources CONFIGURE_DEPENDS host/*.cpp)
add_library(hiptape-host SHARED ${host_sources})
add_library(hiptape-heap MODULE heap.cpp)
foreach(library IN ITEMS hiptape-audit hiptape-heap hiptape-host)
  # These are in every process of the program, so they bring nothing but libc, and no sanitizer.
  target_compile_options(${library} PRIVATE -fno-exceptions -fno-sanitize=all -U_FORTIFY_SOURCE)
  target_link_options(${library} PRIVATE -fno-sanitize=all LINKER:--as-needed,-z,defs)
endforeach()

add_library(hiptape_settings STATIC settings.cpp)
target_link_libraries(hiptape_settings PUBLIC hiptape_format)

add_library(hiptape_session OBJECT backends.cpp passing.cpp version.cpp session.cpp)
target_link_libraries(hiptape_session PUBLIC hiptape_layers hiptape_settings)

# A sanitizer has to see each allocation, and the C++ runtime's locks.
if(NOT HIPTAPE_SANITIZE)
  add_library(hiptape_own_heap OBJECT own_heap.cpp)
  target_link_options(hiptape_own_heap INTERFACE LINKER:--wrap=malloc,--wrap=realloc,--wrap=free)
  set(own_runtime -static-libstdc++ -static-libgcc)
endif()

# A stand-in exports the real library's symbols and no others, and has its own copy of the C++ runtime.
function(add_stand_in target name abi soversion version_script)
  add_library(${target} SHARED exports.cpp)
  target_compile_definitions(${target} PRIVATE HIPTAPE_ABI=${abi})
  file(CONFIGURE OUTPUT ${target}.map CONTENT "${version_script}")
  target_link_options(${target} PRIVATE ${own_runtime}
                      LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/${target}.map
                      LINKER:--exclude-libs,ALL,--gc-sections,-z,nodelete)
  target_link_libraries(${target} PRIVATE hiptape-host ${ARGN})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} SUFFIX .so.${soversion} INSTALL_RPATH $ORIGIN)
  install(TARGETS ${target} DESTINATION lib/hiptape)
endfunction()

file(STRINGS ${PROJECT_SOURCE_DIR}/device/api/nodes.inc nodes REGEX "^HIPTAPE_NODE")
list(TRANSFORM nodes REPLACE ".*\\(([0-9]+), ([0-9]+)\\)" "\\1.\\2")
list(POP_FRONT nodes first)
foreach(abi_and_last_node IN ITEMS 5:5.6 6:6.4 7:7.99)
  string(REGEX MATCH "(.):(.*)" unused ${abi_and_last_node})
  set(abi ${CMAKE_MATCH_1})
  # Each symbol names its own node. These patterns only keep the first node's from being made local.
  set(script "hip_${first} { global: hip[A-Z]*; hiprtc*; __hip*; __gnu_?2?_ieee; _Z2?hip*; _ZN8hip_impl*; local: *; };\n")
  set(previous ${first})
  foreach(node IN LISTS nodes)
    if(node VERSION_LESS_EQUAL CMAKE_MATCH_2)
      string(APPEND script "hip_${node} {} hip_${previous};\n")
      set(previous ${node})
    endif()
  endforeach()
  if(abi EQUAL 7)
    string(APPEND script "hip_profiler_ext {} hip_7.2;\n")
  endif()
  add_stand_in(hiptape-hip${abi} amdhip64 ${abi} ${abi} "${script}" hiptape_session $<TARGET_NAME_IF_EXISTS:hiptape_own_heap>)
endforeach()
add_stand_in(hiptape-smi rocm_smi64 0 1 "{ global: rsmi_*; local: *; };" hiptape_base)

add_custom_target(hiptape_shim DEPENDS hiptape-audit hiptape-heap hiptape-hip5 hiptape-hip6 hiptape-hip7 hiptape-smi)
install(TARGETS hiptape-audit hiptape-heap hiptape-host DESTINATION lib/hiptape)
