// hiptape devices: the built-in profiles, or one device as a profile to save.
#include "device/profile/catalogue.hpp"
#include "device/profile/profile_file.hpp"
#include "device/support/quantity.hpp"
#include "device/support/text.hpp"
#include "src/cli/device_choice.hpp"
#include "src/cli/json.hpp"
#include "src/cli/terminal.hpp"
#include "src/cli/tools.hpp"

namespace hiptape::cli {
namespace {

Json properties_of(const Profile& device) {
  Json properties = Json::object();
  for (const std::string& assignment : device.assignments()) {
    const std::string key = assignment.substr(0, assignment.find('='));
    const std::string value = assignment.substr(key.size() + 1);
    const bool is_list = value.find(',') != std::string::npos;
    properties[key] = is_text_property(key) ? Json(value) : Json::parse(is_list ? '[' + value + ']' : value);
  }
  return properties;
}

void list_as_json() {
  Json list = Json::array();
  for (const std::string_view name : profile_names()) {
    list.push_back({{"profile", name}});
    list.back().update(properties_of(builtin_profile(name)));
  }
  print_json(list, 2);
}

void list_as_text() {
  constexpr std::string_view kRow = "{:<10} {:<24} {:>3}   {:<11} {}";
  print_line(coloured(Colour::bold, formatted(kRow, "NAME", "TARGET", "CUs", "MEMORY", "DEVICE")));
  for (const std::string_view name : profile_names()) {
    const Profile device = builtin_profile(name);
    print(kRow, name, device.gcnArchName, device.multiProcessorCount, size_text(device.totalGlobalMem), device.name);
  }
}

void show(const std::string& choice, bool json) {
  const Profile device = choose_device(choice);
  if (json) return print_json(properties_of(device), 2);
  const bool is_trace = !is_builtin_profile(choice) && is_trace_file(choice);
  const std::string_view origin = !is_trace                      ? ""
                                  : Trace(choice).is_simulated() ? ", as the mock simulated it"
                                                                 : ", as a real GPU described itself";
  print("# {}{}.\n# Use it with: hiptape run --device FILE -- PROGRAM", printable(device.name), origin);
  std::fputs(profile_text(device).c_str(), stdout);
}

}  // namespace

int devices(const std::optional<std::string>& choice, bool json) {
  if (choice) {
    show(*choice, json);
  } else {
    (json ? list_as_json : list_as_text)();
  }
  flush_output();
  return 0;
}

}  // namespace hiptape::cli
