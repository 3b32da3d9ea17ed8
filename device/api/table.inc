// The API table: every function that the stand-ins export, and each fact about it, once.
//
//   API(id, name, node, traits, errors, (parameter, Role)...)   a call that returns hipError_t
//   API_RETURNING(Result, id, ...)                              one that returns something else
//   API_AND_SPT(node, id, ...)                                  with name_spt too, where stream 0 is the thread's own
//   API_IN_HIP_5(id, name, ...)                                 HIP 5's other layout of a call; the row is name_v5
//   PASSED_ON(id, name, node)                                   one that needs no GPU, and that ROCm's library answers
//   UNMODELLED(id, name, node)                                  one that is only exported and forwarded
//   EVENT(Result, id, name, traits, (parameter, Role)...)       no function: something else that traces hold
//   ALSO_AS(name, symbol, node)                                 another symbol for the same call
//
// `id` is the call's number in traces: never change or reuse one, nor the parameters behind it. `node` is its symbol
// version, inside from_6(), until_5() or until_6() if only some major versions of HIP have it.
// Traits and errors are in api.hpp, roles in roles.hpp. An API row's handler is hiptape::calls::name.
//
// Whoever includes this file defines those of the HIPTAPE_ macros below that it needs.
// clang-format off
#ifndef HIPTAPE_ROW
#define HIPTAPE_ROW(family, Result, id, name, node, traits, errors, ...)
#endif
#ifndef HIPTAPE_UNMODELLED_ROW
#define HIPTAPE_UNMODELLED_ROW(family, id, name, node)
#endif
#ifndef HIPTAPE_PASSED_ROW
#define HIPTAPE_PASSED_ROW HIPTAPE_UNMODELLED_ROW
#endif
#ifndef HIPTAPE_HIP_5_ROW
#define HIPTAPE_HIP_5_ROW(id, name, node, traits, errors, ...)
#endif
#ifndef HIPTAPE_EVENT_ROW
#define HIPTAPE_EVENT_ROW HIPTAPE_ROW
#endif
#ifndef HIPTAPE_ALIAS_ROW
#define HIPTAPE_ALIAS_ROW(name, symbol, node)
#endif
#ifndef HIPTAPE_SPT_ROW
#define HIPTAPE_SPT_ROW(spt_node, id, name, node, traits, errors, ...)
#endif

#define API(...) HIPTAPE_ROW(FAMILY, Status, __VA_ARGS__)
#define API_RETURNING(...) HIPTAPE_ROW(FAMILY, __VA_ARGS__)
#define UNMODELLED(...) HIPTAPE_UNMODELLED_ROW(FAMILY, __VA_ARGS__)
#define PASSED_ON(...) HIPTAPE_PASSED_ROW(FAMILY, __VA_ARGS__)
#define API_IN_HIP_5(id, name, node, ...) \
  API(id, name##_v5, unexported, __VA_ARGS__) HIPTAPE_HIP_5_ROW(id, name, node, __VA_ARGS__)
#define EVENT(Result, id, name, traits, ...) HIPTAPE_EVENT_ROW(FAMILY, Result, id, name, none, traits, NeverFails, __VA_ARGS__)
#define ALSO_AS(name, symbol, node) HIPTAPE_ALIAS_ROW(name, symbol, node)
#define API_AND_SPT(spt_node, ...) API(__VA_ARGS__) HIPTAPE_SPT_ROW(spt_node, __VA_ARGS__)

#define FAMILY device
#include "device/api/table/device.inc"
#undef FAMILY
#define FAMILY error
#include "device/api/table/error.inc"
#undef FAMILY
#define FAMILY memory
#include "device/api/table/memory.inc"
#include "device/api/table/pool.inc"
#undef FAMILY
#define FAMILY copy
#include "device/api/table/copy.inc"
#undef FAMILY
#define FAMILY set
#include "device/api/table/set.inc"
#undef FAMILY
#define FAMILY stream
#include "device/api/table/stream.inc"
#undef FAMILY
#define FAMILY event
#include "device/api/table/event.inc"
#undef FAMILY
#define FAMILY module
#include "device/api/table/module.inc"
#undef FAMILY
#define FAMILY launch
#include "device/api/table/launch.inc"
#undef FAMILY
#define FAMILY graph
#include "device/api/table/graph.inc"
#undef FAMILY
#define FAMILY texture
#include "device/api/table/texture.inc"
#undef FAMILY
#define FAMILY context
#include "device/api/table/context.inc"
#undef FAMILY
#define FAMILY interop
#include "device/api/table/interop.inc"
#undef FAMILY
#define FAMILY tools
#include "device/api/table/tools.inc"
#undef FAMILY
#define FAMILY smi
#include "device/api/table/smi.inc"
#undef FAMILY
#define FAMILY host
#include "device/api/table/host.inc"
#undef FAMILY

#undef API
#undef API_RETURNING
#undef UNMODELLED
#undef PASSED_ON
#undef API_IN_HIP_5
#undef EVENT
#undef ALSO_AS
#undef API_AND_SPT
#undef HIPTAPE_ROW
#undef HIPTAPE_UNMODELLED_ROW
#undef HIPTAPE_PASSED_ROW
#undef HIPTAPE_HIP_5_ROW
#undef HIPTAPE_EVENT_ROW
#undef HIPTAPE_ALIAS_ROW
#undef HIPTAPE_SPT_ROW
