// The exported functions of one stand-in, made from the API table. HIPTAPE_ABI says which: 5, 6 or 7 for
// libamdhip64, and 0 for librocm_smi64.
#include <dlfcn.h>

#include "device/api/roles.hpp"
#include "device/host.hpp"
#include "device/runtime/thread_state.hpp"
#include "src/shim/session.hpp"

namespace hiptape {

#if HIPTAPE_ABI == 0
// ROCm SMI's calls join the HIP stand-in's session, which a program that uses SMI alone has yet to load.
void dispatch(Call& call) noexcept {
  if (hiptape_process.entry == nullptr) dlopen("libamdhip64.so", RTLD_NOW);
  hiptape_process.entry.load()(call);
}
#else
// Those of the releases that the stand-ins have been checked against, where there is one.
constexpr HipVersion kVersions[] = {hip_version(5, 2, 21153), hip_version(6, 4, 43484), hip_version(7, 2)};
const HipVersion kStandInVersion = kVersions[HIPTAPE_ABI - 5];
#endif

using namespace role;

// A launch by <<<...>>> is three calls. The first two concern no layer or back end, and so skip them all.
template <ApiIndex Index, class Result, class... Args>
[[gnu::always_inline]] static inline Result enter([[maybe_unused]] bool per_thread_stream, const Args&... args) {
  if constexpr (Index == ApiIndex::__hipPushCallConfiguration) {
    return this_thread().push_configuration(args...);
  } else if constexpr (Index == ApiIndex::__hipPopCallConfiguration) {
    return this_thread().pop_configuration(args...);
  } else {
    Word words[] = {to_word(args)..., 0};
    Call call{.api = api_at(Index), .args = words, .per_thread_stream = per_thread_stream};
    dispatch(call);
    if constexpr (!std::is_void_v<Result>) return from_word<Result>(call.result);
  }
}

// clang-format off

// HIPTAPE_AT_node(X, ...) is X("@@version", ...) if this library has that version node, and nothing if not.
#define HIPTAPE_HAS(version, X, ...) X(version, __VA_ARGS__)
#define HIPTAPE_LACKS(...)
#if HIPTAPE_ABI == 0
#define HIPTAPE_AT_none(...) HIPTAPE_HAS("", __VA_ARGS__)
#define HIPTAPE_NAMING(symbol, version) ".globl " symbol "\n.set " symbol ", stand_in_" symbol
#define HIPTAPE_FROM_5 HIPTAPE_LACKS
#else
#define HIPTAPE_AT_none HIPTAPE_LACKS
#define HIPTAPE_NAMING(symbol, version) ".symver stand_in_" symbol ", " symbol version
#define HIPTAPE_FROM_5 HIPTAPE_HAS
#endif
#if HIPTAPE_ABI >= 6
#define HIPTAPE_FROM_6 HIPTAPE_HAS
#define HIPTAPE_AT_from_6(node) HIPTAPE_AT_##node
#define HIPTAPE_AT_until_5(node) HIPTAPE_LACKS
#else
#define HIPTAPE_FROM_6 HIPTAPE_LACKS
#define HIPTAPE_AT_from_6(node) HIPTAPE_LACKS
#define HIPTAPE_AT_until_5(node) HIPTAPE_AT_##node
#endif
#if HIPTAPE_ABI >= 7
#define HIPTAPE_FROM_7 HIPTAPE_HAS
#define HIPTAPE_AT_until_6(node) HIPTAPE_LACKS
#else
#define HIPTAPE_FROM_7 HIPTAPE_LACKS
#define HIPTAPE_AT_until_6(node) HIPTAPE_AT_##node
#endif
#define HIPTAPE_AT_unexported HIPTAPE_LACKS
#define HIPTAPE_AT_v4_2(...) HIPTAPE_FROM_5("@@hip_4.2", __VA_ARGS__)
#define HIPTAPE_AT_v4_3(...) HIPTAPE_FROM_5("@@hip_4.3", __VA_ARGS__)
#define HIPTAPE_AT_v4_4(...) HIPTAPE_FROM_5("@@hip_4.4", __VA_ARGS__)
#define HIPTAPE_AT_v4_5(...) HIPTAPE_FROM_5("@@hip_4.5", __VA_ARGS__)
#define HIPTAPE_AT_v5_0(...) HIPTAPE_FROM_5("@@hip_5.0", __VA_ARGS__)
#define HIPTAPE_AT_v5_1(...) HIPTAPE_FROM_5("@@hip_5.1", __VA_ARGS__)
#define HIPTAPE_AT_v5_2(...) HIPTAPE_FROM_5("@@hip_5.2", __VA_ARGS__)
#define HIPTAPE_AT_v5_3(...) HIPTAPE_FROM_5("@@hip_5.3", __VA_ARGS__)
#define HIPTAPE_AT_v5_5(...) HIPTAPE_FROM_5("@@hip_5.5", __VA_ARGS__)
#define HIPTAPE_AT_v5_6(...) HIPTAPE_FROM_5("@@hip_5.6", __VA_ARGS__)
#define HIPTAPE_AT_v6_0(...) HIPTAPE_FROM_6("@@hip_6.0", __VA_ARGS__)
#define HIPTAPE_AT_v6_1(...) HIPTAPE_FROM_6("@@hip_6.1", __VA_ARGS__)
#define HIPTAPE_AT_v6_2(...) HIPTAPE_FROM_6("@@hip_6.2", __VA_ARGS__)
#define HIPTAPE_AT_v6_4(...) HIPTAPE_FROM_6("@@hip_6.4", __VA_ARGS__)
#define HIPTAPE_AT_v6_5(...) HIPTAPE_FROM_7("@@hip_6.5", __VA_ARGS__)
#define HIPTAPE_AT_v7_1(...) HIPTAPE_FROM_7("@@hip_7.1", __VA_ARGS__)
#define HIPTAPE_AT_v7_2(...) HIPTAPE_FROM_7("@@hip_7.2", __VA_ARGS__)
#define HIPTAPE_AT_v7_14(...) HIPTAPE_FROM_7("@@hip_7.14", __VA_ARGS__)
#define HIPTAPE_AT_v7_15(...) HIPTAPE_FROM_7("@@hip_7.15", __VA_ARGS__)
#define HIPTAPE_AT_v7_16(...) HIPTAPE_FROM_7("@@hip_7.16", __VA_ARGS__)
#define HIPTAPE_AT_v7_17(...) HIPTAPE_FROM_7("@@hip_7.17", __VA_ARGS__)
#define HIPTAPE_AT_v7_18(...) HIPTAPE_FROM_7("@@hip_7.18", __VA_ARGS__)
#define HIPTAPE_AT_profiler_ext(...) HIPTAPE_FROM_7("@@hip_profiler_ext", __VA_ARGS__)

#define HIPTAPE_PARAM_NAME(name, ...) name
#define HIPTAPE_FUNCTION(version, api, symbol, per_thread_stream, Type, ...)                                           \
  extern "C" [[gnu::visibility("default")]] Type stand_in_##symbol(HIPTAPE_EACH(HIPTAPE_PARAM_DECLARATION, __VA_ARGS__)) { \
    return enter<ApiIndex::api, Type>(per_thread_stream __VA_OPT__(, HIPTAPE_EACH(HIPTAPE_PARAM_NAME, __VA_ARGS__)));  \
  }                                                                                                                    \
  asm(HIPTAPE_NAMING(#symbol, version));
#define HIPTAPE_ALIAS(version, api, symbol) \
  asm(".globl stand_in_" #symbol "\n.set stand_in_" #symbol ", stand_in_" #api "\n" HIPTAPE_NAMING(#symbol, version));

#define HIPTAPE_ROW(family, Result, id, name, node, traits, errors, ...) \
  HIPTAPE_AT_##node(HIPTAPE_FUNCTION, name, name, false, Result::Type, __VA_ARGS__)
#define HIPTAPE_SPT_ROW(spt_node, id, name, node, traits, errors, ...) \
  HIPTAPE_AT_##spt_node(HIPTAPE_FUNCTION, name, name##_spt, true, Error, __VA_ARGS__)
#define HIPTAPE_HIP_5_ROW(id, name, node, traits, errors, ...) \
  HIPTAPE_AT_until_5(node)(HIPTAPE_FUNCTION, name##_v5, name, false, Error, __VA_ARGS__)
#define HIPTAPE_ALIAS_ROW(name, symbol, node) HIPTAPE_AT_##node(HIPTAPE_ALIAS, name, symbol)
#define HIPTAPE_EVENT_ROW(...)
// Its signature is unknown. These take in the argument registers, and the words above them on the stack.
#define HIPTAPE_UNMODELLED_ROW(family, id, name, node)                                                     \
  HIPTAPE_AT_##node(HIPTAPE_FUNCTION, name, name, false, Word, (a, Size), (b, Size), (c, Size), (d, Size), \
                    (e, Size), (f, Size), (g, Size), (h, Size), (i, Size), (j, Size), (k, Size), (l, Size), \
                    (m, Size), (n, Size), (o, Size), (p, Size))
#include "device/api/table.inc"

// clang-format on

}  // namespace hiptape
