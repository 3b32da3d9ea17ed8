#pragma once

#include "replay/format/print.hpp"
#include "src/cli/json.hpp"

namespace hiptape::cli {

// A call's parameters by name. Plain numbers are numbers, a dim3 is a list, and the rest is text as `dump` shows it.
inline Json arguments_json(const Printer& printer, const Record& record) {
  Json arguments = Json::object();
  const std::span<const Param> params = record.api().params;
  const Word* words = record.params().data();
  for (std::size_t i = 0; i < params.size(); ++i) {
    const Param& param = params[i];
    const Field& field = param.fields[0];
    Json& value = arguments[std::string(param.name)];
    if (param.pass == Pass::value && field.kind == Kind::natural) {
      value = words[0];
    } else if (param.pass == Pass::value && field.kind == Kind::integer && field.enumerators.empty()) {
      value = static_cast<std::int64_t>(words[0]);
    } else if (param.pass == Pass::copy && field.name == "x") {
      value = std::vector(words, words + param.fields.size());
    } else {
      value = printer.param(record, i);
    }
    words += param.pass == Pass::copy ? param.fields.size() : 1;
  }
  return arguments;
}

}  // namespace hiptape::cli
