# Gives the symbols of internal linkage in nvcc's PTX the names that hipcc gives them.
#
#   cmake -DINPUT=<ptx> -DOUTPUT=<ptx> -P MatchNames.cmake
#
#                         nvcc                                  hipcc
#   unnamed namespace     _ZN36_GLOBAL__N__<hash>4fillEPi       _ZN12_GLOBAL__N_14fillEPi
#   static kernel         _ZN2ns4fillEPi, not .visible          _ZN2nsL4fillEPi
#   static variable       _ZN34_INTERNAL_<hash>2ns5tableE       _ZN2nsL5tableE
cmake_minimum_required(VERSION 3.25)

# Sets <variable> to the <length><identifier> that <text> starts with, or to nothing.
function(first_component variable text)
  set(component "")
  if(text MATCHES "^[0-9]+")
    string(LENGTH ${CMAKE_MATCH_0} digits)
    math(EXPR length "${digits} + ${CMAKE_MATCH_0}")
    string(SUBSTRING ${text} 0 ${length} component)
  endif()
  set(${variable} "${component}" PARENT_SCOPE)
endfunction()

# Renames <symbol> in `ptx`, with the L of internal linkage before the last component of its qualified name.
function(mark_static symbol)
  string(REGEX MATCH "^_ZN?" head ${symbol})
  string(REGEX REPLACE "^_ZN?" "" tail ${symbol})
  while(head MATCHES "^_ZN")
    first_component(scope ${tail})
    string(LENGTH "${scope}" length)
    string(SUBSTRING ${tail} ${length} -1 rest)
    if(NOT rest MATCHES "^[0-9]")
      break()
    endif()
    if(NOT scope MATCHES "^[0-9]+_INTERNAL_")
      string(APPEND head ${scope})
    endif()
    set(tail ${rest})
  endwhile()
  if(NOT head MATCHES "_GLOBAL__N_1")
    string(APPEND head L)
  endif()
  # A kernel's parameters are called <symbol>_param_<n>.
  string(REGEX REPLACE "${symbol}(_param_|[^A-Za-z0-9_])" "${head}${tail}\\1" ptx "${ptx}")
  set(ptx "${ptx}" PARENT_SCOPE)
endfunction()

file(READ ${INPUT} ptx)

# The hash holds the name of the file, which is always twin.cu, so the component's length has two digits.
if(ptx MATCHES "[0-9][0-9]_GLOBAL__N__[A-Za-z0-9_]+")
  first_component(unnamed ${CMAKE_MATCH_0})
  string(REPLACE ${unnamed} 12_GLOBAL__N_1 ptx "${ptx}")
endif()

string(REGEX MATCHALL "\n\\.entry _Z[A-Za-z0-9_]+" kernels "${ptx}")
list(FILTER kernels EXCLUDE REGEX "_GLOBAL__N_1")
string(REGEX MATCHALL "\n\\.(global|const) [^\n=]* _ZN[0-9]+_INTERNAL_[A-Za-z0-9_]+" variables "${ptx}")
foreach(declaration IN LISTS kernels variables)
  string(REGEX MATCH "_Z[A-Za-z0-9_]+$" symbol "${declaration}")
  mark_static(${symbol})
endforeach()

file(WRITE ${OUTPUT} "${ptx}")
