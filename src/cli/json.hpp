#pragma once

#include <cstdio>
#include <nlohmann/json.hpp>

namespace hiptape::cli {

using Json = nlohmann::ordered_json;

// Text from a trace need not be valid UTF-8. A negative indent gives one line.
inline std::string json_text(const Json& json, int indent) {
  return json.dump(indent, ' ', true, Json::error_handler_t::replace);
}

inline void print_json(const Json& json, int indent) { std::puts(json_text(json, indent).c_str()); }

}  // namespace hiptape::cli
