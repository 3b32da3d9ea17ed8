// hiptape apis: what is modelled, of all calls or of those that a program imports.
#include <fcntl.h>

#include <map>
#include <set>

#include "device/support/file.hpp"
#include "device/support/text.hpp"
#include "src/cli/exports.hpp"
#include "src/cli/json.hpp"
#include "src/cli/terminal.hpp"
#include "src/cli/tools.hpp"
#include "src/debug/elf_file.hpp"

namespace hiptape::cli {
namespace {

constexpr std::string_view kModelled = "modelled", kPassedOn = "passed on", kNotModelled = "not modelled";
constexpr int kLibraries[] = {5, 6, 7, 0};

std::string_view support_of(const Export& entry) {
  if (entry.api->is(trait::Unmodelled)) return kNotModelled;
  return entry.api->is(trait::PassedOn) ? kPassedOn : kModelled;
}

std::string library_name(int major) {
  return major == 0 ? "librocm_smi64.so.1" : formatted("libamdhip64.so.{}", major);
}

std::string majors_of(const Export& entry) {
  if (entry.first_major == entry.last_major) return entry.first_major == 0 ? "" : std::to_string(entry.first_major);
  return formatted("{}-{}", entry.first_major, entry.last_major);
}

bool looks_like_hip(std::string_view symbol) {
  const bool is_runtime_call = symbol.starts_with("hip") && symbol.size() > 3 && symbol[3] >= 'A' && symbol[3] <= 'Z';
  return is_runtime_call || symbol.starts_with("__hip") || symbol.starts_with("rsmi_");
}

// Keeps the exports that the file imports. Returns its imports that look like HIP's and that no stand-in has.
std::vector<std::string> keep_imported(const std::string& path, std::vector<Export>& exports) {
  const File readable(path, O_RDONLY | O_NONBLOCK);
  const debug::ElfFile file(path);
  if (file.elf() == nullptr) throw Failure("{} is not an ELF program or library", path);
  const std::vector<std::string_view> names = file.imports();
  std::set<std::string_view> imports(names.begin(), names.end());
  std::erase_if(exports, [&](const Export& entry) { return !imports.contains(entry.symbol); });
  for (const Export& entry : exports) imports.erase(entry.symbol);
  std::erase_if(imports, [](std::string_view symbol) { return !looks_like_hip(symbol); });
  return {imports.begin(), imports.end()};
}

void print_as_json(std::span<const Export> exports, const std::vector<std::string>& missing) {
  Json list = Json::array();
  for (const Export& entry : exports) {
    Json libraries = Json::array();
    for (const int major : kLibraries) {
      if (entry.is_in(major)) libraries.push_back(library_name(major));
    }
    list.push_back({{"symbol", entry.symbol},
                    {"call", entry.api->name},
                    {"version", entry.node},
                    {"libraries", libraries},
                    {"family", name_of(entry.api->family)},
                    {"support", support_of(entry)},
                    {"recorded", !entry.api->is(trait::Local)}});
  }
  print_line(json_text({{"apis", list}, {"missing", missing}}, 2));
}

void print_as_text(std::span<const Export> exports) {
  print("{:<8} {:<8} {:<4} {:<13} {}", "FAMILY", "VERSION", "HIP", "SUPPORT", "SYMBOL");
  for (const Export& entry : exports) {
    print("{:<8} {:<8} {:<4} {:<13} {}", name_of(entry.api->family), entry.node, majors_of(entry), support_of(entry),
          entry.symbol);
  }
}

void print_verdict(const std::string& path, std::span<const Export> exports, std::span<const std::string> missing) {
  std::map<std::string_view, std::string_view> support;  // A symbol may have a row for each layout.
  for (const Export& entry : exports) support[entry.symbol] = support_of(entry);
  const std::size_t total = support.size() + missing.size();
  std::erase_if(support, [](const auto& entry) { return entry.second == kModelled; });
  print("{} imports {} of HIP and ROCm SMI, {} of them modelled", printable(path), counted(total, "function"),
        total - support.size() - missing.size());
  for (const auto& [symbol, level] : support) print("  {:<13} {}", level, symbol);
  for (const std::string& symbol : missing) print("  {:<13} {}", "missing", printable(symbol));
}

void print_totals(std::span<const Export> exports) {
  print("| Library | Exports | Modelled | Passed on | Not modelled |\n|---|---|---|---|---|");
  for (const int major : kLibraries) {
    std::map<std::string_view, int> counts;
    for (const Export& entry : exports) counts[support_of(entry)] += entry.is_in(major) ? 1 : 0;
    print("| {} | {} | {} | {} | {} |", library_name(major),
          counts[kModelled] + counts[kPassedOn] + counts[kNotModelled], counts[kModelled], counts[kPassedOn],
          counts[kNotModelled]);
  }
}

void print_page(std::span<const Export> exports) {
  print_line(
      "# Coverage\n\n"
      "`hiptape apis --markdown > docs/apis.md` makes this page from the API table. [Compatibility](compatibility.md)\n"
      "says what the support levels mean.\n");
  print_totals(exports);
  std::optional<Family> family;
  for (const Export& entry : exports) {
    if (std::exchange(family, entry.api->family) != entry.api->family) {
      print("\n## {}\n\n| Symbol | Version | HIP | Support |\n|---|---|---|---|", name_of(*family));
    }
    print("| `{}` | {} | {} | {} |", entry.symbol, entry.node, majors_of(entry), support_of(entry));
  }
}

}  // namespace

int apis(const ApisOptions& options) {
  std::vector<Export> exports = all_exports();
  const auto missing = options.program ? keep_imported(*options.program, exports) : std::vector<std::string>();
  if (options.json) {
    print_as_json(exports, missing);
  } else if (options.markdown) {
    print_page(exports);
  } else if (options.program) {
    print_verdict(*options.program, exports, missing);
  } else {
    print_as_text(exports);
  }
  flush_output();
  return 0;
}

}  // namespace hiptape::cli
