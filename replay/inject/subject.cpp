#include "replay/inject/subject.hpp"

#include <algorithm>

namespace hiptape {
namespace {

// HIP's names for the factors of a size, and for a device.
constexpr std::string_view kFactors[] = {"size",   "sizeBytes", "count",        "width",         "widthInBytes",
                                         "height", "depth",     "extent.width", "extent.height", "extent.depth"};
constexpr std::string_view kDevices[] = {"device", "deviceId", "ordinal", "dstDeviceId"};

bool is_among(std::span<const std::string_view> names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

// The D16 and D32 forms count elements.
std::uint64_t element_size(const Api& api) {
  if (api.family != Family::set) return 1;
  const auto has = [&](std::string_view part) { return api.name.find(part) != std::string_view::npos; };
  return has("D32") ? 4 : has("D16") ? 2 : 1;
}

}  // namespace

std::optional<std::uint64_t> size_of(const Call& call) {
  std::optional<std::uint64_t> size;
  for (std::size_t i = 0; i < call.api.params.size(); ++i) {
    const Param& param = call.api.params[i];
    const bool by_value = param.pass == Pass::value;
    if (!by_value && (param.is_output() || param.count != nullptr || call.args[i] == 0)) continue;
    for (const Field& field : param.fields) {
      if (field.kind != Kind::natural || !is_among(kFactors, by_value ? param.name : field.name)) continue;
      const Word factor = by_value ? call.args[i] : field.read(pointer_to(call.args[i]));
      Word product = 0;
      size = __builtin_mul_overflow(size.value_or(element_size(call.api)), factor, &product) ? UINT64_MAX : product;
    }
  }
  return size;
}

int device_of(const Call& call, Runtime& runtime) {
  for (std::size_t i = 0; i < call.api.params.size(); ++i) {
    const Param& param = call.api.params[i];
    if (param.pass != Pass::value) continue;
    if (is_among(kDevices, param.name)) return from_word<int>(call.args[i]);
    if (param.fields[0].kind != Kind::stream) continue;
    const std::scoped_lock lock(runtime.mutex);
    if (const Stream* stream = runtime.streams.find(Handle{call.args[i]})) return stream->device;
  }
  return call.thread->device;
}

const Function* function_of(const Call& call, Runtime& runtime) {
  for (std::size_t i = 0; i < call.api.params.size(); ++i) {
    const Param& param = call.api.params[i];
    const Kind kind = param.fields[0].kind;
    if (param.pass == Pass::value && (kind == Kind::kernel || kind == Kind::function)) {
      return runtime.find_function(*call.thread, kind, call.args[i]);
    }
  }
  return nullptr;
}

}  // namespace hiptape
