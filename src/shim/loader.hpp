// What the launcher, the audit module and the host library agree on about loading.
#pragma once

namespace hiptape::loader {

inline constexpr const char* kAuditModule = "libhiptape-audit.so";
inline constexpr const char* kHostLibrary = "libhiptape-host.so";
inline constexpr const char* kHeapLibrary = "libhiptape-heap.so";

// Set for the hip back end: the loader has to search for the real libraries before it is given the stand-ins.
inline constexpr const char* kFindRealVariable = "HIPTAPE_FIND_REAL";
// The major version that a bare libamdhip64.so stands for where there is no real one to ask. The default is 6.
inline constexpr const char* kHipMajorVariable = "HIPTAPE_HIP_MAJOR";
// "/NAME/NAME/": programs that load HIP at their first clock reading, since the trace holds readings from then on.
inline constexpr const char* kLoadEarlyVariable = "HIPTAPE_LOAD_EARLY";
// "1": hiptape runs on a second stack. The launcher sets it to record or replay, unless the user has set it.
inline constexpr const char* kOwnStackVariable = "HIPTAPE_OWN_STACK";

}  // namespace hiptape::loader
