#include "src/cli/exports.hpp"

#include <algorithm>
#include <tuple>

#include "device/support/format.hpp"

namespace hiptape::cli {
namespace {

constexpr int kOldestMajor = 5;
constexpr int kNewestMajor = 7;

struct Row {
  const char* symbol;
  ApiIndex api;
  const char* node;  // As the table spells it.
};

constexpr Row kRows[] = {
#define HIPTAPE_ROW(family, Result, id, name, node, ...) {#name, ApiIndex::name, #node},
#define HIPTAPE_UNMODELLED_ROW(family, id, name, node) {#name, ApiIndex::name, #node},
#define HIPTAPE_SPT_ROW(spt_node, id, name, ...) {#name "_spt", ApiIndex::name, #spt_node},
#define HIPTAPE_HIP_5_ROW(id, name, node, ...) {#name, ApiIndex::name##_v5, "until_5(" #node ")"},
#define HIPTAPE_ALIAS_ROW(name, symbol, node) {#symbol, ApiIndex::name, #node},
#define HIPTAPE_EVENT_ROW(...)
#include "device/api/table.inc"
};

Export describe(const Row& row) {
  const std::string_view spelling = row.node;
  if (spelling == "none") return {row.symbol, "", &api_at(row.api), 0, 0};
  if (spelling == "profiler_ext") return {row.symbol, "hip_profiler_ext", &api_at(row.api), 7, kNewestMajor};
  const std::string_view node = spelling.substr(0, spelling.find(')')).substr(spelling.find('v'));
  // The node hip_6.5 was first shipped in HIP 7.
  const int first = node >= "v6_5" ? 7 : node >= "v6_0" || spelling.starts_with("from_6") ? 6 : kOldestMajor;
  const int last = spelling.starts_with("until_5") ? 5 : spelling.starts_with("until_6") ? 6 : kNewestMajor;
  return {row.symbol, formatted("hip_{}.{}", node[1], node.substr(3)), &api_at(row.api), first, last};
}

}  // namespace

std::vector<Export> all_exports() {
  std::vector<Export> exports;
  for (const Row& row : kRows) {
    if (std::string_view(row.node) != "unexported") exports.push_back(describe(row));
  }
  std::ranges::sort(exports, {},
                    [](const Export& entry) { return std::tuple(entry.api->family, entry.symbol, entry.first_major); });
  return exports;
}

}  // namespace hiptape::cli
