#include "src/cli/call_json.hpp"

#include "src/cli/json.hpp"

namespace hiptape::cli {
namespace {

constexpr auto kNeedsEscape = [] {
  std::array<bool, 256> table{};
  for (std::size_t byte = 0; byte < table.size(); ++byte) {
    table[byte] = byte < ' ' || byte > '~' || byte == '"' || byte == '\\';
  }
  return table;
}();

}  // namespace

void escape_for_json(TextBuffer& out, std::size_t from) {
  if (std::ranges::none_of(out.view(from), [](unsigned char byte) { return kNeedsEscape[byte]; })) return;
  const std::string quoted = json_text(out.view(from), -1);
  out.truncate(from);
  out << std::string_view(quoted).substr(1, quoted.size() - 2);
}

void write_json_params(TextBuffer& out, const Printer& printer, const Record& record) {
  Separator comma{","};
  for (ParamCursor at(record); !at.done(); at.advance()) {
    const Param& param = at.param();
    const Field& field = param.fields[0];
    out << comma << '"' << param.name << "\":";
    if (param.pass == Pass::value && field.kind == Kind::natural) {
      out << at.words()[0];
    } else if (param.pass == Pass::value && field.kind == Kind::integer && field.enumerators.empty()) {
      out << static_cast<std::int64_t>(at.words()[0]);
    } else if (param.pass == Pass::copy && field.name == "x") {
      out << '[';
      for (Separator between{","}; const Word word : at.words()) out << between << word;
      out << ']';
    } else if (param.pass == Pass::value && field.kind < Kind::kernel) {  // It has no text of the program's.
      printer.write_param(out << '"', record, at);
      out << '"';
    } else {
      write_json_string(out, [&] { printer.write_param(out, record, at); });
    }
  }
}

void write_json_result(TextBuffer& out, const Record& record) {
  const std::size_t start = (out << R"("result":")").size();
  Printer::write_result(out, record);
  if (record.api().returns == Returns::text) escape_for_json(out, start);
  out << '"';
}

}  // namespace hiptape::cli
