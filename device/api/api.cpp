#include "device/api/api.hpp"

#include <algorithm>
#include <array>

#include "device/api/roles.hpp"

namespace hiptape {
namespace {

using namespace role;
using namespace trait;

template <class Role>
constexpr Param describe(std::string_view name) {
  return {name, Role::pass, Role::fields, Role::size, Role::count};
}

template <class... Params>
constexpr std::array<Param, sizeof...(Params)> param_list(Params... params) {
  return {params...};
}

#define HIPTAPE_DESCRIBE(name, ...) describe<__VA_ARGS__>(#name)
#define HIPTAPE_ROW(family, Result, id, name, node, traits, errors, ...) \
  constexpr auto name##_params = param_list(HIPTAPE_EACH(HIPTAPE_DESCRIBE, __VA_ARGS__));
#include "device/api/table.inc"

constexpr Api with_derived_facts(Api api) {
  if (!api.errors.empty() && api.errors.front() == Error::Success) api.errors = {};
  for (const Param& param : api.params) {
    api.has_outputs |= param.is_output();
    for (const Field& field : param.fields) api.has_callback |= field.kind == Kind::user_data;
    api.words = static_cast<std::uint16_t>(api.words + (param.pass == Pass::copy ? param.fields.size() : 1));
  }
  return api;
}

// "v4_2" is hip_4.2, and so on; "none" is no version.
#define HIPTAPE_NODE(major, minor) \
  [[maybe_unused]] constexpr std::string_view v##major##_##minor = "hip_" #major "." #minor;
#include "device/api/nodes.inc"
constexpr std::string_view profiler_ext = "hip_profiler_ext";
constexpr std::string_view none, unexported;
constexpr auto from_6 = [](std::string_view node) { return node; };
constexpr auto until_5 = from_6, until_6 = from_6;

constexpr Returns status_of(Family family) { return family == Family::smi ? Returns::smi_status : Returns::status; }

}  // namespace

#define HIPTAPE_API(family, returns, name, node, traits, errors, params)                                             \
  with_derived_facts({ApiId::name, static_cast<std::uint16_t>(ApiIndex::name), #name, node, Family::family, returns, \
                      traits, errors, params, false, false, 0}),
constexpr Api kApis[kApiCount] = {
#define HIPTAPE_ROW(family, Result, id, name, node, traits, errors, ...) \
  HIPTAPE_API(family, Result::returns, name, node, traits, errors, name##_params)
#define HIPTAPE_UNMODELLED_ROW(family, id, name, node) \
  HIPTAPE_API(family, status_of(Family::family), name, node, Unmodelled, {}, {})
#define HIPTAPE_PASSED_ROW(family, id, name, node) HIPTAPE_API(family, Returns::number, name, node, PassedOn, {}, {})
#include "device/api/table.inc"
};

namespace {

constexpr std::size_t kIdLimit = static_cast<std::size_t>(std::ranges::max(kApis, {}, &Api::id).id) + 1;

constexpr auto kIndices = [] {
  std::array<std::uint16_t, kIdLimit> indices{};
  indices.fill(kApiCount);
  for (const Api& api : kApis) indices[static_cast<std::size_t>(api.id)] = api.index;
  return indices;
}();
static_assert(std::ranges::count(kIndices, kApiCount) == kIdLimit - kApiCount, "an id is repeated");

}  // namespace

constinit const std::span<const std::uint16_t> detail::kIndexById = kIndices;

const Api* find_api(std::string_view name) {
  const Api* found = std::ranges::find(kApis, name, &Api::name);
  return found == std::end(kApis) ? nullptr : found;
}

std::string_view name_of(Family family) {
  constexpr std::string_view kNames[] = {"device",  "error",  "memory", "copy",  "set",     "stream",
                                         "event",   "module", "launch", "graph", "texture", "context",
                                         "interop", "tools",  "smi",    "host"};
  static_assert(std::size(kNames) == static_cast<std::size_t>(Family::host) + 1);
  return kNames[static_cast<std::size_t>(family)];
}

Word Field::read(const std::byte* element) const {
  if (tag >= 0 && load<std::int32_t>(element) != tag) return 0;
  if (derive != nullptr) return derive(element);
  const std::byte* place = element + offset;
  switch (size) {
    case 1: return load<std::uint8_t>(place);
    case 2: return load<std::uint16_t>(place);
    case 4: return kind == Kind::integer ? to_word(load<std::int32_t>(place)) : load<std::uint32_t>(place);
    default: return load<Word>(place);
  }
}

Call::Slot Call::find_field(Kind kind) const {
  for (std::size_t i = 0; i < api.params.size(); ++i) {
    if (api.params[i].pass == Pass::value || args[i] == 0) continue;
    for (const Field& field : api.params[i].fields) {
      const bool is_held = field.tag < 0 || load<std::int32_t>(pointer_to(args[i])) == field.tag;
      if (field.kind == kind && is_held) return {i, &field};
    }
  }
  return {};
}

int Call::find(Kind kind) const {
  const auto found = std::ranges::find_if(
      api.params, [&](const Param& param) { return param.pass == Pass::value && param.fields[0].kind == kind; });
  return found == api.params.end() ? -1 : static_cast<int>(found - api.params.begin());
}

}  // namespace hiptape
