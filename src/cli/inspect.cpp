// info, dump and devices.
#include "device/profile/catalogue.hpp"
#include "device/support/quantity.hpp"
#include "device/support/text.hpp"
#include "replay/format/print.hpp"
#include "replay/trace/trace.hpp"
#include "src/cli/commands.hpp"
#include "src/cli/json.hpp"

namespace hiptape::cli {
namespace {

std::optional<Profile> first_device(const Trace& trace) {
  for (const auto& [id, process] : trace.processes()) {
    if (process.devices && !process.devices->empty()) return Profile::from_assignments(process.devices->front());
  }
  return std::nullopt;
}

int finish(const Trace& trace) {
  if (std::fflush(stdout) != 0) throw Failure("cannot write the output: {}", std::strerror(errno));
  if (!trace.damage().empty()) throw Failure("{}", trace.damage());
  return 0;
}

}  // namespace

int info(const InspectOptions& options) {
  Trace trace(options.trace);
  trace.check_pieces();
  Word calls = 0;
  Nanoseconds duration = 0;
  for (TraceCursor cursor(trace); !cursor.done(); cursor.advance()) {
    const Record record = cursor.current().record();
    calls += record.api().family != Family::host ? 1U : 0U;
    duration = std::max(duration, record.end());
  }
  const std::optional<Profile> device = first_device(trace);
  const Json summary = {{"program", trace.session().program},
                        {"backend", trace.session().backend},
                        {"simulated", trace.is_simulated()},
                        {"device", device ? device->name : "none"},
                        {"calls", calls},
                        {"duration_ns", duration},
                        {"complete", trace.is_complete()}};
  if (options.json) {
    print_json(summary, 2);
  } else {
    for (const auto& [key, value] : summary.items()) {
      std::puts(
          formatted("{:<12} {}", key, value.is_string() ? printable(value.get<std::string>()) : value.dump()).c_str());
    }
  }
  return finish(trace);
}

int dump(const InspectOptions& options) {
  const Trace trace(options.trace);
  const Printer printer(trace.names());
  for (TraceCursor cursor(trace); !cursor.done(); cursor.advance()) {
    const LaneCursor& lane = cursor.current();
    const Record record = lane.record();
    if (!options.json) {
      std::puts(formatted("[{}] {:>4}  {}", trace.label(lane.lane()), lane.index() + 1, printer.line(record)).c_str());
      continue;
    }
    Json arguments = Json::object();
    for (std::size_t i = 0; i < record.api().params.size(); ++i) {
      arguments[std::string(record.api().params[i].name)] = printer.param(record, i);
    }
    print_json({{"thread", trace.label(lane.lane())},
                {"number", lane.index() + 1},
                {"api", Printer::function_name(record)},
                {"args", arguments},
                {"result", Printer::result(record)}},
               -1);
  }
  return finish(trace);
}

int devices(bool json) {
  Json list = Json::array();
  if (!json) std::puts("NAME       TARGET                   CUs   MEMORY      DEVICE");
  for (const std::string_view name : profile_names()) {
    const Profile device = builtin_profile(name);
    if (!json) {
      std::puts(formatted("{:<10} {:<24} {:>3}   {:<11} {}", name, device.gcnArchName, device.multiProcessorCount,
                          size_text(device.totalGlobalMem), device.name)
                    .c_str());
    }
    list.push_back({{"profile", name}, {"name", device.name}, {"gcnArchName", device.gcnArchName}});
  }
  if (json) print_json(list, 2);
  return 0;
}

}  // namespace hiptape::cli
